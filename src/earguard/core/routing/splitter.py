"""A learned reader of requests to read or rewrite, for wordings that `quotation`'s patterns don't know.

It weighs every way of cutting an utterance into a request and a supplied text, against there being none.
Only the request's words and the edges of the text count, so what the text says can't sway it.
"""

from collections.abc import Iterator
from itertools import accumulate
from math import exp, log
from typing import NamedTuple

from earguard.core.envelope import Task
from earguard.core.routing import weights
from earguard.core.routing.grammar import Chart, Span
from earguard.core.routing.lexicon import CONCEPTS
from earguard.core.routing.weight_table import SCALE, WeightTable

CUES = ("SPEAKING", "EDITING")
CUTS = WeightTable(weights.CUTS)
TASKS = WeightTable(weights.TASKS)

# In words or Han characters.
_LONGEST_OPENING = 32
_LONGEST_CLOSING = 20
_LONG_TEXT = 8


class Split(NamedTuple):
    task: Task
    start: int
    end: int
    score: float  # log-odds that there is a request at all


class Cuts:
    """The features of each position of a chart: as part of a request, and as either edge of its text."""

    def __init__(self, chart: Chart) -> None:
        self.size = len(chart.words)
        self._chart = chart
        self._words = [*chart.words, "$", "$", "^", "^"]  # so that looking past either end finds a mark
        self._starting: dict[int, list[str]] = {}
        self._ending: dict[int, list[str]] = {}
        for concept in CONCEPTS.intersection(chart.concepts):
            for start, end in chart.spans(concept):
                self._starting.setdefault(start, []).append(concept)
                self._ending.setdefault(end, []).append(concept)
        self.starts = range(min(self.size, _LONGEST_OPENING))
        self.ends = range(max(1, self.size - _LONGEST_CLOSING), self.size + 1)

    def spans(self) -> Iterator[Span]:
        """Every possible text that leaves a cue outside it."""
        cues = [start for start, _ in self._chart.spans(*CUES)]
        first, last = min(cues, default=self.size), max(cues, default=-1)
        for start in self.starts:
            yield from ((start, end) for end in self.ends if start < end and (first < start or end <= last))

    def in_request(self, at: int) -> list[str]:
        word = self._words[at]
        return [word, f"{self._words[at - 1]} {word}", *self._starting.get(at, ())]

    def edge(self, side: str, at: int) -> list[str]:
        """`side` is "<" where the text starts and ">" where it ends."""
        if at in (0, self.size):
            return [side]
        earlier, before, after, later = (self._words[at + step] for step in (-2, -1, 0, 1))
        features = [
            f"{before}{side}",
            f"{earlier} {before}{side}",
            f"{side}{after}",
            f"{side}{after} {later}",
        ]
        features += [f"{concept}{side}" for concept in self._ending.get(at, ())]
        features += [f"{side}{concept}" for concept in self._starting.get(at, ())]
        return features + [f"{side}{side}{place}" for place in ("^", ":") if self._chart.is_at(place, at)]

    def outline(self, start: int, end: int) -> str:
        """Where the request stands, and how long the text is."""
        length = (end - start) // (1 if self._words[start].isascii() else 2)
        return f"{'<' * (start > 0)}#{min(length, _LONG_TEXT)}{'>' * (end < self.size)}"

    def request(self, start: int, end: int) -> set[str]:
        return {name for at in (*range(start), *range(end, self.size)) for name in self.in_request(at)}


def best_split(chart: Chart) -> Split | None:
    """The likeliest cut, however unlikely."""
    if chart.concepts.isdisjoint(CUES):
        return None
    cuts = Cuts(chart)
    before = [0, *accumulate(CUTS.total(cuts.in_request(at)) for at in cuts.starts)]
    after = [0, *accumulate(CUTS.total(cuts.in_request(at - 1)) for at in reversed(cuts.ends))]
    opening = {at: before[at] + CUTS.total(cuts.edge("<", at)) for at in cuts.starts}
    closing = {at: after[cuts.size - at] + CUTS.total(cuts.edge(">", at)) for at in cuts.ends}
    scores = {
        (start, end): opening[start] + closing[end] + CUTS.weights.get(cuts.outline(start, end), 0) / SCALE
        for start, end in cuts.spans()
    }
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    odds = scores[best] + log(sum(exp(score - scores[best]) for score in scores.values()))
    request = cuts.request(*best)
    # Reading out is the safer guess, since it calls no model.
    edits = not request.isdisjoint(("EDITING", "STYLE", "TO_SOUND")) and TASKS.total(request) > 0
    task = Task.REWRITE if edits else Task.READ_ALOUD
    return Split(task, *best, odds)
