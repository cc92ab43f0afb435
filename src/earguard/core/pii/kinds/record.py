"""Everything that earguard knows of one kind of personal data."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

_ENDING = 4


def last_four(value: str) -> str:
    """The ending of a short value would be most of it."""
    return value[-_ENDING:] if len(value) >= _ENDING + 3 else ""


def figures_of(value: str) -> str:
    return "".join(filter(str.isdecimal, value))


def figures_alone(value: str) -> str:
    return value if value.isdecimal() else ""


@dataclass(frozen=True, kw_only=True)
class KindRecord:
    """A kind's cues are words, so they are in the language packs: `CUES` and `HINTS` of pii.toml."""

    name: str

    # How many digits a number may have after its cue. Wider than the truth: recognisers drop and double them.
    lengths: range = range(0)
    # Patterns for a whole value, and for the way that every value begins.
    shape: str = "(?!)"
    opening: str = ""
    checksum: Callable[[str], bool] = bool
    # Given the value so far, how long it will be. None if nobody dictates one over several turns.
    full_length: Callable[[str], int] | None = None

    # The same for every way of giving one value.
    normal_form: Callable[[str], str] = str
    # The number that a value is, or is mostly made of. "" for a value that is spelled.
    digits_of: Callable[[str], str] = figures_of
    # The part of a value that may be said aloud, or None if no part may, and its phrase in `SAFE_FORMS`.
    spoken_part: Callable[[str], str] | None = last_four
    spoken_form: str = "number"

    # If not, it reaches the model, and only logs lose it.
    is_hidden: bool = True
    # A business has its own, which anyone may be told.
    may_be_public: bool = False
    # A policy may let the agent say a caller's in full.
    may_be_read_back: bool = False
    # The agent may say none in full, not even one that is in no vault.
    is_never_said: bool = False

    def is_whole(self, value: str) -> bool:
        """Whether `value` is exactly one good value."""
        return self._shape.fullmatch(value) is not None and self.checksum(value)

    def may_begin(self, value: str) -> bool:
        return self._opening.match(value) is not None

    @cached_property
    def _shape(self) -> re.Pattern[str]:
        return re.compile(self.shape)

    @cached_property
    def _opening(self) -> re.Pattern[str]:
        return re.compile(self.opening)
