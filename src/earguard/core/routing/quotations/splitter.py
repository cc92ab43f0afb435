"""A learned reader of requests to read or rewrite, which doesn't rely on punctuation.

It weighs every way of cutting an utterance into a request and a supplied text, against there being none.
"""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

from earguard.core.envelope import Task
from earguard.core.routing.scorer import total
from earguard.core.routing.shapes import Shapes
from earguard.core.routing.wording import Wording
from earguard.core.text.matching.chart import Span, tokens_per_word

REQUESTS = Shapes("REQUESTS")
_MARKS = {"^": "MARK_STOP", ",": "MARK_ANY", ":": "MARK_COLON"}
# In words or Han characters.
_LONGEST_OPENING, _LONGEST_CLOSING, _LONG_TEXT = 44, 20, 8
# What comes before these last words of an opening is only background: "I'm no good at letters, so…".
_LONGEST_REQUEST = 14
# The log-odds of a request. Below this the turn is dialogue, which a model handles well.
_UNMISTAKABLE, _UNMISTAKABLE_WITH_SHAPE = 3.0, 2.0
_EDGES = " \t\r\n,:;，：；、-—"
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "『": "』"}


class Quotation(NamedTuple):
    task: Task
    start: int
    end: int

    def text(self, chart: Wording) -> str:
        """The quotation as the caller gave it, with its capitals and inner punctuation."""
        offsets = [(0, 0), *chart.offsets(), (len(chart.text.raw), 0)]
        text = chart.text.raw[offsets[self.start][1] : offsets[self.end + 1][0]]
        text = text.lstrip(".?!。？！").strip(_EDGES)
        return text[1:-1] if len(text) > 2 and _QUOTES.get(text[0]) == text[-1] else text


def find_quotation(chart: Wording) -> Quotation | None:
    """The chart must have been judged, so that the name of something hidden isn't taken for a text."""
    if not (cues := cues_in(chart)) or not (scores := (cuts := Cuts(chart, cues)).scores()):
        return None
    start, end = max(scores, key=scores.__getitem__)
    has_shape = any(last <= start or end <= first for first, last in chart.spans(*REQUESTS.names))
    if scores[start, end] < (_UNMISTAKABLE_WITH_SHAPE if has_shape else _UNMISTAKABLE):
        return None
    # In "put it another way, I didn't follow" nothing is supplied, unless the request points at a text.
    is_pointed = chart.is_at(":", start) or chart.has("TEXT_POINTER", "READ_CUE", "THIS")
    if chart.has("ABOUT_THE_ANSWER") and not is_pointed:
        return None
    task = Task.REWRITE if total("tasks", cuts.request(start, end)) > 0 else Task.READ_ALOUD
    return Quotation(task, start, end)


def cues_in(chart: Wording) -> list[Span]:
    """Where a request could stand. The chart gains the shapes of requests."""
    REQUESTS.apply(chart)
    return chart.spans("SPEAKING", "EDITING", *REQUESTS.names)


def request_start(text_start: int) -> int:
    return max(text_start - _LONGEST_REQUEST, 0)


class Cuts:
    """The features of each position of a chart: as part of a request, and as either edge of its text."""

    def __init__(self, chart: Wording, cues: list[Span]) -> None:
        self.size, self._cues = len(chart.words), cues
        self._words = [*chart.words, "$", "$", "^", "^"]  # so that looking past either end finds a mark
        self._starting, self._ending = ([set[str]() for _ in range(self.size + 1)] for _ in range(2))
        for concept in chart.concepts:
            for start, end in chart.spans(concept):
                self._starting[start].add(concept)
                self._ending[end].add(concept)
        places, words = range(self.size + 1), self._words
        self._word = [[words[at], f"{words[at - 1]} {words[at]}", *self._starting[at]] for at in places]
        self._marks = [[name for place, name in _MARKS.items() if chart.is_at(place, at)] for at in places]
        self._clauses = [0, *accumulate("CLAUSE" in concepts for concepts in self._starting)]
        self.starts = range(min(self.size, _LONGEST_OPENING))
        self.ends = range(max(1, self.size - _LONGEST_CLOSING), self.size + 1)

    def spans(self) -> Iterator[Span]:
        """Every possible text that leaves a cue outside it."""
        last = max(start for start, _ in self._cues)
        for start in self.starts:
            opens = any(request_start(start) <= first and end <= start for first, end in self._cues)
            yield from ((start, end) for end in self.ends if start < end and (opens or end <= last))

    def scores(self) -> dict[Span, float]:
        """The log-odds of each, against there being no request."""
        weigh = partial(total, "cuts")
        asked = [0, *accumulate(weigh(self.in_request(at)) for at in range(self.size))]
        text = [0, *accumulate(weigh(self.in_text(at)) for at in range(self.size))]
        opening = {at: asked[at] - asked[request_start(at)] + weigh(self.edge("<", at)) for at in self.starts}
        closing = {at: asked[-1] - asked[at] + weigh(self.edge(">", at)) for at in self.ends}
        scores = {}
        for start, end in self.spans():
            inside = (text[end] - text[start]) / sqrt(end - start) + weigh([self.outline(start, end)])
            scores[start, end] = opening[start] + inside + closing[end]
        return scores

    def in_request(self, at: int) -> list[str]:
        """Every word costs something, so that a request is made of words that requests are known to have."""
        cost = "LATIN_WORD" if tokens_per_word(self._words[at]) == 1 else "OTHER_WORD"
        return [cost, *self._word[at], *(self._marks[at] if at else ())]

    def in_text(self, at: int) -> list[str]:
        """Some words only name a text ("the menu"), or are about the last answer ("I missed that")."""
        return [f"~{name}" for name in self._word[at]]

    def edge(self, side: str, at: int) -> list[str]:
        """`side` is "<" where the text starts and ">" where it ends."""
        earlier, before, after, later = (self._words[at + step] for step in (-2, -1, 0, 1))
        if at in (0, self.size):  # the edge of the utterance too
            side *= 3
        lasts = [before, f"{earlier} {before}", *self._ending[at]]
        firsts = [after, f"{after} {later}", *self._starting[at], *self._marks[at]]
        return [last + side for last in lasts] + [side + first for first in firsts]

    def outline(self, start: int, end: int) -> str:
        """Where the request stands, how long the text is, and whether it is more than a name."""
        length = (end - start) // tokens_per_word(self._words[start])
        is_clause = self._clauses[end] > self._clauses[start]
        opening = "<" * ((start > 0) + (request_start(start) > 0))
        return f"{opening}#{min(length, _LONG_TEXT)}{'.' * is_clause}{'>' * (end < self.size)}"

    def request(self, start: int, end: int) -> set[str]:
        places = (*range(request_start(start), start), *range(end, self.size))
        return {name for at in places for name in self.in_request(at)}
