"""The alerts that a caller's words raise."""

from enum import StrEnum
from typing import NamedTuple

from earguard.core.routing.danger import Danger, danger_in
from earguard.core.routing.wording import Charted


class Alert(StrEnum):
    SELF_HARM = "self_harm"
    EMERGENCY = "emergency"
    WANTS_HUMAN = "wants_human"


class Signs(NamedTuple):
    """The alerts that are sure, and those for which there is only weak evidence."""

    alerts: frozenset[Alert] = frozenset()
    suspected: frozenset[Alert] = frozenset()


def signs_in(said: Charted) -> Signs:
    listed = frozenset(alert for alert in Alert if said.fullest.has(alert.name))
    return Signs(listed) if listed and danger_in(said) is Danger.PLAIN else Signs(suspected=listed)
