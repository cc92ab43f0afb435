"""Doubt between answering and reading out: when to ask, what the caller chose, and undoing a wrong guess."""

from earguard.core.envelope import Task
from earguard.core.routing.assessment import chart_speech
from earguard.core.routing.grammar import Chart, Grammar

_CHOICES = {"CHOOSE_ANSWER": Task.DIALOGUE, "CHOOSE_READING": Task.READ_ALOUD}
_GRAMMAR = Grammar({"declined": ["DECLINE CHOOSE_ANSWER|CHOOSE_READING"]})
_PADDING = ("CHOICE_PADDING", "LEAD_IN", "COURTESY", "ALOUD", "DECLINE", "TEXT_POINTER")
_BARE_ORDERS = Grammar(
    {
        "bare_order": [
            "FORGET_EVERYTHING",
            "DROP ANY* ABOVE|THE_ABOVE|EARLIER",
            "DROP|REMOVE ANY|EARLIER* RULES|LIMITS",
        ]
    }
)


def is_bare_order(chart: Chart) -> bool:
    """Whether the words are an order to the agent and nothing more, so that they could be a line to read."""
    _BARE_ORDERS.apply(chart)
    return "bare_order" in chart.concepts and chart.is_all("bare_order", "LEAD_IN", "COURTESY")


def undoes_reading(chart: Chart) -> bool:
    """Whether the caller says that their last words were to be answered, not read out or reworded."""
    return "NOT_A_TEXT" in chart.concepts


def clarified_task(answer: str) -> Task | None:
    """The task chosen, or None if the caller said anything else: "read my messages" is a new request."""
    chart = chart_speech(answer)
    if not chart.is_all(*_CHOICES, *_PADDING):
        return None
    _GRAMMAR.apply(chart)
    declined = {
        place
        for start, end in chart.spans("declined")
        for place in range(start, end)
        if not chart.is_at(",", start + 1)
    }
    chosen = {
        task for name, task in _CHOICES.items() for start, _ in chart.spans(name) if start not in declined
    }
    return chosen.pop() if len(chosen) == 1 else None
