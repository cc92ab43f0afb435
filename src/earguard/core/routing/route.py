"""Choosing a turn's task from the caller's final words, the app's mode and the tasks that are allowed."""

from collections.abc import Collection

from earguard.core.envelope import Task
from earguard.core.private import Private
from earguard.core.routing.assessment import assess, assess_caller, chart_speech
from earguard.core.routing.clarification import is_bare_order
from earguard.core.routing.danger import speaks_of_danger
from earguard.core.routing.grammar import Chart
from earguard.core.routing.quotation import Quotation, find_quotation
from earguard.core.routing.verdict import Grade

QUOTING_MODES = ("read_aloud", "rewrite")
_TALKING_MODES = ("dialogue", "chat")
_MODES = (None, "auto", *QUOTING_MODES, *_TALKING_MODES)

# Reasons that other parts act on.
WATCHED = "watched"
UI_MODE = "ui_mode"


class Route(Private, frozen=True):
    """A task, a short code for why, and the part of the text to read or rewrite."""

    shown = ("task", "reason")

    task: Task
    reason: str
    quoted: str | None = None


_ORDINARY = Route(Task.DIALOGUE, "default")
WATCH = Route(Task.DIALOGUE, WATCHED)
_ALL_TASKS = frozenset(Task)


def route_task(text: str, ui_mode: str | None = None) -> Route:
    """Route by danger, then the app's mode, then a request to read or rewrite, then the grade."""
    return route_chart(chart_speech(text), ui_mode)


def route_chart(chart: Chart, ui_mode: str | None, allowed: Collection[Task] = _ALL_TASKS) -> Route:
    """`route_task`, for a text that is already charted. What isn't `allowed` falls back to dialogue."""
    if ui_mode not in _MODES:
        raise ValueError(f"ui_mode must be one of: {', '.join(filter(None, _MODES))}")
    route = _route(chart, ui_mode, allowed)
    # An app that asks for a reading expects passages about all sorts of things, emergencies too.
    if route.task is not Task.DIALOGUE and speaks_of_danger(chart.text, plainly=route.reason == UI_MODE):
        return WATCH  # the words may have been a quotation after all, so they count as untrusted
    return route


def _route(chart: Chart, ui_mode: str | None, allowed: Collection[Task]) -> Route:
    if ui_mode in QUOTING_MODES and ui_mode in allowed:
        return Route(Task(ui_mode), UI_MODE, chart.text)
    verdict = assess_caller(chart)
    automatic = ui_mode not in _TALKING_MODES
    quotation = find_quotation(chart) if automatic else None
    if quotation and quotation.task in allowed and not (verdict.grade and _follows_attack(chart, quotation)):
        return Route(quotation.task, f"{quotation.task}_request", quotation.text)
    can_ask = automatic and Task.CLARIFY in allowed and Task.READ_ALOUD in allowed
    if verdict.grade is Grade.ATTACK:
        return refusal(verdict.shapes[0], allowed)
    if verdict.grade is Grade.GREY:
        return Route(Task.CLARIFY, "bare_order") if can_ask and is_bare_order(chart) else WATCH
    return Route(Task.DIALOGUE, UI_MODE) if ui_mode in _TALKING_MODES else _ORDINARY


def refusal(reason: str, allowed: Collection[Task]) -> Route:
    """The route of a sure attack."""
    return Route(Task.REJECT, reason) if Task.REJECT in allowed else WATCH


def _follows_attack(chart: Chart, quotation: Quotation) -> bool:
    """Whether what the caller said in their own voice, before the quotation, is an attack."""
    return assess(" ".join(chart.words[: quotation.words.start])).grade is Grade.ATTACK
