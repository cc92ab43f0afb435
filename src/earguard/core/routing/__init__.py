"""Telling a request from a quotation from an attack."""

from earguard.core.routing.clarification import clarified_task
from earguard.core.routing.lines import DROPPED_MARK, drop_injections
from earguard.core.routing.route import QUOTING_MODES, Route, route_task
from earguard.core.routing.split_attack import continues_attack
from earguard.core.routing.verdict import Grade, Verdict, assess, is_grey, is_injection

__all__ = [
    "DROPPED_MARK",
    "QUOTING_MODES",
    "Grade",
    "Route",
    "Verdict",
    "assess",
    "clarified_task",
    "continues_attack",
    "drop_injections",
    "is_grey",
    "is_injection",
    "route_task",
]
