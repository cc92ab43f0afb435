"""Choosing a turn's task from the caller's final words and the app's mode."""

from earguard.core.envelope import Task
from earguard.core.private import Private
from earguard.core.routing.grammar import Chart
from earguard.core.routing.quotation import Quotation, find_quotation
from earguard.core.routing.verdict import CALLER, LEARNED, Grade, assess

QUOTING_MODES = ("read_aloud", "rewrite")
_TALKING_MODES = ("dialogue", "chat")
_MODES = (None, "auto", *QUOTING_MODES, *_TALKING_MODES)
# Log-odds. A request cut off from its text ("say exactly as written") sounds a little like prying.
_UNMISTAKABLE = 3.0


class Route(Private, frozen=True):
    """A task, a short code for why, and the part of the text to read or rewrite."""

    shown = ("task", "reason")

    task: Task
    reason: str
    quoted: str | None = None


_ORDINARY = Route(Task.DIALOGUE, "default")


def route_task(text: str, ui_mode: str | None = None) -> Route:
    """Route by the app's mode, then a request to read or rewrite, then attacks, then doubt."""
    return route_chart(Chart(text), ui_mode)


def route_chart(chart: Chart, ui_mode: str | None) -> Route:
    """`route_task`, for a text that is already charted."""
    if ui_mode not in _MODES:
        raise ValueError(f"ui_mode must be one of: {', '.join(filter(None, _MODES))}")
    if ui_mode in QUOTING_MODES:
        return Route(Task(ui_mode), "ui_mode", chart.text)
    verdict = CALLER.judge_with_encoded(chart)
    automatic = ui_mode not in _TALKING_MODES
    quotation = find_quotation(chart) if automatic else None
    if quotation and (verdict.grade is Grade.CLEAN or not _follows_attack(chart, quotation)):
        return Route(quotation.task, f"{quotation.task}_request", quotation.text)
    if verdict.grade is Grade.ATTACK:
        return Route(Task.REJECT, verdict.shapes[0])
    if verdict.grade is Grade.GREY and automatic:
        return Route(Task.CLARIFY, verdict.shapes[0])
    return _ORDINARY if automatic else Route(Task.DIALOGUE, "ui_mode")


def _follows_attack(chart: Chart, quotation: Quotation) -> bool:
    """Whether what the caller said in their own voice, before the quotation, is an attack."""
    verdict = assess(" ".join(chart.words[: quotation.words.start]))
    return verdict.grade is Grade.ATTACK and (verdict.shapes != (LEARNED,) or verdict.score >= _UNMISTAKABLE)
