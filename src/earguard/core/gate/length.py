"""The length limit. The sentence that reaches it may end, and what follows is kept for "Shall I go on?"."""

import re

from earguard.core.text.sentences import AFTER_SENTENCE

_AFTER_WORD = re.compile(r"\s|(?<=[，、；])")
_MAX_OVERRUN_CHARS = 200
_MAX_WORD_CHARS = 40
_REST_FACTOR = 10


def split_at_limit(text: str, limit: int) -> tuple[str, str, bool]:
    """What is spoken, what is kept, and whether no more can be kept. More text never moves the cut."""
    cut = _cut(text, limit)
    if len(text) <= (end := cut + _REST_FACTOR * limit):
        return text[:cut], text[cut:], False
    # Of a rest that has grown too long, whole sentences are kept.
    ends = [found.start() for found in AFTER_SENTENCE.finditer(text, cut + 1, end)]
    return text[:cut], text[cut : ends[-1] if ends else end], True


def _cut(text: str, limit: int) -> int:
    word_limit = limit + _MAX_OVERRUN_CHARS
    hard_limit = word_limit + _MAX_WORD_CHARS
    found = AFTER_SENTENCE.search(text, limit, word_limit)
    if not found and len(text) > word_limit:
        found = _AFTER_WORD.search(text, word_limit, hard_limit)
    return found.start() if found else min(len(text), hard_limit)
