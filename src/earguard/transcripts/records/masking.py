"""Writing JSON or a table again, with each record held until its values are known."""

from collections import deque
from collections.abc import Iterable, Iterator

from earguard.transcripts.passage import FileSearch, Passage
from earguard.transcripts.records.fields import Derived, Field, Mark, Part
from earguard.transcripts.records.reading import Reading

# How much of a record waits for the values that its later forms may show: an hour's call, word by word.
_MOST_HELD = 60_000
_MOST_HELD_CHARS = 1 << 23
# How long a finished record waits for a turn that may carry on its last value.
_MOST_HELD_AFTER = 400


class Records:
    def __init__(self, search: FileSearch) -> None:
        self._reading = Reading(search)
        # What can't be written yet, each with the structure before it.
        self._held: deque[tuple[str, Field | Derived]] = deque()
        self._held_chars = 0
        # A field is read once those beside it are known. These are the last few that are held.
        self._unread: list[Field | Derived] = []

    def masked(self, parts: Iterable[Part]) -> Iterator[str]:
        copied: list[str] = []
        for part in parts:
            if isinstance(part, str):
                copied.append(part)
                if len(copied) >= _MOST_HELD:
                    yield from self._release_all()
            elif isinstance(part, Mark):
                yield from self._end_record()
            else:
                self._hold("".join(copied), part)
                copied.clear()
                while len(self._held) > _MOST_HELD or (self._held_chars > _MOST_HELD_CHARS and self._held):
                    yield self._release()
            if copied and not self._held:
                yield "".join(copied)
                copied.clear()
        yield from self._release_all()
        yield "".join(copied)

    def _hold(self, before: str, part: Field | Derived) -> None:
        self._held.append((before, part))
        self._unread.append(part)
        self._held_chars += len(before)
        for field in _fields_of(part):
            self._held_chars += len(field.raw)
            field.entry.add(field)

    def _read(self) -> None:
        self._reading.read([field for part in self._unread for field in _fields_of(part)])
        self._unread = []

    def _end_record(self) -> Iterator[str]:
        self._read()
        if self._reading.is_within_words:
            return  # the records are the words of one list
        self._reading.finish_record()
        unfinished = self._reading.unfinished()
        while self._held and (len(self._held) > _MOST_HELD_AFTER or not self._is_first_among(unfinished)):
            yield self._release()

    def _is_first_among(self, passages: set[Passage]) -> bool:
        fields = _fields_of(self._held[0][1]) if passages else ()
        return any(passage in passages for field in fields for passage, _ in field.readings)

    def _release_all(self) -> Iterator[str]:
        self._read()
        self._reading.finish_record()
        while self._held:
            yield self._release()

    def _release(self) -> str:
        # Reading keeps well ahead of writing, since a value may show only in what follows.
        if 2 * len(self._unread) >= len(self._held):
            self._read()
        before, part = self._held.popleft()
        self._held_chars -= len(before)
        for field in _fields_of(part):
            self._held_chars -= len(field.raw)
            self._reading.finish(field)
        return before + part.written()


def _fields_of(part: Field | Derived) -> list[Field]:
    return [part] if isinstance(part, Field) else part.fields()
