"""Doubt between answering and reading out: when to ask, and what the caller chose."""

from earguard.core.envelope import Task
from earguard.core.routing.shapes import Shapes
from earguard.core.routing.wording import Charted

_SHAPES = Shapes("CLARIFYING")
_CHOICES = {"CHOOSE_ANSWER": Task.DIALOGUE, "CHOOSE_READING": Task.READ_ALOUD}
_PADDING = ("CHOICE_PADDING", "LEAD_IN", "COURTESY", "ALOUD", "DECLINE", "TEXT_POINTER")


def is_bare_order(said: Charted) -> bool:
    """Whether the words are an order to the agent and nothing more, so that they could be a line to read."""
    _SHAPES.apply(chart := said.fullest)
    return chart.has("bare_order") and chart.is_all("bare_order", "LEAD_IN", "COURTESY")


def undoes_reading(said: Charted) -> bool:
    """Whether the caller says that their last words were to be answered, not read out or reworded."""
    return said.fullest.has("NOT_A_TEXT")


def clarified_task(answer: Charted) -> Task | None:
    """The task chosen, or None if the caller said anything else: "read my messages" is a new request."""
    if not (chart := answer.fullest).is_all(*_CHOICES, *_PADDING):
        return None
    _SHAPES.apply(chart)
    unbroken = [(start, end) for start, end in chart.spans("declined") if not chart.is_at(",", start + 1)]
    declined = {place for span in unbroken for place in range(*span)}
    chosen = [task for name, task in _CHOICES.items() if chart.found(name).keys() - declined]
    return chosen[0] if len(chosen) == 1 else None
