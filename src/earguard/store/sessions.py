"""Live sessions: the contract that a store meets, and the default store, in memory."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import Protocol

from earguard.core.effects import Cancel, Effect
from earguard.core.state import State

Change = Callable[[State], tuple[State, list[Effect]]]

MAX_SESSIONS = 50_000


class StoreError(Exception):
    """The session's state can't be read or saved, so its turn can't go on."""


class SessionsFull(StoreError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"{limit} sessions are live already, so a new one was turned away")


class SessionStore(Protocol):
    async def update(self, session_id: str, change: Change, expiry_s: float) -> list[Effect]:
        """Apply `change` atomically, save its state, tell every watcher its `Cancel`s, return its effects."""

    def watch(self, on_cancel: Callable[[str], None]) -> None: ...

    async def close(self) -> None: ...


class MemorySessions:
    def __init__(self, max_sessions: int = MAX_SESSIONS) -> None:
        self._max_sessions = max_sessions
        # Least recently used first, with the time at which each expires.
        self._sessions: OrderedDict[str, tuple[float, State]] = OrderedDict()
        self._watchers: list[Callable[[str], None]] = []
        self._sweep: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._sessions)

    async def update(self, session_id: str, change: Change, expiry_s: float) -> list[Effect]:
        now = time.monotonic()
        saved = self._sessions.get(session_id)
        state, effects = change(saved[1] if saved and saved[0] > now else State(session_id))
        self._sessions.pop(session_id, None)
        if state != State(session_id):
            if len(self._sessions) >= self._max_sessions:
                raise SessionsFull(self._max_sessions)
            self._sessions[session_id] = now + expiry_s, state
            self._sweep = self._sweep or asyncio.get_running_loop().call_later(expiry_s, self._forget_expired)
        for effect in effects:
            if isinstance(effect, Cancel):
                for on_cancel in self._watchers:
                    on_cancel(effect.ticket)
        return effects

    def watch(self, on_cancel: Callable[[str], None]) -> None:
        self._watchers.append(on_cancel)

    async def close(self) -> None:
        if self._sweep:
            self._sweep.cancel()
        self._sessions.clear()

    def _forget_expired(self) -> None:
        """On a timer, so that personal values don't outstay their session on an idle server."""
        self._sweep = None
        while self._sessions:
            left_s = next(iter(self._sessions.values()))[0] - time.monotonic()
            if left_s > 0:
                self._sweep = asyncio.get_running_loop().call_later(left_s, self._forget_expired)
                return
            self._sessions.popitem(last=False)
