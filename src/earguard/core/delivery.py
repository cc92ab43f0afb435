"""Events about what has left earguard, and what hasn't."""

from typing import Literal

from msgspec import Struct

from earguard.core.envelope import ToolCall
from earguard.core.events import Event
from earguard.core.private import Private
from earguard.core.record import TurnRecord

Hindrance = Literal["interrupted", "policy_changed", "store_error"]


class Shown(Struct, frozen=True):
    """The reply was displayed whole, in place of being played. Its question has still to be read."""

    turn_id: str


class Audited(Struct, frozen=True):
    """The wait for the audit is over."""

    ticket: str
    is_stored: bool


class Withheld(Private, frozen=True):
    """A step was saved, or may have been, but its words and these calls never left."""

    ticket: str
    why: Hindrance
    calls: tuple[ToolCall, ...] = ()
    # The turn as it was when the calls were released. The session may have moved on since.
    record: TurnRecord | None = None


AnyEvent = Event | Shown | Audited | Withheld
