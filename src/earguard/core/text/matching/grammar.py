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

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple

from earguard.core.text.matching.chart import Chart, Span, tokens_per_word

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
        names = self.concepts
        return self._grown(spans, lambda new: {(at, to) for at, end in new for to in chart.ends(end, *names)})

    def retreat(self, chart: Chart, spans: set[Span]) -> set[Span]:
        """`advance`, leftwards, for the steps before a shape's first plain concept."""
        if self.sign in _PLACES:
            return {span for span in spans if chart.is_at(self.sign, span[0])}
        starts: dict[int, list[int]] = {}
        for start, end in chart.spans(*self.concepts):
            starts.setdefault(end, []).append(start)
        if self.sign == "!":
            return {span for span in spans if span[0] not in starts or chart.is_at("^", span[0])}
        return self._grown(spans, lambda new: {(to, end) for at, end in new for to in starts.get(at, ())})

    def _grown(self, spans: set[Span], grow: Callable[[set[Span]], set[Span]]) -> set[Span]:
        grown, new = set(spans if self.sign else ()), spans
        for _ in range(self.most):
            if not (new := grow(new) - grown):
                break
            grown |= new
        return grown

    def _across_gap(self, chart: Chart, start: int) -> range:
        last = start + self.most * tokens_per_word(chart.words[start]) if start < len(chart.words) else start
        for position in range(start, last + 1) if self.most != _FAR else ():
            if position in chart.marks and chart.has_stop(position):
                return range(start, max(position, start + 1))
        return range(start, min(last, len(chart.words)) + 1)

    def nearest(self, chart: Chart, start: int, end: int) -> Span | tuple[()]:
        """The nearest of this step's concepts outside a span, if one is close enough."""
        found = [chart.found(concept) for concept in self.concepts if concept in chart.concepts]
        for distance, ends in product(range(_NEAR * tokens_per_word(chart.words[start])), found):
            if (after := end + distance) in ends:
                return after, ends[after][0]
            if (before := start - distance - 1) in ends and min(ends[before]) <= start:
                return before, min(ends[before])
        return ()


class _Shape:
    def __init__(self, name: str, text: str, repeats: int, known: Collection[str]) -> None:
        self.name, steps = name, [_Step.parse(step, repeats) for step in text.split()]
        if unknown := [concept for step in steps for concept in step.concepts if concept not in known]:
            raise ValueError(f"a shape of {name} names unknown concepts: {unknown}")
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
        edges = [edge for step in self._nearby for edge in step.nearest(chart, *span)]
        return (min(*span, *edges), max(*span, *edges)) if len(edges) == 2 * len(self._nearby) else None


class Grammar:
    """Named groups of shapes over `concepts`, tried in order. A `*` stands for up to `repeats`.

    `parts` are groups that come first, and are charted only where one of the others could match.
    """

    def __init__(
        self, groups: Groups, concepts: Collection[str], *, parts: Groups | None = None, repeats: int = 5
    ) -> None:
        self._shapes: dict[int, _Shape] = {}
        # Each shape has a bit for each of its needs, and one above them, all in one integer. Adding 1 at its
        # lowest bit carries into that one only if every need is met, so one addition rules out most shapes.
        self._meets, self._lowest, self._carries, self._group_carries = dict.fromkeys(concepts, 0), 0, 0, 0
        bit = 1
        for name, texts in (*(parts or {}).items(), *groups.items()):
            self._meets.setdefault(name, 0)
            for shape in (_Shape(name, text, repeats, self._meets) for text in texts):
                self._lowest |= bit
                for need in shape.needs:
                    self._meets |= {concept: self._meets[concept] | bit for concept in need}
                    bit <<= 1
                self._shapes[bit] = shape
                self._carries |= bit
                self._group_carries |= bit if name in groups else 0
                bit <<= 1

    def apply(self, chart: Chart) -> None:
        """Add every group that matches to the chart, from each start to each end that it can have."""
        met = self._met(chart.concepts)
        waiting = self._carries if self._is_worth_trying(met) else 0
        while possible := (met + self._lowest) & waiting:
            shape = self._shapes[bit := possible & -possible]
            waiting &= -2 * bit  # only the shapes after it
            if spans := shape.match(chart):
                chart.add(shape.name, spans)
                met |= self._meets[shape.name]

    def could_match(self, concepts: Iterable[str]) -> bool:
        """Whether a group could match in some chart that has just these concepts."""
        return self._is_worth_trying(self._met(concepts))

    def _met(self, concepts: Iterable[str]) -> int:
        return reduce(or_, filter(None, map(self._meets.get, concepts)), 0)

    def _is_worth_trying(self, met: int) -> bool:
        """Whether a group could match if every part did whose concepts are there."""
        waiting = self._carries
        while (possible := (met + self._lowest) & waiting) and not possible & self._group_carries:
            waiting ^= (bit := possible & -possible)
            met |= self._meets[self._shapes[bit].name]
        return bool(possible)
