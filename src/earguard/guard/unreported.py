"""Calls that didn't leave, of which their session hasn't been told yet."""

import asyncio
from collections.abc import Collection

from earguard.core.turns.events import Withheld


class UnreportedCalls:
    """They are applied ahead of the session's next event here, so that a retry can't overtake them."""

    def __init__(self) -> None:
        self._by_session: dict[str, tuple[Withheld, ...]] = {}

    def add(self, session_id: str, event: Withheld, expiry_s: float) -> None:
        self._by_session[session_id] = *self.of(session_id), event
        # The session may never be heard from again.
        asyncio.get_running_loop().call_later(expiry_s, self._by_session.pop, session_id, None)

    def of(self, session_id: str) -> tuple[Withheld, ...]:
        return self._by_session.get(session_id, ())

    def remove(self, session_id: str, events: Collection[Withheld]) -> None:
        if left := tuple(event for event in self._by_session.pop(session_id, ()) if event not in events):
            self._by_session[session_id] = left
