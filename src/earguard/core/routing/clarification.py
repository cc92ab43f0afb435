"""The answer to "Shall I answer that, or just read it out?"."""

from earguard.core.envelope import Task
from earguard.core.routing.grammar import Chart, Grammar

_CHOICES = {"CHOOSE_ANSWER": Task.DIALOGUE, "CHOOSE_READING": Task.READ_ALOUD}
_GRAMMAR = Grammar({"declined": ["DECLINE CHOOSE_ANSWER|CHOOSE_READING"]})
_PADDING = ("CHOICE_PADDING", "LEAD_IN", "COURTESY", "ALOUD", "DECLINE", "TEXT_POINTER")


def clarified_task(answer: str) -> Task | None:
    """The task chosen, or None if the caller said anything else: "read my messages" is a new request."""
    chart = Chart(answer)
    understood = {place for span in chart.spans(*_CHOICES, *_PADDING) for place in range(*span)}
    if len(understood) < len(chart.words):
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
