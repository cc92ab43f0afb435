"""The gate's building blocks.

What a stage has released and what it holds depend only on the text that it has been given, never on how
that text was cut. A chain of such stages has the same property.
"""

import re
from collections.abc import Container
from typing import Final, Literal, NamedTuple, Protocol

from earguard.core.replies import Reason

# Follows the last character of a reply. It continues nothing, so every open question gets its answer.
END = "\U0010ffff"
WAIT: Final = "wait"
CONTEXT_CHARS = 120


class Beginning(NamedTuple):
    """How some of a stage's candidates begin, in any case. It wakes for that, or for a part cut off."""

    text: str
    starts_word: bool = True
    # A mark is any punctuation or space.
    followed_by: Literal["anything", "no letter", "mark"] = "anything"
    # A chunk may end after this many of its characters without waking the stage.
    harmless_lengths: Container[int] = ()
    # Followed by one of these marks, it begins nothing.
    unless_before: str = ""


class Stage:
    """One check. Once `reason` is set, it is fed no more."""

    reason: Reason | None = None

    def feed(self, text: str) -> str:
        """Take more text, and return what is now known to be safe."""
        raise NotImplementedError

    def finish(self) -> str:
        """The reply is complete: judge what is held."""
        return self.feed(END).removesuffix(END)

    @property
    def held_chars(self) -> int:
        return 0

    @property
    def is_idle(self) -> bool:
        """Whether a new stage, built from the text so far, would go on just as this one."""
        return False


class Swap(NamedTuple):
    """Say `text` in place of everything from the candidate's `early_end` to `end`."""

    end: int
    text: str


# None lets the candidate pass; a Reason ends the reply just before it.
Verdict = Swap | Reason | Literal["wait"] | None


class Finder(Protocol):
    def search(self, text: str, position: int, /) -> re.Match[str] | None: ...


class Check:
    """Something to look out for: one cheap way to find candidates, and a judgement of each."""

    candidates: Finder

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        """Decide on a candidate; WAIT if more text could change the answer."""
        raise NotImplementedError

    def early_end(self, text: str, found: re.Match[str]) -> int:
        """How far a candidate is spoken whatever the verdict. More text never lessens it."""
        return found.start()


class Windowed(Stage):
    """Keeps some context, and then from `_open` on a candidate that waits, spoken as far as `_spoken`."""

    _window: str
    _open: int
    _spoken: int

    @property
    def held_chars(self) -> int:
        return len(self._window) - self._open

    @property
    def is_idle(self) -> bool:
        return len(self._window) == self._open


class Scanner(Windowed):
    """A stage that has a check's candidates judged from left to right."""

    def __init__(self, check: Check, before: str) -> None:
        self._check = check
        self._window = before[-CONTEXT_CHARS:]
        self._open = self._spoken = len(self._window)

    def feed(self, text: str) -> str:
        window, start, search = self._window + text, self._spoken, self._check.candidates.search
        released, first, cut = "", len(window), len(window)
        found = search(window, self._open)
        while found:
            verdict = self._check.judge(window, found)
            if verdict is None:
                found = search(window, found.start() + 1)
            elif isinstance(verdict, Swap):
                released += window[start : self._check.early_end(window, found)] + verdict.text
                start = verdict.end
                found = search(window, start)
            else:
                self.reason = verdict if isinstance(verdict, Reason) else None
                first, cut = found.start(), max(start, self._check.early_end(window, found))
                break
        dropped = max(0, first - CONTEXT_CHARS)
        self._window, self._open, self._spoken = window[dropped:], first - dropped, cut - dropped
        return released + window[start:cut]


def context_before(text: str, position: int) -> str:
    """As much of what precedes a candidate as a scanner is sure to have kept."""
    return text[max(0, position - CONTEXT_CHARS) : position]


def unfinished(found: re.Match[str]) -> bool:
    """Whether the match runs into the end of the text so far, so that it may yet grow or fail."""
    return found.end() == len(found.string)
