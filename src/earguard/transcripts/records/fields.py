"""What a reader makes of JSON or a table: structure, which is copied, and fields, each in its place."""

from enum import Enum, auto

from earguard.core.pii import Span
from earguard.transcripts.passage import Passage, parts_within, with_masks
from earguard.transcripts.records.keys import Key

# The lists that lead to a field, and the form of speech that it has.
Path = tuple[str, ...]


class Series:
    """A JSON list, or a table's rows."""

    __slots__ = ("has_turns", "is_over", "key", "path")

    def __init__(self, key: Key, path: Path, *, has_turns: bool = False) -> None:
        self.key, self.path, self.has_turns, self.is_over = key, path, has_turns, False


class Entry:
    """One item of a series, with all its fields of speech: they are forms of one word, or of one turn."""

    __slots__ = ("series", "speech")

    def __init__(self, series: Series) -> None:
        self.series = series
        self.speech: list[Field] = []

    def kind(self) -> str:
        """That of a value in its speech, or ""."""
        return next((spans[0].kind for field in self.speech if (spans := field.spans())), "")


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
        if not spans and self.is_word and len(self.entry.speech) > 1 and (kind := self.entry.kind()):
            spans = [Span(kind, 0, len(self.text))]
        return self.with_masks(spans) if spans else self.raw

    def with_masks(self, spans: list[Span]) -> str:
        return with_masks(self.text, spans)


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
