"""Events on their way to one peer, in order. Queuing one never waits, so nothing can come between two."""

import asyncio
from collections import deque
from contextlib import suppress

import msgspec

from earguard.gateway.realtime.events import Json, new_id
from earguard.gateway.sockets import Peer

# With this much unsent, the sockets that would add to it aren't read.
_FULL_BYTES = 1 << 20


class Outbox:
    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.is_full = False
        self._frames: deque[bytes] = deque()
        self._size = 0
        self._filled, self._emptied = asyncio.Event(), asyncio.Event()

    def put(self, kind: str, /, **fields: object) -> str:
        """Returns the event's id."""
        event_id = new_id("event")
        self.put_whole({"type": kind, "event_id": event_id, **fields})
        return event_id

    def put_whole(self, event: Json) -> None:
        self._frames.append(frame := msgspec.json.encode(event))
        self._size += len(frame)
        self.is_full = self._size > _FULL_BYTES
        self._filled.set()

    async def send(self, event: Json) -> None:
        """Like `put_whole`, but spares a steady stream of audio the turn through `run`."""
        if not self._frames:
            with suppress(ConnectionError):  # `run` will find that out.
                return await self.peer.send(event)
        return self.put_whole(event)

    async def drained(self) -> None:
        self._emptied.clear()
        if self._frames:
            await self._emptied.wait()

    async def run(self) -> None:
        """Raises `ConnectionError` once the peer has gone or stopped reading."""
        while await self._filled.wait():
            while self._frames:
                await self.peer.send(self._frames[0])
                self._size -= len(self._frames.popleft())
            self.is_full = False
            self._filled.clear()
            self._emptied.set()
