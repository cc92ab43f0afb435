"""Taking earguard's apologies out of a history, since a model that finds them in its replies repeats them."""

import re

from earguard.core.languages import LANGUAGES, phrase, topic

_FAILED = "Your last reply failed, and the caller was asked to try again."
_STOPPED = "The application stopped your last reply, and told the caller so."
_REFUSED = "The application refused your last tool call, and told the caller that it wasn't done."
_BY_PHRASE = {
    "retry": _FAILED,
    "busy": _FAILED,
    "withheld": _STOPPED,
    "never_collected": f"{_STOPPED} Never ask for a card number, code or password.",
    "tool_refused": _REFUSED,
}
# What the model is told in place of each apology, which is known as far as its first blank to fill in.
_NOTES = {phrase(key, language): note for key, note in _BY_PHRASE.items() for language in LANGUAGES} | {
    template.partition("{")[0]: f"{_REFUSED} They were asked to say what they want."
    for words in topic("tools").values()
    for template in (words.NOT_ASKED, words.NOT_FROM_CALLER)
}
_APOLOGY = re.compile("|".join(map(re.escape, _NOTES)))
_FILLERS = [phrase("filler", language) for language in LANGUAGES]


def without_apology(reply: str) -> tuple[str, str]:
    """What the model itself said, and a note on what became of it, if earguard apologised for it."""
    for filler in _FILLERS:
        reply = reply.removeprefix(filler)
    apology = _APOLOGY.search(reply)
    return (reply[: apology.start()].rstrip(), _NOTES[apology[0]]) if apology else (reply, "")
