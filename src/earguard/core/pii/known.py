"""Finding values again once they are known, however they are spelled or introduced."""

from collections.abc import Iterable, Iterator

from earguard.core.pii.cues import ENDING, OTHER, Context
from earguard.core.pii.kinds import NO_CUSTOM, Kind, Span
from earguard.core.pii.ordinary import without_ordinary
from earguard.core.text.folding import fold
from earguard.core.text.numbers import NumberRun, read_folded

# This many digits in a row from a known value are no coincidence.
_TELLING = 7
_SHORTEST_SECRET = 4
_MOST_SECRETS = 64

_Value = tuple[str, str]


class KnownValues:
    def __init__(self, values: Iterable[_Value]) -> None:
        self._values = dict.fromkeys(values)
        self._unsorted = list(self._values)
        # Most texts hold no number, so these are indexed only for one that does.
        self._unindexed: list[_Value] = []
        self._short: dict[str, _Value] = {}
        self._stretches: dict[str, list[_Value]] = {}
        self._secrets: list[_Value] = []

    def add(self, kind: str, value: str) -> None:
        if (kind, value) not in self._values:
            self._values[kind, value] = None
            self._unsorted.append((kind, value))

    def find(self, text: str, asked: str) -> list[Span]:
        if not self._values:
            return []
        folded = fold(text)
        while self._unsorted:
            self._sort(*self._unsorted.pop())
        spans = [*self._secrets_in(folded)] if self._secrets else []
        figures = without_ordinary(folded)
        if runs := [run for run in read_folded(figures) if len(run.digits) >= 3]:
            for kind, value in self._unindexed:
                self._index(kind, value)
            self._unindexed.clear()
            context = Context(figures, asked, NO_CUSTOM)
            spans += (span for run in runs for span in self._numbers_in(run, context))
        return spans

    def _sort(self, kind: str, value: str) -> None:
        if kind == Kind.SECRET and not value.isdigit():
            if len(value) >= _SHORTEST_SECRET:
                self._secrets.append((kind, value))
        elif kind != Kind.EMAIL:
            self._unindexed.append((kind, value))

    def _index(self, kind: str, value: str) -> None:
        digits = _digits(value)
        if len(digits) < _TELLING:
            self._short[digits] = kind, value
        for stretch in _stretches_of(digits):
            self._stretches.setdefault(stretch, []).append((kind, value))

    def _secrets_in(self, folded: str) -> Iterator[Span]:
        # Each costs a pass over the text, so a document full of keys mustn't make them countless.
        for kind, value in self._secrets[:_MOST_SECRETS]:
            secret = fold(value)
            end = 0
            while (start := folded.find(secret, end)) >= 0:
                end = start + len(secret)
                if not any(
                    "a" <= char <= "z" for char in folded[max(0, start - 1) : start] + folded[end : end + 1]
                ):
                    yield Span(kind, start, end, value)

    def _numbers_in(self, run: NumberRun, context: Context) -> Iterator[Span]:
        if (known := self._short.get(run.digits)) and not _is_something_else(run, context):
            yield Span(known[0], run.start, run.end, known[1])
        for digits in dict.fromkeys((run.digits, run.said)):
            if known := self._long_value_in(digits):
                yield Span(known[0], run.start, run.end, known[1])

    def _long_value_in(self, digits: str) -> _Value | None:
        """A known value that `digits` contain or are part of. Sharing an area code isn't enough."""
        for index, stretch in enumerate(_stretches_of(digits)):
            for kind, value in self._stretches.get(stretch, [])[:_MOST_SECRETS]:
                known = _digits(value)
                if (
                    digits.startswith(known, index)
                    or (not index and digits in known)
                    or known[-10:] == digits[-10:]
                ):
                    return kind, value
        return None


def _digits(value: str) -> str:
    return "".join(filter(str.isdigit, value.partition("x")[0]))


def _stretches_of(digits: str) -> Iterator[str]:
    return (digits[start : start + _TELLING] for start in range(len(digits) - _TELLING + 1))


def _is_something_else(run: NumberRun, context: Context) -> bool:
    """A short code may equal a room number or a price by chance."""
    cues = [*context.before(run.start), *context.asked][:1]
    return context.unit_follows(run.end) or any(
        cue.kind in (OTHER, ENDING) and not cue.distance for cue in cues
    )
