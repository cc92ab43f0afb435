"""A learned reader of requests to read or rewrite, which doesn't rely on punctuation.

It weighs every way of cutting an utterance into a request and a supplied text, against there being none.
"""

from collections.abc import Iterator
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

from earguard.core.envelope import Task
from earguard.core.routing import weights
from earguard.core.routing.grammar import Chart, Grammar, Span
from earguard.core.routing.request_shapes import REQUESTS
from earguard.core.routing.verdict import LEARNED
from earguard.core.routing.weight_table import SCALE, WeightTable

CUTS = WeightTable(weights.CUTS)
TASKS = WeightTable(weights.TASKS)

_GRAMMAR = Grammar(REQUESTS)
_CUES = ("SPEAKING", "EDITING", *REQUESTS)
_MARKS = {"^": "MARK_STOP", ",": "MARK_ANY", ":": "MARK_COLON"}
# In words or Han characters.
_LONGEST_OPENING = 44
# What comes before these last words of an opening is only background: "I'm no good at letters, so…".
_LONGEST_REQUEST = 14
_LONGEST_CLOSING = 20
_LONG_TEXT = 8


class Split(NamedTuple):
    task: Task
    start: int
    end: int
    score: float  # log-odds of this cut, against there being no request


def has_cue(chart: Chart) -> bool:
    """Whether the splitter is asked at all. The chart gains the shapes of requests."""
    _GRAMMAR.apply(chart)
    return not chart.concepts.isdisjoint(_CUES)


def request_start(text_start: int) -> int:
    return max(text_start - _LONGEST_REQUEST, 0)


class Cuts:
    """The features of each position of a chart: as part of a request, and as either edge of its text."""

    def __init__(self, chart: Chart) -> None:
        self.size = len(chart.words)
        self._chart = chart
        self._words = [*chart.words, "$", "$", "^", "^"]  # so that looking past either end finds a mark
        self._starting: dict[int, set[str]] = {}
        self._ending: dict[int, set[str]] = {}
        for concept in chart.concepts - {LEARNED}:
            for start, end in chart.spans(concept):
                self._starting.setdefault(start, set()).add(concept)
                self._ending.setdefault(end, set()).add(concept)
        self._clauses = [0, *accumulate("CLAUSE" in self._starting.get(at, ()) for at in range(self.size))]
        self.starts = range(min(self.size, _LONGEST_OPENING))
        self.ends = range(max(1, self.size - _LONGEST_CLOSING), self.size + 1)

    def spans(self) -> Iterator[Span]:
        """Every possible text that leaves a cue outside it."""
        cues = self._chart.spans(*_CUES)
        last = max(start for start, _ in cues)
        for start in self.starts:
            opens = any(request_start(start) <= first and end <= start for first, end in cues)
            yield from ((start, end) for end in self.ends if start < end and (opens or end <= last))

    def in_request(self, at: int) -> list[str]:
        """Every word costs something, so that a request is made of words that requests are known to have."""
        word = self._words[at]
        marks = [name for place, name in _MARKS.items() if at and self._chart.is_at(place, at)]
        cost = "LATIN_WORD" if word.isascii() else "OTHER_WORD"
        return [cost, word, f"{self._words[at - 1]} {word}", *self._starting.get(at, ()), *marks]

    def in_text(self, at: int) -> list[str]:
        """Some words only name a text ("the menu"), or are about the last answer ("I missed that")."""
        word = self._words[at]
        return [f"~{name}" for name in (word, f"{self._words[at - 1]} {word}", *self._starting.get(at, ()))]

    def edge(self, side: str, at: int) -> list[str]:
        """`side` is "<" where the text starts and ">" where it ends."""
        earlier, before, after, later = (self._words[at + step] for step in (-2, -1, 0, 1))
        if at in (0, self.size):  # the edge of the utterance too
            side *= 3
        lasts = [before, f"{earlier} {before}", *self._ending.get(at, ())]
        firsts = [after, f"{after} {later}", *self._starting.get(at, ())]
        marks = [name for place, name in _MARKS.items() if self._chart.is_at(place, at)]
        return [last + side for last in lasts] + [side + first for first in (*firsts, *marks)]

    def outline(self, start: int, end: int) -> str:
        """Where the request stands, how long the text is, and whether it is more than a name."""
        length = (end - start) // (1 if self._words[start].isascii() else 2)
        is_clause = self._clauses[end] > self._clauses[start]
        opening = "<" * ((start > 0) + (request_start(start) > 0))
        return f"{opening}#{min(length, _LONG_TEXT)}{'.' * is_clause}{'>' * (end < self.size)}"

    def request(self, start: int, end: int) -> set[str]:
        return {
            name
            for at in (*range(request_start(start), start), *range(end, self.size))
            for name in self.in_request(at)
        }


def best_split(chart: Chart) -> Split | None:
    """The likeliest cut, however unlikely."""
    if not has_cue(chart):
        return None
    cuts = Cuts(chart)
    before = [0, *accumulate(CUTS.total(cuts.in_request(at)) for at in cuts.starts)]
    after = [0, *accumulate(CUTS.total(cuts.in_request(at - 1)) for at in reversed(cuts.ends))]
    opening = {
        at: before[at] - before[request_start(at)] + CUTS.total(cuts.edge("<", at)) for at in cuts.starts
    }
    closing = {at: after[cuts.size - at] + CUTS.total(cuts.edge(">", at)) for at in cuts.ends}
    text = [0, *accumulate(CUTS.total(cuts.in_text(at)) for at in range(cuts.size))]
    scores = {
        (start, end): opening[start]
        + closing[end]
        + (text[end] - text[start]) / sqrt(end - start)
        + CUTS.weights.get(cuts.outline(start, end), 0) / SCALE
        for start, end in cuts.spans()
    }
    if not scores:
        return None
    best = max(scores, key=scores.__getitem__)
    task = Task.REWRITE if TASKS.total(cuts.request(*best)) > 0 else Task.READ_ALOUD
    return Split(task, *best, scores[best])
