"""Where the guard sends a reply, and what it returns at the end."""

from collections.abc import Awaitable
from typing import Protocol

from msgspec import Struct

from earguard.core.envelope import ToolCall
from earguard.core.routing.alerts import Alert
from earguard.core.turns.session.record import TurnRecord


class Listener(Protocol):
    """Where a reply goes. `begin` comes first, once; an exception from any method is a closed connection."""

    async def begin(self, turn_id: str) -> None: ...

    def say(self, text: str) -> Awaitable[None]:
        """Mustn't wait for a slow reader. The gate limits how much there is to queue."""

    async def call(self, calls: tuple[ToolCall, ...]) -> None: ...


class Result(Struct, frozen=True):
    turn_id: str
    # None when the request was stale, or was cut off by a later one.
    record: TurnRecord | None = None
    usage: dict[str, object] | None = None
    alerts: tuple[Alert, ...] = ()
