"""Finding the values in a record's fields: speech in its track, and any other field by its key."""

from collections import defaultdict
from functools import lru_cache

from earguard.core.pii import Fields
from earguard.transcripts.mentions import Mentions
from earguard.transcripts.passage import FileSearch, Passage
from earguard.transcripts.records.echoes import Echoes
from earguard.transcripts.records.fields import Field, Path
from earguard.transcripts.records.tracks import MOST_WORDS, OVERLAP, Track

_MOST_TRACKS, _MOST_LABELS, _LONGEST_LABEL = 256, 4096, 40


class Reading:
    def __init__(self, search: FileSearch) -> None:
        self._search, self._fields = search, Fields(search)
        # Most fields are labels that come again and again, such as a word's speaker.
        self._find_in_label = lru_cache(_MOST_LABELS)(search.find)
        self._tracks: dict[tuple[Path, int], Track] = {}
        self._echoes, self._mentions = Echoes(), Mentions(search)
        # The passages in which the values that were found elsewhere are yet to be sought.
        self._unechoed: dict[Passage, object] = {}

    @property
    def is_within_words(self) -> bool:
        return any(track.words and not track.words[0].entry.series.is_over for track in self._tracks.values())

    def unfinished(self) -> set[Passage]:
        """Those whose last value a later turn may carry on."""
        return {passage for track in self._tracks.values() for passage in track.conversation.open}

    def read(self, fields: list[Field]) -> None:
        columns: dict[Path, list[Field]] = defaultdict(list)
        for field in fields:
            key, path = field.key, field.entry.series.path
            if not field.text.strip():
                continue
            if key.is_speech:
                place = (*path, key.name if key.is_form else "")
                self._track(place, field.rank).add(field, best=self._track(place, 0))
            else:
                self._read_by_key(field)
                if len(field.text) <= _LONGEST_LABEL:
                    columns[*path, key.name].append(field)
            self._read_down_column(field)
        for column in columns.values():
            for start in range(0, len(column), MOST_WORDS - OVERLAP):
                self._read_as_words(column[start : start + MOST_WORDS])

    def read_words(self) -> None:
        for track in self._tracks.values():
            track.read_words()

    def finish(self, field: Field) -> None:
        """Settle a field whose record is too long to wait for."""
        if field.is_word and not field.readings:
            self.read_words()
        for passage, _ in field.readings:
            if passage in self._unechoed:
                self._seek_known(passage, self._unechoed.pop(passage))

    def finish_record(self) -> None:
        self.read_words()
        for passage, source in self._unechoed.items():
            self._seek_known(passage, source)
        self._echoes, self._unechoed = Echoes(), {}

    def _read_by_key(self, field: Field) -> None:
        text = field.text
        key = self._fields.key_for(field.key.path, text, field.entry.values)
        passage = Passage(text)
        if len(text) <= _LONGEST_LABEL:
            passage.spans += self._find_in_label(text, key)
        else:
            passage.spans += self._search.find(text, key)
        passage.spans += self._search.answers(text)
        # A bare number is what its key says, whichever value it happens to equal.
        if passage.spans or not (text.isascii() and " " not in text):
            field.readings.append((passage, 0))
            self._heard(passage, passage)

    def _read_down_column(self, field: Field) -> None:
        """Any key may hold turns. A question under it shows that it does."""
        key, entry = field.key, field.entry
        if key.is_speech and (key.is_form or field.rank or field.is_word):
            return
        path = entry.series.path
        # A key such as "asr_text" may answer one such as "text", and be answered by it.
        shared = (*path, "", "column")
        if key.may_be_speech and not key.is_speech and (shared, 0) not in self._tracks:
            self._track(shared, 0).conversation.asked = self._track((*path, ""), 0).conversation.asked
        if key.may_be_speech and (shared, 0) in self._tracks:
            self._track(shared, 0).read_lines(field)
        # Speech has its track, but a field beside it, such as "user", may come between question and answer.
        if not key.is_speech or len(entry.speech) > 1:
            own = (*path, key.name, "column")
            if (own, 0) in self._tracks or field.text.rstrip().endswith(("?", "？")):
                self._track(own, 0).read_lines(field)

    def _read_as_words(self, column: list[Field]) -> None:
        """Short texts under one key, some of them words, may spell out a value that was found elsewhere."""
        if len(column) > 1 and any(field.text.strip().isalpha() for field in column):
            passage, origin = Passage(" ".join(field.text for field in column)), 0
            for field in column:
                field.readings.append((passage, origin))
                origin += len(field.text) + 1
            self._unechoed[passage] = passage

    def _track(self, path: Path, rank: int) -> Track:
        if (path, rank) not in self._tracks:
            if len(self._tracks) >= _MOST_TRACKS:
                self._tracks.pop(next(iter(self._tracks))).read_words()
            self._tracks[path, rank] = Track(self._search, self._heard)
        return self._tracks[path, rank]

    def _heard(self, passage: Passage, source: object) -> None:
        self._echoes.note(passage, source)
        self._mentions.note(passage)
        self._unechoed[passage] = source

    def _seek_known(self, passage: Passage, source: object) -> None:
        self._echoes.mask(passage, source)
        self._mentions.mask(passage)
