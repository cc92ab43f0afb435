"""Words at either end of a number that may be its first or last digits, misheard."""

import re

from earguard.core.text.number_parts import Part
from earguard.core.text.number_words import MEANINGS, SOUNDALIKE, WRITTEN, ZERO
from earguard.core.text.numbers import NumberRun

_MOST_WORDS = 3
_REACH = 9
# The one before is matched in reversed text.
_WORD = re.compile(r" ([a-z]+)|([^\x00-\x7f])")


def widenings(run: NumberRun, text: str, floor: int) -> list[list[Part]]:
    """The run's parts with each choice of such words, the likeliest first."""
    before, after = _before(text, run.start, floor), _after(text, run.end)
    if not before and not after:
        return []
    choices = [
        [*before[first:], *run.parts, *after[:last]]
        for first in range(len(before), -1, -1)
        for last in range(len(after) + 1)
    ]
    # "To" and "for" stand beside numbers all the time. Their Chinese counterparts seldom do.
    return sorted(choices[1:], key=len, reverse=not text[run.start].isascii())


def _before(text: str, start: int, floor: int) -> list[Part]:
    parts: list[Part] = []
    while len(parts) < _MOST_WORDS and (word := _WORD.match(text[max(floor, start - _REACH) : start][::-1])):
        heard = word[0].lstrip()[::-1]
        if not (digit := _digit(heard)):
            break
        start -= word.end()
        parts.insert(0, (start, start + len(heard), digit, SOUNDALIKE))
    return parts


def _after(text: str, end: int) -> list[Part]:
    parts: list[Part] = []
    while len(parts) < _MOST_WORDS and (word := _WORD.match(text, end)):
        heard, end = word[0].lstrip(), word.end()
        if not (digit := _digit(heard)):
            break
        parts.append((end - len(heard), end, digit, SOUNDALIKE))
    return parts


def _digit(word: str) -> str:
    role, digit = MEANINGS.get(word, (WRITTEN, ""))
    return digit if role in (SOUNDALIKE, ZERO) else ""
