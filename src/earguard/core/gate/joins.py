"""What goes between a reply's words and a sentence of earguard's own."""

import re

from earguard.core.languages import language_of, topic

_LOOK_BACK_CHARS = 40
_ENDS_SENTENCE = re.compile(r"""[.!?…。！？]["'”’」』)）*]*\s*\Z""")


def gap_after(spoken: str, language: str) -> str:
    """A sentence that was left open is broken off first, so that the next isn't heard as its end."""
    last = spoken[-_LOOK_BACK_CHARS:]
    if not spoken.strip():
        return ""
    words = topic("gate")[language_of(last, language)]
    if not _ENDS_SENTENCE.search(last):
        return str(words.BREAK_OFF + words.SENTENCE_GAP)
    return "" if last[-1].isspace() else str(words.SENTENCE_GAP)
