"""The one reader of spoken and written numbers. Offsets point into the text as it was given."""

import re
from collections.abc import Sequence

from earguard.core.private import Private
from earguard.core.text.folding import fold
from earguard.core.text.number_parts import Part, Word, parts_of, readings_of
from earguard.core.text.number_words import (
    COUNTER,
    JOINER,
    MEANINGS,
    NUMBER,
    OPENER,
    OPENERS,
    REPEAT,
    SCALE,
    SOUNDALIKE,
    WORD,
    WRITTEN,
    ZERO,
)
from earguard.core.text.plain_numbers import plain_number, plain_parts

# How many words and marks in a row may stand between two digits of one run.
_LONGEST_GAP = 9
_OPENER_STARTS = frozenset(word[:end] for word in OPENERS for end in range(1, len(word) + 1))
_WORD_STARTS = frozenset(word[:end] for word in MEANINGS for end in range(1, len(word) + 1))
_LONGEST_WORD = max(map(len, MEANINGS))


class NumberRun(Private, frozen=True):
    """Digits said or written in one go. `digits` has self-corrections applied."""

    shown = ("start", "end")

    start: int
    end: int
    digits: str
    # The digits of each part, how many parts there are, and whether the first is in figures.
    groups: Sequence[str]
    size: int
    is_written: bool
    _parts: list[Part]
    is_corrected: bool = False
    # Its own text, if it was read the short way: then it holds no amount, sound-alike or correction.
    plain: str = ""

    @property
    def parts(self) -> list[Part]:
        # Most runs are judged without them.
        if self.plain and not self._parts:
            self._parts.extend(plain_parts(self.plain, self.start))
        return self._parts

    @property
    def said(self) -> str:
        """Every digit, including those that were taken back."""
        return "".join(self.groups) if self.is_corrected else self.digits


def read_numbers(text: str) -> list[NumberRun]:
    """Every run of digits in `text`, in any language and any mix of words and figures."""
    return read_folded(fold(text))


def read_folded(text: str, first: re.Match[str] | None = None) -> list[NumberRun]:
    """`read_numbers` for text that has been through `fold`. `first` is its first `OPENER`, if known."""
    runs, opener = [], first or OPENER.search(text)
    while opener:
        start, position = opener.start(), 0
        if plain := plain_number(text, start):
            said, digits, groups, following = plain
            position = end = start + len(said)
            if following in MEANINGS or following.isdigit():
                position = _stop_after(text, end)
            if position:
                runs.append(NumberRun(start, end, digits, groups, len(groups), said < ":", [], False, said))
        if not position:
            words, position = _stretch(text, start)
            if (words := _trimmed(words)) and (parts := parts_of(words, text)):
                runs.append(run_of(parts))
        opener = OPENER.search(text, position) if position < len(text) else None
    return runs


def _stop_after(text: str, end: int) -> int:
    """Where the stretch of a run that ends at `end` stops, or 0 if more of it may be digits."""
    words, stop = _stretch(text, end)
    for role, digits, _, _ in words:
        if digits and role != SOUNDALIKE:
            return 0
    return stop


def run_of(parts: list[Part]) -> NumberRun:
    groups = [part[2] for part in parts]
    is_corrected = "" in groups
    digits = readings_of(parts)[0] if is_corrected else "".join(groups)
    return NumberRun(
        parts[0][0], parts[-1][1], digits, groups, len(parts), parts[0][3] == WRITTEN, parts, is_corrected
    )


def number_tail(text: str) -> int:
    """The offset of a run that more text could still extend or start, or `len(text)` if there is none."""
    text, stop = fold(text), 0
    while opener := OPENER.search(text, stop):
        words, stop = _stretch(text, opener.start())
        if stop == len(text) or _may_continue(text, words, stop):
            return words[0][2]
    for start in range(max(0, len(text) - _LONGEST_WORD), len(text)):
        if text[start:] in _OPENER_STARTS and not (start and "a" <= text[start - 1] <= "z"):
            return start
    return len(text)


def _may_continue(text: str, words: list[Word], stop: int) -> bool:
    """Whether the text ends in the beginning of a word or phrase that would belong to this run."""
    if len(text) - stop > _LONGEST_WORD:
        return False
    starts = [stop, *(word[2] for word in words[-2:])]
    return any(text[start:] in _WORD_STARTS for start in starts)


def _stretch(text: str, start: int) -> tuple[list[Word], int]:
    """The words from `start` on that can be in a number, and the offset of the first that can't."""
    words: list[Word] = []
    gap = 0
    for match in WORD.finditer(text, start):
        word = match[0]
        if word in MEANINGS:
            meaning = MEANINGS[word]
        elif "0" <= word < ":":
            meaning = WRITTEN, word
        else:
            return words, match.start()
        if meaning[0] <= ZERO:
            gap = 0
        elif gap < _LONGEST_GAP and (meaning[0] != JOINER or (words and words[-1][0] == SCALE)):
            gap += 1
        else:
            return words, match.start()
        words.append(meaning + match.span())
    return words, len(text)


def _trimmed(words: list[Word]) -> list[Word]:
    """From the first digit to the last. "Oh" counts at an edge only when it touches a digit."""
    if words and words[0][0] <= SCALE and words[-1][0] <= SCALE:
        return words
    last = len(words) - 1
    while last >= 0 and not (words[last][0] <= SCALE or _is_closing_digit(words, last)):
        last -= 1
    first = 0
    while first < last and not _is_opening_digit(words, first):
        first += 1
    return words[first : last + 1]


def _is_closing_digit(words: list[Word], index: int) -> bool:
    role = words[index][0]
    if role == COUNTER:
        return (
            index > 0
            and words[index][1] != ""
            and words[index - 1][0] <= NUMBER
            and _is_count(words[index - 1][1])
        )
    if index == 0 or role not in (ZERO, SOUNDALIKE):
        return False
    before = words[index - 1][0]
    if role == SOUNDALIKE or before == REPEAT:
        return before == REPEAT
    return before <= SCALE or (before == ZERO and index > 1 and words[index - 2][0] <= ZERO)


def _is_count(digits: str) -> bool:
    return len(digits) == 1 or (len(digits) == 2 and digits < "20")


def _is_opening_digit(words: list[Word], index: int) -> bool:
    role, following = words[index][0], words[index + 1]
    if role == ZERO:
        return following[0] in (WRITTEN, NUMBER, ZERO, REPEAT)
    return role <= SCALE or role == REPEAT
