"""Telling a request from a quotation from an attack."""

from earguard.core.routing.assessment import assess, is_injection
from earguard.core.routing.clarification import clarified_task
from earguard.core.routing.danger import speaks_of_danger
from earguard.core.routing.data import DROPPED_MARK, drop_injections
from earguard.core.routing.route import QUOTING_MODES, UI_MODE, WATCHED, Route, route_task
from earguard.core.routing.verdict import Grade, Verdict

__all__ = [
    "DROPPED_MARK",
    "QUOTING_MODES",
    "UI_MODE",
    "WATCHED",
    "Grade",
    "Route",
    "Verdict",
    "assess",
    "clarified_task",
    "drop_injections",
    "is_injection",
    "route_task",
    "speaks_of_danger",
]
