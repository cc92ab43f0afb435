"""Finding an unmistakable request to read or rewrite, and the text that it supplies."""

from earguard.core.envelope import Task
from earguard.core.private import Private
from earguard.core.routing.grammar import Chart
from earguard.core.routing.request_shapes import REQUESTS
from earguard.core.routing.splitter import Split, best_split

_EDGES = " \t\r\n,:;，：；、-—"
_QUOTES = {'"': '"', "'": "'", "“": "”", "‘": "’", "「": "」", "『": "』"}
# The splitter's log-odds of a request. Below this the turn is dialogue, which a model handles well.
_UNMISTAKABLE = 3.0
_UNMISTAKABLE_WITH_SHAPE = 2.0
_POINTERS = ("TEXT_POINTER", "READ_CUE", "THIS")


class Quotation(Private, frozen=True):
    task: Task
    text: str
    words: range  # its positions in the chart


def find_quotation(chart: Chart) -> Quotation | None:
    """The chart must have been judged, so that the name of something hidden isn't taken for a text."""
    split = best_split(chart)
    if split is None or _is_about_the_answer(chart, split):
        return None
    has_shape = any(end <= split.start or split.end <= start for start, end in chart.spans(*REQUESTS))
    if split.score < (_UNMISTAKABLE_WITH_SHAPE if has_shape else _UNMISTAKABLE):
        return None
    return Quotation(split.task, _between(chart, split.start, split.end), range(split.start, split.end))


def _is_about_the_answer(chart: Chart, split: Split) -> bool:
    """In "put it another way, I didn't follow" nothing is supplied, unless the request points at one."""
    is_pointed = chart.is_at(":", split.start) or not chart.concepts.isdisjoint(_POINTERS)
    return "ABOUT_THE_ANSWER" in chart.concepts and not is_pointed


def _between(chart: Chart, start: int, end: int) -> str:
    """The caller's own characters between the words around the quotation."""
    offsets = chart.offsets()
    text = chart.text[offsets[start - 1][1] if start else 0 : offsets[end][0] if end < len(offsets) else None]
    text = text.lstrip(".?!。？！").strip(_EDGES)
    return text[1:-1] if len(text) > 2 and _QUOTES.get(text[0]) == text[-1] else text
