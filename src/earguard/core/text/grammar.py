"""Shapes that combine the concepts of a `Chart`. A shape is a row of:

    A  A|B    a concept, or either
    A?  A*    at most one, or a few
    !A        A doesn't start here (first in a shape: doesn't end here)
    &A        A stands near the rest of the shape, before or after it
    ~3        up to three other words (or twice as many Han characters), within a sentence
    ..        up to thirty, even across sentences
    ^  ,  :   the start or end of a sentence; that or any punctuation; a colon or a label's bracket

It needs one plain concept. A named group of shapes is itself a concept for the groups after it. Every gap
and repeat is bounded, so matching takes linear time.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from earguard.core.text.chart import Chart, Span, tokens_per_word

Groups = Mapping[str, Sequence[str]]

_NEAR = 12
_FAR = 30
_PLACES = ("^", ",", ":")


class _Step(NamedTuple):
    sign: str  # "" for a plain concept
    concepts: tuple[str, ...] = ()
    most: int = 1  # words in a gap, or repeats

    @classmethod
    def parse(cls, text: str, repeats: int) -> "_Step":
        if text in _PLACES:
            return cls(text)
        if text == ".." or text.startswith("~"):
            return cls("~", most=_FAR if text == ".." else int(text[1:]))
        names = text.strip("!?*&")
        return cls(text.replace(names, ""), tuple(names.split("|")), repeats if "*" in text else 1)

    def advance(self, chart: Chart, spans: set[Span]) -> set[Span]:
        if self.sign == "~":
            return {(start, to) for start, end in spans for to in self._across_gap(chart, end)}
        if self.sign == "!":
            return {span for span in spans if not chart.ends(span[1], *self.concepts)}
        if self.sign in _PLACES:
            return {span for span in spans if chart.is_at(self.sign, span[1])}
        grow = partial(self._extended, chart)
        return self._repeated(grow, spans) if self.sign else grow(spans)

    def retreat(self, chart: Chart, spans: set[Span]) -> set[Span]:
        """`advance`, leftwards, for the steps before a shape's first plain concept."""
        if self.sign in _PLACES:
            return {span for span in spans if chart.is_at(self.sign, span[0])}
        starts: dict[int, list[int]] = {}
        for start, end in chart.spans(*self.concepts):
            starts.setdefault(end, []).append(start)
        if self.sign == "!":
            return {span for span in spans if span[0] not in starts or chart.is_at("^", span[0])}
        return self._repeated(lambda new: {(to, end) for at, end in new for to in starts.get(at, ())}, spans)

    def _extended(self, chart: Chart, spans: set[Span]) -> set[Span]:
        return {(start, to) for start, end in spans for to in chart.ends(end, *self.concepts)}

    def _repeated(self, grow: Callable[[set[Span]], set[Span]], spans: set[Span]) -> set[Span]:
        new = spans
        for _ in range(self.most):
            if not (new := grow(new) - spans):
                break
            spans = spans | new
        return spans

    def _across_gap(self, chart: Chart, start: int) -> range:
        last = start + self.most * tokens_per_word(chart.words[start]) if start < len(chart.words) else start
        for position in range(start, last + 1) if self.most != _FAR else ():
            if position in chart.marks and chart.has_stop(position):
                return range(start, max(position, start + 1))
        return range(start, min(last, len(chart.words)) + 1)

    def nearest(self, chart: Chart, start: int, end: int) -> Span | None:
        """The nearest of this step's concepts outside a span, if one is close enough."""
        found = [chart.found(concept) for concept in self.concepts if concept in chart.concepts]
        for distance, ends in product(range(_NEAR * tokens_per_word(chart.words[start])), found):
            if (after := end + distance) in ends:
                return after, ends[after][0]
            if (before := start - distance - 1) in ends and min(ends[before]) <= start:
                return before, min(ends[before])
        return None


class _Shape:
    def __init__(self, name: str, text: str, repeats: int) -> None:
        self.name = name
        self.steps = steps = [_Step.parse(step, repeats) for step in text.split()]
        signs = [step.sign for step in steps]
        if "" not in signs or {"~", "&"}.intersection(signs[: signs.index("")]):
            raise ValueError(f"a shape of {name} needs a plain concept, before any gap or &: {text}")
        first = signs.index("")
        self._before, self._first = steps[:first][::-1], steps[first]
        self._after = [step for step in steps[first + 1 :] if step.sign != "&"]
        self._nearby = [step for step in steps if step.sign == "&"]
        self.needs = [step.concepts for step in steps if step.sign in ("", "&")]

    def match(self, chart: Chart) -> set[Span]:
        spans = set(chart.spans(*self._first.concepts))
        for step in self._after:
            if not (spans := step.advance(chart, spans)):
                return spans
        for step in self._before:
            spans = step.retreat(chart, spans)
        return {wider for span in spans if (wider := self._widened(chart, span))} if self._nearby else spans

    def _widened(self, chart: Chart, span: Span) -> Span | None:
        first, last = span
        for step in self._nearby:
            if not (near := step.nearest(chart, *span)):
                return None
            first, last = min(first, near[0]), max(last, near[1])
        return first, last


class Grammar:
    """Named groups of shapes over `concepts`, tried in order. A `*` stands for up to `repeats`.

    `parts` are groups that come first, and are charted only where one of the others could match.
    """

    def __init__(
        self, groups: Groups, concepts: Collection[str], *, parts: Groups | None = None, repeats: int = 5
    ) -> None:
        tables, known = (parts or {}, groups), set(concepts)
        self._part_count = sum(map(len, tables[0].values()))
        self._shapes = [
            _Shape(name, text, repeats) for each in tables for name in each for text in each[name]
        ]
        for shape in self._shapes:
            if unknown := {concept for step in shape.steps for concept in step.concepts} - known:
                raise ValueError(f"a shape of {shape.name} names unknown concepts: {sorted(unknown)}")
            known.add(shape.name)
        # A row of bits for the shapes' first needs, a row for their second, and so on, all in one integer.
        # Each concept sets the needs that it meets, so a few operations rule out nearly every shape.
        self._rows = range(max((len(shape.needs) for shape in self._shapes), default=1))
        self._meets = dict.fromkeys((*known, *tables[0], *groups), 0)
        self._needless = 0
        for (index, shape), row in product(enumerate(self._shapes), self._rows):
            bit = 1 << (row * len(self._shapes) + index)
            if row >= len(shape.needs):
                self._needless |= bit
                continue
            for concept in shape.needs[row]:
                self._meets[concept] |= bit

    def apply(self, chart: Chart) -> None:
        """Add every group that matches to the chart, from each start to each end that it can have."""
        met = self._needless
        for concept in chart.concepts:
            met |= self._meets.get(concept, 0)
        waiting = self._possible(met) if self._is_worth_trying(met) else 0
        while waiting:
            index = (waiting & -waiting).bit_length() - 1
            shape = self._shapes[index]
            if spans := shape.match(chart):
                chart.add(shape.name, spans)
                met |= self._meets[shape.name]
                waiting = self._possible(met)
            waiting &= -1 << (index + 1)

    def _possible(self, met: int) -> int:
        """A bit for each shape whose needs are all met."""
        width = len(self._shapes)
        possible = (1 << width) - 1
        for _ in self._rows:
            possible &= met
            met >>= width
        return possible

    def _is_worth_trying(self, met: int) -> bool:
        """Whether a group could match if every part did whose concepts are there."""
        assumed = 0
        while not (possible := self._possible(met)) >> self._part_count:
            if not (new := possible & ~assumed):
                return False
            assumed = possible
            while new:
                met |= self._meets[self._shapes[new.bit_length() - 1].name]
                new ^= 1 << (new.bit_length() - 1)
        return True
