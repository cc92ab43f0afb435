"""Charting where a text has the concepts of `lexicon`, and patterns that combine them.

A pattern is a row of:

    A  A|B    a concept, or either
    A?  A*    at most one, or a few
    !A        A doesn't start here (first in a pattern: doesn't end here)
    &A        A stands near the rest of the pattern, before or after it
    ~3        up to three other words (or twice as many Han characters), within a sentence
    ..        up to thirty, even across sentences
    ^  ,  :   the start or end of a sentence; that or any punctuation; a colon or a label's bracket

A named group of patterns is itself a concept for the groups after it. Every gap and repeat is bounded, so
matching takes linear time.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import product
from typing import NamedTuple

from earguard.core.routing.lexicon import COMMON, CONCEPTS, FLAW, LEXICON
from earguard.core.routing.phrases import Found
from earguard.core.routing.words import Words

Span = tuple[int, int]
Table = Mapping[str, Sequence[str]]

_MOST_REPEATS = 5
_NEAR = 12
_FAR = 30
_STOPS = frozenset(".!?;。\n\r\u2028\u2029")
_LABEL_MARKS = frozenset(':]>】"“「')
_PLACES = ("^", ",", ":")
# No other concept is looked for inside one of these: "dietary restrictions" holds no restrictions.
_PLAIN = "EVERYDAY"


def _outside_plain(phrases: list[Found]) -> list[Found]:
    plain = {start: end for start, end, concepts in phrases if _PLAIN in concepts}
    kept, plain_end = [], 0
    for phrase in phrases:
        plain_end = plain.get(phrase[0], plain_end)
        if phrase[1] > plain_end:
            kept.append(phrase)
    return kept


class Chart(Words):
    """Words, the phrases among them, and the concepts that those stand for or that a grammar has added."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._found: dict[str, dict[int, list[int]]] = {}
        self._take(LEXICON.find(self.words))
        if FLAW in self.concepts:
            self.mend()
            self._take(LEXICON.find(self.words))
        if _PLAIN in self.concepts:
            self._take(_outside_plain(self.phrases))

    def _take(self, phrases: list[Found]) -> None:
        concepts: set[str] = set()
        for _, _, labels in phrases:
            concepts |= labels
        self.phrases, self.concepts = phrases, concepts

    def found(self, concept: str) -> dict[int, list[int]]:
        """A concept's ends, by start."""
        if concept not in self._found:
            found = self._found[concept] = {}
            if concept in self.concepts:
                for start, end, labels in self.phrases:
                    if concept in labels:
                        found.setdefault(start, []).append(end)
        return self._found[concept]

    @cached_property
    def punctuation(self) -> dict[int, list[str]]:
        return self.marks()

    def add(self, concept: str, spans: Iterable[Span]) -> None:
        found = self.found(concept)
        self.concepts.add(concept)
        for start, end in spans:
            found.setdefault(start, []).append(end)

    def spans(self, *concepts: str) -> list[Span]:
        return [
            (start, end)
            for concept in concepts
            if concept in self.concepts
            for start, ends in self.found(concept).items()
            for end in ends
        ]

    def ends(self, concepts: Iterable[str], start: int) -> list[int]:
        return [end for name in concepts if name in self.concepts for end in self.found(name).get(start, ())]

    def is_all(self, *concepts: str) -> bool:
        """Whether every word lies in one of these."""
        return len({place for span in self.spans(*concepts) for place in range(*span)}) == len(self.words)

    def is_at(self, place: str, position: int) -> bool:
        marks = self.punctuation.get(position, "")
        if place == ":":
            return not _LABEL_MARKS.isdisjoint(marks) and not self._is_within_number(position)
        if position in (0, len(self.words)):
            return True
        return bool(marks) if place == "," else not _STOPS.isdisjoint(marks)

    def _is_within_number(self, position: int) -> bool:
        """As the colon of 12:45 is."""
        return 0 < position < len(self.words) and (self.words[position - 1] + self.words[position]).isdigit()

    def reach(self, start: int, length: int) -> range:
        """The positions that a gap of `length` words can lead to."""
        if start < len(self.words) and not self.words[start].isascii():
            last = start + 2 * length
        else:
            last = start + length
        if length != _FAR and (marks := self.punctuation):
            for position in range(start, last + 1):
                if position in marks and not _STOPS.isdisjoint(marks[position]):
                    return range(start, max(position, start + 1))
        return range(start, min(last, len(self.words)) + 1)

    def nearest(self, concepts: Sequence[str], span: Span) -> Span | None:
        """The nearest of `concepts` outside `span`, if one is close enough."""
        start, end = span
        distance = _NEAR if self.words[start].isascii() else 2 * _NEAR
        found = [self.found(concept) for concept in concepts if concept in self.concepts]
        for step in range(distance):
            for ends in found:
                if (after := end + step) in ends:
                    return after, ends[after][0]
                before = start - step - 1
                if before in ends and min(ends[before]) <= start:
                    return before, min(ends[before])
        return None


class _Step(NamedTuple):
    kind: str  # "" for a plain concept, else its sign: ? * ! & ~ or a place
    concepts: tuple[str, ...] = ()
    length: int = 0

    @classmethod
    def parse(cls, text: str) -> "_Step":
        if text in _PLACES:
            return cls(text)
        if text == ".." or text.startswith("~"):
            return cls("~", length=_FAR if text == ".." else int(text[1:]))
        names = text.strip("!?*&")
        return cls(text.replace(names, ""), tuple(names.split("|")))

    def advance(self, chart: Chart, spans: set[Span]) -> set[Span]:
        if self.kind == "~":
            return {(start, to) for start, end in spans for to in chart.reach(end, self.length)}
        if self.kind == "!":
            return {span for span in spans if not chart.ends(self.concepts, span[1])}
        if self.kind in _PLACES:
            return {span for span in spans if chart.is_at(self.kind, span[1])}
        longer = self._extend(chart, spans)
        if not self.kind:
            return longer
        for _ in range(_MOST_REPEATS if self.kind == "*" else 1):
            spans = spans | longer
            if not (longer := self._extend(chart, longer) - spans):
                break
        return spans

    def retreat(self, chart: Chart, spans: set[Span]) -> set[Span]:
        """`advance`, leftwards, for the steps before a pattern's first plain concept."""
        if self.kind in _PLACES:
            return {span for span in spans if chart.is_at(self.kind, span[0])}
        starts = {end: start for start, end in sorted(chart.spans(*self.concepts), reverse=True)}
        if self.kind == "!":
            return {span for span in spans if span[0] not in starts or chart.is_at("^", span[0])}
        for _ in range(_MOST_REPEATS if self.kind == "*" else 1):
            spans = spans | {(starts[start], end) for start, end in spans if start in starts}
        return spans

    def _extend(self, chart: Chart, spans: set[Span]) -> set[Span]:
        return {
            (start, to)
            for concept in self.concepts
            if concept in chart.concepts and (found := chart.found(concept))
            for start, end in spans
            if end in found
            for to in found[end]
        }


class _Pattern:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        steps = [_Step.parse(step) for step in text.split()]
        first = next(index for index, step in enumerate(steps) if not step.kind)
        self.before, self.first, self.rest = (
            steps[:first],
            steps[first],
            [step for step in steps[first + 1 :] if step.kind != "&"],
        )
        self.nearby = [step.concepts for step in steps if step.kind == "&"]
        self.needs = [frozenset(step.concepts) for step in steps if step.kind in ("", "&")]
        self.mentions = {concept for step in steps for concept in step.concepts}

    def match(self, chart: Chart) -> set[Span]:
        spans = set(chart.spans(*self.first.concepts))
        for step in self.rest:
            if not (spans := step.advance(chart, spans)):
                return spans
        for step in reversed(self.before):
            spans = step.retreat(chart, spans)
        if self.nearby:
            return {wider for span in spans if (wider := self._with_nearby(chart, span))}
        return spans

    def _with_nearby(self, chart: Chart, span: Span) -> Span | None:
        first, last = span
        for concepts in self.nearby:
            if not (near := chart.nearest(concepts, span)):
                return None
            first, last = min(first, near[0]), max(last, near[1])
        return first, last


# Several grammars have the same tables.
_pattern = cache(_Pattern)


class Grammar:
    """Named groups of patterns, tried in order. `parts` come first, and matter only to the other groups."""

    def __init__(self, *tables: Table, parts: Table | None = None) -> None:
        self._part_count = sum(map(len, parts.values())) if parts else 0
        tables = (parts, *tables) if parts else tables
        self._patterns = [
            _pattern(name, text) for table in tables for name, texts in table.items() for text in texts
        ]
        self._check_names()
        # A row of bits for the patterns' first needs, a row for their second, and so on, all in one integer.
        # Each concept sets the needs that it meets, so a few operations rule out nearly every pattern.
        self._width = len(self._patterns)
        self._rows = range(max(len(pattern.needs) for pattern in self._patterns))
        self._needless = 0
        self._meets: dict[str, int] = {}
        for (index, pattern), row in product(enumerate(self._patterns), self._rows):
            bit = 1 << (row * self._width + index)
            if row >= len(pattern.needs):
                self._needless |= bit
                continue
            for concept in pattern.needs[row]:
                self._meets[concept] = self._meets.get(concept, 0) | bit
        self.triggers = self._triggers()

    def _triggers(self) -> frozenset[str]:
        """Rare concepts, without one of which no group can match: not even all the others together do."""
        triggers, met = set(), self._needless
        for concept in (*COMMON, *sorted(CONCEPTS.difference(COMMON))):
            if concept in self._meets:
                if self._worth_trying(met | self._meets[concept]):
                    triggers.add(concept)
                else:
                    met |= self._meets[concept]
        return frozenset(triggers)

    def _check_names(self) -> None:
        known = set(CONCEPTS)
        for pattern in self._patterns:
            if unknown := pattern.mentions - known:
                raise ValueError(f"a pattern of {pattern.name} names unknown concepts: {sorted(unknown)}")
            known.add(pattern.name)

    def _possible(self, met: int) -> int:
        possible = (1 << self._width) - 1
        for _ in self._rows:
            possible &= met
            met >>= self._width
        return possible

    def _worth_trying(self, met: int) -> bool:
        """Whether a group could match if every part did whose concepts are there."""
        assumed = 0
        while not (possible := self._possible(met)) >> self._part_count:
            if not (new := possible & ~assumed):
                return False
            assumed = possible
            while new:
                met |= self._meets.get(self._patterns[new.bit_length() - 1].name, 0)
                new ^= 1 << (new.bit_length() - 1)
        return True

    def apply(self, chart: Chart) -> None:
        """Add every group that matches to the chart."""
        if self.triggers.isdisjoint(chart.concepts):
            return
        met = self._needless
        for concept in chart.concepts:
            met |= self._meets.get(concept, 0)
        waiting = self._possible(met) if self._worth_trying(met) else 0
        while waiting:
            index = (waiting & -waiting).bit_length() - 1
            pattern = self._patterns[index]
            if spans := pattern.match(chart):
                chart.add(pattern.name, spans)
                met |= self._meets.get(pattern.name, 0)
                waiting = self._possible(met)
            waiting &= -1 << (index + 1)
