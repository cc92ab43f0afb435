"""One call's life: its parts, the tasks that read and write its two sockets, and its end."""

import asyncio
import secrets
from collections.abc import Coroutine
from contextlib import suppress

import msgspec

from earguard.gateway.intake import Intake
from earguard.gateway.realtime.events import Json
from earguard.gateway.realtime.from_client import FromClient
from earguard.gateway.realtime.from_vendor import FromVendor
from earguard.gateway.realtime.outbox import Outbox
from earguard.gateway.realtime.settings import Settings
from earguard.gateway.realtime.turns import Turns
from earguard.gateway.sockets import Peer
from earguard.tasks import Tasks
from earguard.web.errors import ApiError


class Call:
    def __init__(self, intake: Intake, session_id: str, speaker_id: str, client: Peer, vendor: Peer) -> None:
        """With no `session_id`, the session is this socket's alone, and ends with it."""
        self._intake, self._is_own_session = intake, not session_id
        self._ids = session_id or secrets.token_hex(10), speaker_id
        self._to_client, self._to_vendor = Outbox(client), Outbox(vendor)
        self._tasks = Tasks()
        self._ended = asyncio.get_running_loop().create_future()

    async def run(self, created: Json, *, is_model_fixed: bool) -> None:
        """`created` is the vendor's first event."""
        guard, outboxes = self._intake.guard, (self._to_client, self._to_vendor)
        settings = Settings(created["session"], is_model_fixed=is_model_fixed)
        self._to_client.put("session.created", session=settings.confirmed(created["session"]))
        turns = Turns(guard, *self._ids, settings, *outboxes, self._start)
        self._start(self._to_client.run())
        self._start(self._write_vendor())
        self._start(self._read_client(FromClient(self._intake, settings, turns, *outboxes)))
        self._start(self._read_vendor(FromVendor(settings, turns, self._to_client)))
        try:
            await self._ended
        finally:
            await asyncio.shield(guard.in_background(self._hang_up(turns)))

    def _start(self, work: Coroutine[None, None, None]) -> asyncio.Task[None]:
        task = self._tasks.start(work)
        task.add_done_callback(self._reap)
        return task

    def _reap(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()) and not self._ended.done():
            self._ended.set_exception(error)

    async def _hang_up(self, turns: Turns) -> None:
        await self._tasks.cancel()
        if self._is_own_session:
            await turns.end_session()

    async def _read_client(self, events: FromClient) -> None:
        async for frame in self._to_client.peer:
            await events.read(frame)
            for outbox in (self._to_vendor, self._to_client):
                if outbox.is_full:
                    await outbox.drained()
        raise ConnectionResetError("the client has gone")

    async def _read_vendor(self, events: FromVendor) -> None:
        async for frame in self._to_vendor.peer:
            try:
                events.read(msgspec.json.decode(frame))
            except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
                raise ApiError(502, "upstream_error", "The model's server sent a malformed event.") from None
            if self._to_client.is_full:
                await self._to_client.drained()
        peer = self._to_vendor.peer
        await self._lose_vendor(
            "sent a frame over the limit" if peer.sent_too_much else "closed the connection"
        )

    async def _write_vendor(self) -> None:
        with suppress(ConnectionError):
            await self._to_vendor.run()
        await self._lose_vendor("closed the connection, or stopped reading")

    async def _lose_vendor(self, how: str) -> None:
        with suppress(TimeoutError):  # Its last event may say why.
            async with asyncio.timeout(1):
                await self._to_client.drained()
        raise ApiError(502, "upstream_error", f"The model's server {how}.")
