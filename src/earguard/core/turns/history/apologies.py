"""Taking earguard's apologies out of a history, since a model that finds them in its replies repeats them."""

import re

from earguard.core.phrases import BLANK
from earguard.core.policy import Policy
from earguard.core.text.packs.language import phrase

_FAILED = "Your last reply failed, and the caller was asked to try again."
_STOPPED = "The application stopped your last reply, and told the caller so."
_REFUSED = "The application refused your last tool call, and told the caller that it wasn't done."
_UNASKED = f"{_REFUSED} They were asked to say what they want."
_NOTES = {
    "retry": _FAILED,
    "too_slow": _FAILED,
    "garbled": _FAILED,
    "fault": _FAILED,
    "busy": _FAILED,
    "filtered": _STOPPED,
    "off_limits": _STOPPED,
    "withheld": _STOPPED,
    "never_collected": f"{_STOPPED} Never ask for a card number, code or password.",
    "not_done": f"{_STOPPED} It said that something was done which no tool has done.",
    "tool_refused": _REFUSED,
    "not_asked": _UNASKED,
    "not_from_caller": _UNASKED,
}
_OPENINGS = ("filler", "disclosure", "reminder")
# An operator's sentence that is shorter than this, in bytes, could well be the model's own.
_SHORTEST_KNOWN = 16


def without_apology(reply: str, policy: Policy) -> tuple[str, str]:
    """What the model itself said, and a note on what became of it, if earguard apologised for it."""
    _, apologies, notes = policy.once(_patterns)
    reply = without_opening(reply, policy)
    if not (apology := apologies.search(reply)):
        return reply, ""
    return reply[: apology.start()].rstrip(), next(note for each, note in notes if each.match(apology[0]))


def without_opening(reply: str, policy: Policy) -> str:
    opening = policy.once(_patterns)[0].match(reply)
    return reply[opening.end() :] if opening else reply


def _patterns(policy: Policy) -> tuple[re.Pattern[str], re.Pattern[str], list[tuple[re.Pattern[str], str]]]:
    openings = [re.escape(policy.phrase(name, code)) for name in _OPENINGS for code in policy.languages]
    notes = {
        pattern: note
        for name, note in _NOTES.items()
        for code in policy.languages
        if (pattern := _pattern(policy.phrase(name, code), phrase(name, code)))
    }
    each = [(re.compile(pattern), note) for pattern, note in notes.items()]
    return re.compile(f"(?:{'|'.join(openings)})+"), re.compile("|".join(notes) or "(?!)"), each


def _pattern(text: str, default: str) -> str:
    """A default is known up to its first blank. An operator's words count only whole, at a reply's end."""
    if text == default:
        return re.escape(text.partition("{")[0])
    parts = BLANK.split(text)[::2]
    if len("".join(parts).encode()) < _SHORTEST_KNOWN or not parts[0]:
        return ""
    return ".{1,80}?".join(map(re.escape, parts)) + r"\s*\Z"
