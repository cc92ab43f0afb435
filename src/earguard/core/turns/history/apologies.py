"""Taking earguard's apologies out of a history, since a model that finds them in its replies repeats them."""

import re
from functools import cache

from earguard.core.text.packs.language import language, phrase

_FAILED = "Your last reply failed, and the caller was asked to try again."
_STOPPED = "The application stopped your last reply, and told the caller so."
_REFUSED = "The application refused your last tool call, and told the caller that it wasn't done."
_UNASKED = f"{_REFUSED} They were asked to say what they want."
_NOTES = {
    "phrases.retry": _FAILED,
    "phrases.busy": _FAILED,
    "phrases.withheld": _STOPPED,
    "phrases.never_collected": f"{_STOPPED} Never ask for a card number, code or password.",
    "phrases.not_done": f"{_STOPPED} It said that something was done which no tool has done.",
    "phrases.tool_refused": _REFUSED,
    "asking.NOT_ASKED": _UNASKED,
    "tools.NOT_FROM_CALLER": _UNASKED,
}


def without_apology(reply: str, languages: tuple[str, ...]) -> tuple[str, str]:
    """What the model itself said, and a note on what became of it, if earguard apologised for it."""
    for code in languages:
        reply = reply.removeprefix(phrase("filler", code))
    notes, apologies = _notes(languages)
    apology = apologies.search(reply)
    return (reply[: apology.start()].rstrip(), notes[apology[0]]) if apology else (reply, "")


@cache
def _notes(languages: tuple[str, ...]) -> tuple[dict[str, str], re.Pattern[str]]:
    """What the model is told in place of each apology, which is known up to its first blank to fill in."""
    notes = {
        language(code)[name].partition("{")[0]: note for name, note in _NOTES.items() for code in languages
    }
    return notes, re.compile("|".join(map(re.escape, notes)))
