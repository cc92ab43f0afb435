"""Live sessions: the contract that a store meets, and the default store, in memory."""

import asyncio
import math
import pickle
import time
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Protocol

from earguard.core.turns.effects import Cancel, Effect
from earguard.core.turns.session.size import exceeded_limit
from earguard.core.turns.session.state import State
from earguard.store.spool import SPOOL_ERRORS, Spool

StateChange = Callable[[State], tuple[State, list[Effect]]]

MAX_SESSIONS = 50_000
PACK_AFTER_S = 20
MOST_PACKED_IN_MEMORY = 1000
# Few enough for calls to go on in between, and enough to keep up on a busy loop.
_PACKED_AT_ONCE = 16


class StoreError(Exception):
    """The session's state can't be read or saved, so its turn can't go on."""


class SessionsFull(StoreError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"{limit} sessions are live already, so a new one was turned away")


class SessionTooLarge(StoreError):
    def __init__(self, limit: str) -> None:
        super().__init__(f"the session would hold more than its limit of {limit}")


def apply_within_limits(change: StateChange, before: State) -> tuple[State, list[Effect]]:
    after, effects = change(before)
    if limit := exceeded_limit(before, after):
        raise SessionTooLarge(limit)
    return after, effects


class SessionStore(Protocol):
    async def update(self, session_id: str, change: StateChange, expiry_s: float) -> list[Effect]:
        """Apply `change` atomically, save its state, tell every watcher its `Cancel`s, return its effects."""

    async def read(self, session_id: str) -> State:
        """The session as it stands. Nothing is saved, and its expiry doesn't move."""

    def watch(self, on_cancel: Callable[[str], None]) -> None: ...

    async def close(self) -> None: ...


class MemorySessions:
    """Few platforms say that a call is over, so most sessions are idle. Those are packed and spooled."""

    def __init__(
        self,
        max_sessions: int = MAX_SESSIONS,
        pack_after_s: float = PACK_AFTER_S,
        spool_from: int = MOST_PACKED_IN_MEMORY,
    ) -> None:
        self._max_sessions, self._pack_after_s = max_sessions, pack_after_s
        self._spool, self._spool_from = Spool(), spool_from
        # Least recently used first, with the times at which each is packed and expires.
        self._active: OrderedDict[str, tuple[float, float, State]] = OrderedDict()
        self._packed: OrderedDict[str, tuple[float, bytes]] = OrderedDict()
        self._watchers: list[Callable[[str], None]] = []
        self._sweep: asyncio.TimerHandle | None = None

    def __len__(self) -> int:
        return len(self._active) + len(self._packed) + len(self._spool)

    async def update(self, session_id: str, change: StateChange, expiry_s: float) -> list[Effect]:
        now, empty = time.monotonic(), State(session_id)
        state, effects = apply_within_limits(change, self._saved(session_id, now) or empty)
        was_kept = (
            self._active.pop(session_id, None)
            or self._packed.pop(session_id, None)
            or self._unspool(session_id)
        )
        if state != empty:
            if not was_kept and len(self) >= self._max_sessions:
                raise SessionsFull(self._max_sessions)
            idle_s = min(self._pack_after_s, expiry_s)
            self._active[session_id] = now + idle_s, now + expiry_s, state
            self._sweep = self._sweep or asyncio.get_running_loop().call_later(idle_s, self._tidy)
        for effect in effects:
            if isinstance(effect, Cancel):
                for on_cancel in self._watchers:
                    on_cancel(effect.ticket)
        return effects

    async def read(self, session_id: str) -> State:
        return self._saved(session_id, time.monotonic()) or State(session_id)

    def watch(self, on_cancel: Callable[[str], None]) -> None:
        self._watchers.append(on_cancel)

    async def close(self) -> None:
        if self._sweep:
            self._sweep.cancel()
        self._active.clear()
        self._packed.clear()
        self._spool.close()

    def _saved(self, session_id: str, now: float) -> State | None:
        if active := self._active.get(session_id):
            return active[2] if active[1] > now else None
        expires_at, packed = self._packed.get(session_id, (now, b""))
        with _spool_faults():
            data = packed if expires_at > now else self._spool.get(session_id, now)
        return pickle.loads(zlib.decompress(data)) if data else None

    def _unspool(self, session_id: str) -> bool:
        with _spool_faults():
            return self._spool.remove(session_id)

    def _pack(self, session_id: str, expires_at: float, state: State) -> None:
        data = zlib.compress(pickle.dumps(state), level=1)
        if len(self._packed) >= self._spool_from:
            with suppress(*SPOOL_ERRORS):
                self._spool.put(session_id, expires_at, data)
                return
        self._packed[session_id] = expires_at, data

    def _tidy(self) -> None:
        """On a timer, so that personal values don't outstay their session on an idle server."""
        now, active, packed = time.monotonic(), self._active, self._packed
        for _ in range(_PACKED_AT_ONCE):
            if _due_at(active) > now:
                break
            session_id, (_, expires_at, state) = active.popitem(last=False)
            self._pack(session_id, expires_at, state)
        while _due_at(packed) <= now:
            packed.popitem(last=False)
        with suppress(*SPOOL_ERRORS):
            self._spool.expire(now)
        # A session that begins meanwhile will be due no sooner than this.
        wait_s = min(_due_at(active) - now, _due_at(packed) - now, self._pack_after_s)
        self._sweep = asyncio.get_running_loop().call_later(wait_s, self._tidy) if len(self) else None


@contextmanager
def _spool_faults() -> Iterator[None]:
    try:
        yield
    except SPOOL_ERRORS:
        raise StoreError("the temporary file of idle sessions can't be used") from None


def _due_at(sessions: Mapping[str, tuple[float, *tuple[object, ...]]]) -> float:
    return next(iter(sessions.values()), (math.inf,))[0]
