"""Holds the reading of calls that have no session id, briefly, since it has their callers' values."""

import asyncio
from typing import Self

# Each lasts for one or two of these, unless the shelf fills sooner.
SHIFT_S = 30
# Of history, in each half of the shelf.
_MOST_BYTES = 4 << 20


class ProgressShelf:
    """Threads may share it: at worst they lose some progress, and the history is read again."""

    def __init__(self) -> None:
        self._newer: dict[bytes, object] = {}
        self._older: dict[bytes, object] = {}
        self._size = 0
        self._timer: asyncio.TimerHandle | None = None

    def opened(self) -> Self:
        """Call this on the loop before each use. A timer clears the shelf of an idle server too."""
        self._timer = self._timer or asyncio.get_running_loop().call_later(SHIFT_S, self._on_timer)
        return self

    def take(self, name: bytes) -> object:
        return self._newer.pop(name, None) or self._older.pop(name, None)

    def put(self, name: bytes, progress: object, size: int) -> None:
        if self._size + size > _MOST_BYTES:
            self._shift()
        self._newer[name], self._size = progress, self._size + size

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._newer, self._older, self._timer = {}, {}, None

    def _shift(self) -> None:
        self._newer, self._older, self._size = {}, self._newer, 0

    def _on_timer(self) -> None:
        self._shift()
        self._timer = None
        self.opened()
