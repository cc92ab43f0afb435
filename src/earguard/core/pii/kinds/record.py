"""Everything that earguard knows of one kind of personal data."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

from earguard.core.pii.clues import Clues
from earguard.core.pii.context import Context
from earguard.core.text.packs.vocabulary import Vocabulary

# Where a value starts and ends, and the value; and the same with the other fields of a `Span`.
Found = tuple[int, int, str]
Detailed = tuple[int, int, str, bool, str]


class Letters(StrEnum):
    """How a value may hold letters: as a code does, in capitals, or as a user name, in words of any case."""

    CODE = auto()
    NAME = auto()


def last_four(value: str) -> str:
    """The ending of a short value would be most of it."""
    return value[-4:] if len(value) >= 7 else ""


def figures_of(value: str) -> str:
    return "".join(filter(str.isdecimal, value))


def telling_figures(value: str) -> str:
    """The few figures of "A7K29Q" would be found everywhere."""
    figures = figures_of(value)
    return figures if figures == value or len(figures) >= 6 else ""


def figures_alone(value: str) -> str:
    return value if value.isdecimal() else ""


@dataclass(frozen=True, kw_only=True)
class KindRecord:
    """A kind's cues are words, so they are in the language packs: `CUES` and `HINTS` of pii.toml."""

    name: str

    # For a kind that is more than digits after a cue. A finder doesn't see what one of lower rank has found.
    find: Callable[[Context], Iterable[Found | Detailed]] | None = None
    rank: int = 9
    # With these, the `find` of a hidden kind is spared the texts that have none.
    clues: Callable[[Vocabulary], Clues] | None = None
    # How many digits a number may have after its cue. Wider than the truth: recognisers drop and double them.
    lengths: range = range(0)
    # How many it needs when its cue is far off or a mere hint. None if it is a code, which needs a near one.
    shortest_alone: int | None = None
    # With these, it is read with its letters wherever they stand, and `lengths` counts them too.
    letters: Letters | None = None
    # Patterns for a whole value, and for the way that every value begins.
    shape: str = "(?!)"
    opening: str = ""
    checksum: Callable[[str], bool] = bool
    # Given the value so far, how long it will be. None if nobody dictates one over several turns.
    full_length: Callable[[str], int] | None = None
    # Whether a dictated value that is shorter than that may be all there is.
    may_be_finished: Callable[[str], bool] = lambda _: False
    # Whether a caller's value has all its parts. If not, no tool gets it.
    is_complete: Callable[[str], bool] = bool

    # A value as a tool gets it, with any hyphens that nobody says.
    laid_out: Callable[[str], str] = str
    # The same for every way of giving one value.
    normal_form: Callable[[str], str] = str
    # The number that a value is, or is mostly made of. "" for a value that is spelled.
    digits_of: Callable[[str], str] = telling_figures
    # The part of a value that may be said aloud, or None if no part may, and its phrase in `SAFE_FORMS`.
    spoken_part: Callable[[str], str] | None = last_four
    spoken_form: str = "number"

    # For a kind that is said aloud in full: its words in a language, and those by which it turns up again.
    spoken_whole: Callable[[str, str], str] | None = None
    mentions: Callable[[str], list[str]] = lambda _: []

    # If not, it reaches the model unless the policy's `hide` lists it. Logs lose it either way.
    is_hidden: bool = True
    # Once known, it is hidden wherever it turns up again, with or without a cue.
    is_sought_again: bool = True
    # A business has its own, which anyone may be told.
    may_be_public: bool = False
    # A policy may let the agent say a caller's in full.
    may_be_read_back: bool = False
    # The agent may say none in full, not even one that is in no vault.
    is_never_said: bool = False

    @cached_property
    def _shape(self) -> re.Pattern[str]:
        return re.compile(self.shape)

    @property
    def is_number(self) -> bool:
        return bool(self.lengths)

    def is_whole(self, value: str) -> bool:
        """Whether `value` is exactly one good value."""
        return self._shape.fullmatch(value) is not None and self.checksum(value)

    def has_shape(self, value: str) -> bool:
        """Whether `value` is one value, though a digit may have been misheard."""
        return self._shape.fullmatch(value) is not None and self.may_begin(value) and self.is_complete(value)

    def may_begin(self, value: str) -> bool:
        return re.match(self.opening, value) is not None
