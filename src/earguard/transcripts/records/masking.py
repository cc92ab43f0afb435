"""Masking the fields of JSON or a table: speech in its track, and any other value by its key."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import lru_cache

from earguard.transcripts.passage import Passage, Search
from earguard.transcripts.records.echoes import Echoes
from earguard.transcripts.records.fields import Derived, Field, Mark, Part, Path
from earguard.transcripts.records.tracks import Track

_FIGURES = re.compile(r"[-0-9.:]*")
# How much of a record waits for the values that its later forms may show: an hour's call, word by word.
_MOST_HELD = 60_000
_MOST_HELD_CHARS = 1 << 23
# How long a finished record waits for a turn that may carry on its last value.
_MOST_HELD_AFTER = 400
_MOST_TRACKS, _MOST_LABELS, _LONGEST_LABEL = 256, 4096, 40


class Records:
    def __init__(self, search: Search) -> None:
        self._search = search
        # Most fields are labels that come again and again, such as a word's speaker.
        self._find_in_label = lru_cache(_MOST_LABELS)(search.find)
        self._tracks: dict[tuple[Path, int], Track] = {}
        self._echoes = Echoes()
        # The passages of this record in which the values of other tracks are yet to be sought.
        self._unechoed: dict[Passage, Track | None] = {}
        # What can't be written yet, each with the structure before it.
        self._held: deque[tuple[str, Field | Derived]] = deque()
        self._held_chars = 0

    def masked(self, parts: Iterable[Part]) -> Iterator[str]:
        copied: list[str] = []
        for part in parts:
            if isinstance(part, str):
                copied.append(part)
                if self._held and len(copied) < _MOST_HELD:
                    continue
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
        self._held_chars += len(before)
        for field in _fields_of(part):
            self._held_chars += len(field.raw)
            self._read(field)

    def _read(self, field: Field) -> None:
        key, text = field.key, field.text
        if key.is_role:
            field.entry.series.has_turns = True
        if not text.strip() or (key.is_measure and _FIGURES.fullmatch(text)):
            return
        if key.is_speech:
            path = (*field.entry.series.path, key.name if key.is_form else "")
            self._track(path, field.rank).add(field, best=self._track(path, 0))
            return
        passage = Passage(text)
        if len(text) <= _LONGEST_LABEL:
            passage.spans += self._find_in_label(text, key.name)
        else:
            passage.spans += self._search.find(text, key.name) + self._search.answers(text)
        # A bare number is what its key says, whichever value it happens to equal.
        if passage.spans or " " in text:
            field.readings.append((passage, 0))
            self._heard(passage, None)

    def _track(self, path: Path, rank: int) -> Track:
        if (path, rank) not in self._tracks:
            if len(self._tracks) >= _MOST_TRACKS:
                self._tracks.pop(next(iter(self._tracks))).read_words()
            self._tracks[path, rank] = Track(self._search, self._heard)
        return self._tracks[path, rank]

    def _heard(self, passage: Passage, track: Track | None) -> None:
        self._echoes.note(passage, track)
        self._unechoed[passage] = track

    def _end_record(self) -> Iterator[str]:
        tracks = self._tracks.values()
        if any(track.words and not track.words[0].entry.series.is_over for track in tracks):
            return  # the records are the words of one list
        for track in tracks:
            track.read_words()
        for passage, heard_in in self._unechoed.items():
            self._echoes.mask(passage, heard_in)
        self._echoes, self._unechoed = Echoes(), {}
        unfinished = {passage for track in tracks for passage in track.conversation.open}
        while self._held and (len(self._held) > _MOST_HELD_AFTER or not self._is_first_among(unfinished)):
            yield self._release()

    def _is_first_among(self, passages: set[Passage]) -> bool:
        fields = _fields_of(self._held[0][1]) if passages else ()
        return any(passage in passages for field in fields for passage, _ in field.readings)

    def _release_all(self) -> Iterator[str]:
        for track in self._tracks.values() if self._held else ():
            track.read_words()
        while self._held:
            yield self._release()

    def _release(self) -> str:
        before, part = self._held.popleft()
        self._held_chars -= len(before)
        for field in _fields_of(part):
            self._held_chars -= len(field.raw)
            if field.is_word and not field.readings:
                for track in self._tracks.values():
                    track.read_words()
            for passage, _ in field.readings:
                if passage in self._unechoed:
                    self._echoes.mask(passage, self._unechoed.pop(passage))
        return before + part.written()


def _fields_of(part: Field | Derived) -> list[Field]:
    return [part] if isinstance(part, Field) else part.fields()
