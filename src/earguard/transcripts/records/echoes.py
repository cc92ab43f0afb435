"""A record says the same thing several times, and a value that is found in one form goes from the others."""

import re
from bisect import bisect_left
from itertools import accumulate

from earguard.core.pii import Span
from earguard.core.text.characters import fold
from earguard.transcripts.passage import Passage

# Forms differ in their spaces and marks, so only these are compared. Each Han character is one.
_WORD = re.compile(r"[0-9]+|[a-zß-ɏ]+|[^\W_]")
_SHORTEST, _MOST_VALUES = 3, 500


class Echoes:
    def __init__(self) -> None:
        # Each recent value's kind, and the tracks that it was found in.
        self._found: dict[str, tuple[str, set[object]]] = {}

    def note(self, passage: Passage, track: object) -> None:
        for span in passage.spans:
            for form in passage.text[span.start : span.end], span.value:
                if len(value := "".join(_WORD.findall(fold(form)))) >= _SHORTEST:
                    self._found[value] = self._found.pop(value, (span.kind, set()))
                    self._found[value][1].add(track)
        while len(self._found) > _MOST_VALUES:
            del self._found[next(iter(self._found))]

    def mask(self, passage: Passage, track: object) -> None:
        """Add the values of other tracks, where they are whole words of the passage."""
        if not self._found:
            return
        folded = fold(passage.text)
        squeezed = "".join(_WORD.findall(folded))
        values = [value for value in self._found if value in squeezed and self._found[value][1] != {track}]
        if not values:
            return
        words = list(_WORD.finditer(folded))
        edges = [0, *accumulate(len(word[0]) for word in words)]
        for value in values:
            for found in re.finditer(f"(?={value})", squeezed):
                start, end = found.start(), found.start() + len(value)
                first, after = bisect_left(edges, start), bisect_left(edges, end)
                if (edges[first], edges[after]) == (start, end):
                    span = Span(self._found[value][0], words[first].start(), words[after - 1].end())
                    passage.spans.append(span)
