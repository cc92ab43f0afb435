"""Finding values again once they are known, however they are spelled or introduced."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Protocol

from earguard.core.pii.cues import ENDING, OTHER, Context
from earguard.core.pii.kinds import Kind
from earguard.core.pii.reading import Reading
from earguard.core.pii.spans import Span
from earguard.core.text.folding import fold
from earguard.core.text.numbers import NumberRun

# This many digits in a row from a known value are no coincidence.
_TELLING = 7
_SHORTEST_NUMBER, _SHORTEST_SECRET = 3, 4
_MOST_SECRETS = 64

_Value = tuple[str, str]


class _Valued(Protocol):
    @property
    def kind(self) -> str: ...
    @property
    def value(self) -> str: ...


class KnownValues:
    """A value that is added twice stays until it is removed twice."""

    def __init__(self) -> None:
        self._counts: dict[_Value, int] = {}
        self._secrets: dict[_Value, None] = {}
        # Most texts hold no number, so these are indexed only for one that does.
        self._unindexed: dict[_Value, None] = {}
        # By each telling stretch of their digits, or by all of them if they are fewer.
        self._numbers: dict[str, dict[_Value, None]] = {}

    def add(self, kind: str, value: str) -> None:
        known = kind, value
        self._counts[known] = count = self._counts.get(known, 0) + 1
        if count > 1 or kind == Kind.EMAIL:
            return
        if kind != Kind.SECRET or value.isdigit():
            self._unindexed[known] = None
        elif len(value) >= _SHORTEST_SECRET:
            self._secrets[known] = None

    def remove(self, kind: str, value: str) -> None:
        known = kind, value
        self._counts[known] -= 1
        if self._counts[known]:
            return
        del self._counts[known]
        self._secrets.pop(known, None)
        self._unindexed.pop(known, None)
        for key in _keys_of(value):
            if known in self._numbers.get(key, ()):
                del self._numbers[key][known]
                if not self._numbers[key]:
                    del self._numbers[key]

    def find(self, said: Reading, asked: str) -> list[Span]:
        spans = [*self._secrets_in(said.folded)] if self._secrets else []
        if runs := [run for run in said.runs if len(run.digits) >= _SHORTEST_NUMBER]:
            for known in self._unindexed:
                for key in _keys_of(known[1]):
                    self._numbers.setdefault(key, {})[known] = None
            self._unindexed.clear()
            context = Context(said.figures, asked)
            for run in runs:
                spans += self._numbers_in(run, context)
        return spans

    def _secrets_in(self, folded: str) -> Iterator[Span]:
        # Each costs a pass over the text, so a document full of keys mustn't make them countless.
        for kind, value in islice(reversed(self._secrets), _MOST_SECRETS):
            secret = fold(value)
            end = 0
            while (start := folded.find(secret, end)) >= 0:
                end = start + len(secret)
                if not any(
                    "a" <= char <= "z" for char in folded[max(0, start - 1) : start] + folded[end : end + 1]
                ):
                    yield Span(kind, start, end, value)

    def _numbers_in(self, run: NumberRun, context: Context) -> Iterator[Span]:
        if (
            len(run.digits) < _TELLING
            and run.digits in self._numbers
            and not _is_something_else(run, context)
        ):
            kind, value = next(iter(self._numbers[run.digits]))
            yield Span(kind, run.start, run.end, value)
        for digits in dict.fromkeys((run.digits, run.said)):
            if known := self._long_value_in(digits):
                yield Span(known[0], run.start, run.end, known[1])

    def _long_value_in(self, digits: str) -> _Value | None:
        """A known value that `digits` contain or are part of. Sharing an area code isn't enough."""
        for index, stretch in enumerate(stretches_of(digits, _TELLING)):
            for kind, value in islice(reversed(self._numbers.get(stretch, {})), _MOST_SECRETS):
                known = _digits(value)
                if (
                    digits.startswith(known, index)
                    or (not index and digits in known)
                    or known[-10:] == digits[-10:]
                ):
                    return kind, value
        return None


def may_repeat(said: Reading, known: Iterable[_Valued]) -> bool:
    """A quick test of whether a text could hold any of a few values."""
    numbers = []
    for run in said.runs:
        if len(run.digits) >= _TELLING or run.is_corrected:
            return True
        if len(run.digits) >= _SHORTEST_NUMBER:
            numbers.append(run.digits)
    for each in known:
        if each.kind == Kind.SECRET or (
            numbers and each.kind != Kind.EMAIL and _digits(each.value) in numbers
        ):
            return True
    return False


def _keys_of(value: str) -> Iterable[str]:
    digits = _digits(value)
    return stretches_of(digits, _TELLING) if len(digits) >= _TELLING else [digits]


def _digits(value: str) -> str:
    return value if value.isdigit() else "".join(filter(str.isdigit, value.partition("x")[0]))


def stretches_of(value: str, length: int) -> list[str]:
    return [value[start : start + length] for start in range(len(value) - length + 1)]


def _is_something_else(run: NumberRun, context: Context) -> bool:
    """A short code may equal a room number or a price by chance."""
    cues = [*context.before(run.start), *context.asked][:1]
    return context.unit_follows(run.end) or any(
        cue.kind in (OTHER, ENDING) and not cue.distance for cue in cues
    )
