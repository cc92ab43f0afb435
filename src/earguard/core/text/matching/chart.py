"""Where a row of words has which concepts. `grammar` combines them into further ones."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from operator import itemgetter

Span = tuple[int, int]

_STOPS = frozenset(".!?;…。\n\r\u2028\u2029")
_LABEL_MARKS = frozenset(':]>】"“「')


def tokens_per_word(token: str) -> int:
    """Only Latin letters are joined into words. Other scripts come a character at a time, two to a word."""
    return 1 if token.isascii() else 2


class Chart:
    """Words, and the phrases that `Phrases.find` found among them. A phrase's labels are its concepts."""

    def __init__(self, words: Sequence[str], phrases: Sequence[tuple[int, int, frozenset[str]]]) -> None:
        self.words, self.phrases = words, phrases
        self.concepts: set[str] = set().union(*map(itemgetter(2), phrases))
        self._found: dict[str, dict[int, list[int]]] = {}

    @cached_property
    def marks(self) -> Mapping[int, str]:
        """The punctuation before each position, for a subclass that leaves it out of the words."""
        return {}

    def found(self, concept: str) -> dict[int, list[int]]:
        """A concept's ends, by start."""
        if concept not in self._found:
            found = self._found[concept] = {}
            for start, end, labels in self.phrases if concept in self.concepts else ():
                if concept in labels:
                    found.setdefault(start, []).append(end)
        return self._found[concept]

    def add(self, concept: str, spans: Iterable[Span], *, replace: bool = False) -> None:
        if replace:
            self._found[concept] = {}
        found = self.found(concept)
        for start, end in spans:
            found.setdefault(start, []).append(end)
        (self.concepts.add if found else self.concepts.discard)(concept)

    def has(self, *concepts: str) -> bool:
        return not self.concepts.isdisjoint(concepts)

    def spans(self, *concepts: str) -> list[Span]:
        found = [self.found(concept) for concept in concepts if concept in self.concepts]
        return [(start, end) for ends in found for start in ends for end in ends[start]]

    def ends(self, start: int, *concepts: str) -> list[int]:
        """Where each of these ends, if it begins at `start`."""
        return [end for name in concepts if name in self.concepts for end in self.found(name).get(start, ())]

    def is_all(self, *concepts: str) -> bool:
        """Whether every word lies in one of these."""
        return len({place for span in self.spans(*concepts) for place in range(*span)}) == len(self.words)

    def has_stop(self, position: int) -> bool:
        return not _STOPS.isdisjoint(self.marks.get(position, ""))

    def is_at(self, place: str, position: int) -> bool:
        """`place` is "^" for the edge of a sentence, "," for any break, and ":" for the end of a label."""
        is_inside = 0 < position < len(self.words)
        if place == ":":
            in_number = is_inside and (self.words[position - 1] + self.words[position]).isdigit()  # 12:45
            return not in_number and not _LABEL_MARKS.isdisjoint(self.marks.get(position, ""))
        return not is_inside or (position in self.marks if place == "," else self.has_stop(position))
