"""How the lookout reads a character: which column of its table, and whether the stages agree on it."""

from collections.abc import Iterable
from enum import Enum, auto
from itertools import cycle
from string import ascii_lowercase, digits

from earguard.core.gate.spelling import fold
from earguard.core.gate.stage import Beginning
from earguard.core.text import folding

OTHER_LETTER, OTHER_MARK, APOSTROPHE = range(3)
_FIXED = {char: column for column, char in enumerate(ascii_lowercase + digits, APOSTROPHE + 1)}
IN_WORDS = frozenset(_FIXED.values())
LETTERS = frozenset(_FIXED[letter] for letter in ascii_lowercase)
_MARK_COLUMNS = range(max(IN_WORDS) + 1, 80)
_MOST_COLUMNS = 256


class Oddity(Enum):
    """Why a character's column isn't the whole story."""

    # A letter of another script that is spelled like a plainer one: "й", "が".
    VARIANT = auto()
    # A Latin letter to those who follow a spelling, and the end of a word to the rest: "é", "²".
    ACCENTED = auto()
    # Any stage may take it for a Latin letter or a figure: full-width forms, Arabic digits, a dotless "i".
    DISGUISED = auto()


def oddity_of(char: str) -> Oddity | None:
    if char.isascii():
        return None
    key, read = _key(char), folding.fold(char)
    is_latin = read in _FIXED or char.upper().lower() in _FIXED
    if is_latin or key.isalnum() != char.isalnum():
        return Oddity.DISGUISED
    if key in _FIXED:
        return Oddity.ACCENTED
    return Oddity.VARIANT if key.isalnum() and char not in (fold(char), fold(char).upper()) else None


def _key(char: str) -> str:
    """The same for characters that a spelling or a pattern takes as equal, such as both forms of sigma."""
    upper = fold(char).upper()
    return fold(upper if len(upper) == 1 else char)


class Alphabet:
    """Characters that no stage tells apart share a column. So do others when there are too many."""

    def __init__(self, declared: Iterable[str]) -> None:
        keys = sorted(set(map(_key, declared)).difference(_FIXED))
        marks = dict(zip((key for key in keys if not key.isalnum()), _MARK_COLUMNS, strict=False))
        free = range(_MARK_COLUMNS.start + len(marks), _MOST_COLUMNS)
        self._columns = marks | dict(zip(filter(str.isalnum, keys), cycle(free)))
        self.size = max(self._columns.values(), default=max(IN_WORDS)) + 1
        self._followers = {
            "mark": frozenset({OTHER_MARK, APOSTROPHE, *marks.values()}),
            "no letter": frozenset(range(self.size)) - LETTERS,
        }

    def column(self, char: str) -> int:
        if char in "'’":
            return APOSTROPHE
        key = _key(char)
        if char.isascii() and key in _FIXED:
            return _FIXED[key]
        return self._columns.get(key, OTHER_LETTER if key.isalnum() else OTHER_MARK)

    def followers(self, beginning: Beginning) -> frozenset[int]:
        """The columns that complete it."""
        columns = self._followers[beginning.followed_by]
        if beginning.unless_before:
            return columns - (set(map(self.column, beginning.unless_before)) - {OTHER_MARK})
        return columns

    def declared_column(self, char: str) -> int:
        """A pattern with a dotless "i" in it matches a plain one too."""
        return _FIXED.get(char.upper().lower()) or self.column(char)
