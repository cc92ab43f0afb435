"""The latest names, addresses and birth dates of a file, so that "Jamie" goes once Jamie Lee has."""

from earguard.core.pii import Entry
from earguard.core.pii.context import Context
from earguard.core.pii.vault.entries import Index
from earguard.core.pii.vault.mentions import mentions_in
from earguard.transcripts.passage import FileSearch, Passage

_MOST_KNOWN = 2000


class Mentions:
    def __init__(self, search: FileSearch) -> None:
        self._search, self._index = search, Index((), ())

    def note(self, passage: Passage) -> None:
        for span in passage.spans:
            if span.value and span.kind in self._search.hide:
                self._index.put(Entry("", span.kind, span.value))
        if len(self._index.entries) > _MOST_KNOWN:
            latest, self._index = self._index.entries[-_MOST_KNOWN // 2 :], Index((), ())
            for entry in latest:
                self._index.put(entry)

    def mask(self, passage: Passage) -> None:
        if self._index.entries and passage.text:
            passage.spans += mentions_in(Context(passage.text, "", *self._search), self._index)
