"""What a reader makes of JSON or a table: structure, which is copied, and fields, each in its place."""

from collections.abc import Iterable
from enum import Enum, auto

from earguard.core.pii import Span
from earguard.transcripts.passage import Passage, parts_within, with_masks
from earguard.transcripts.records.keys import Key

# The lists that lead to a field, and the form of speech that it has.
Path = tuple[str, ...]

# How many fields of an entry, and words of a list, are compared with each other.
MOST_BESIDE, _MOST_WORDS = 64, 200


class Series:
    """A JSON list, which is part of the entry `holder`, or a table's rows."""

    __slots__ = ("has_turns", "holder", "is_over", "key", "path", "words")

    def __init__(
        self, key: Key, path: Path, holder: "Entry | None" = None, *, has_turns: bool = False
    ) -> None:
        self.key, self.path, self.holder, self.has_turns, self.is_over = key, path, holder, has_turns, False
        self.words: list[Field] = []


class Entry:
    """An object or a row. Its fields of speech are mostly forms of one word, or of one turn."""

    __slots__ = ("series", "speech", "values")

    def __init__(self, series: Series) -> None:
        self.series = series
        self.speech: list[Field] = []
        self.values: dict[str, str] = {}

    def add(self, field: "Field") -> None:
        key, series = field.key, self.series
        if key.path and len(self.values) < MOST_BESIDE:
            self.values[key.path[-1]] = field.text
        if key.is_role:
            series.has_turns = True
        if key.is_speech and len(self.speech) < MOST_BESIDE:
            self.speech.append(field)
        if key.is_speech and series.key.is_words and len(series.words) < _MOST_WORDS:
            series.words.append(field)


class Field:
    """A value in the file. `rank` is 0, unless it is part of a guess other than a recogniser's best."""

    __slots__ = ("entry", "is_word", "key", "rank", "raw", "readings", "text")

    def __init__(self, raw: str, text: str, key: Key, entry: Entry, rank: int = 0) -> None:
        self.raw, self.text, self.key, self.entry, self.rank = raw, text, key, entry, rank
        self.is_word = False
        # The passages that it is read in, and where its text begins in each. A line of it begins later
        # than it does, so that offset may be negative.
        self.readings: list[tuple[Passage, int]] = []

    def spans(self) -> list[Span]:
        return [
            part
            for passage, origin in self.readings
            if passage.spans
            for part in parts_within(passage.spans, origin, origin + len(self.text))
        ]

    def written(self) -> str:
        spans = self.spans()
        if not spans and self.key.is_speech and (kind := self._kind_in_other_forms()):
            spans = [Span(kind, 0, len(self.text))]
        # The spaces around a word part it from the next.
        start, end = len(self.text) - len(self.text.lstrip()), len(self.text.rstrip())
        spans = [
            Span(span.kind, span.start + start, span.end + start) for span in parts_within(spans, start, end)
        ]
        return self.with_masks(spans) if spans and start < end else self.raw

    def with_masks(self, spans: list[Span]) -> str:
        return with_masks(self.text, spans)

    def _kind_in_other_forms(self) -> str:
        """Where one form of the speech shows a value and this one shows none, all of this one must go."""
        series = self.entry.series
        if kind := kind_in(other for other in self.entry.speech if self._is_form_of(other)):
            return kind
        if series.holder and 0 < len(series.words) < _MOST_WORDS:
            kind = kind_in(other for other in series.holder.speech if other.rank == self.rank)
        return kind if kind and not kind_in(series.words) else ""

    def _is_form_of(self, other: "Field") -> bool:
        return other is not self and (self.key.is_form or other.key.is_form or self.rank != other.rank)


def kind_in(fields: Iterable[Field]) -> str:
    """That of a value in any of the fields, or ""."""
    return next((spans[0].kind for field in fields if (spans := field.spans())), "")


class Derived:
    """Text that depends on what is masked in other fields."""

    __slots__ = ()

    def fields(self) -> list[Field]:
        """Those that are nowhere else in the file."""
        return []

    def written(self) -> str:
        raise NotImplementedError


class Mark(Enum):
    END_OF_RECORD = auto()


Part = str | Field | Derived | Mark
