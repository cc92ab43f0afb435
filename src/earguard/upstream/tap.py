"""Reading a response in the event loop's own callback: waking a task costs more than gating a token."""

import asyncio
from collections.abc import Callable
from contextvars import copy_context

import aiohttp


async def read_eagerly(response: aiohttp.ClientResponse, take: Callable[[bytes], bool]) -> None:
    """Pass each read to `take` until it returns False, or the body ends or fails. Then read on as usual."""
    connection = response.connection
    if connection and (transport := connection.transport) and (protocol := connection.protocol) is not None:
        tap = _Tap(transport, protocol, response.content, take)
        transport.set_protocol(tap)
        try:
            tap.pass_on()
            await tap.ended
        finally:
            tap.end()


class _Tap(asyncio.Protocol):
    """Stands in front of aiohttp's protocol, which still sees every event and does all the parsing."""

    def __init__(
        self,
        transport: asyncio.Transport,
        protocol: asyncio.Protocol,
        body: aiohttp.StreamReader,
        take: Callable[[bytes], bool],
    ) -> None:
        self.ended = asyncio.get_running_loop().create_future()
        self._transport: asyncio.Transport | None = transport
        self._protocol, self._body, self._take = protocol, body, take
        self._bytes_taken = 0
        # A callback has the context of whichever call opened the connection.
        self._context = copy_context()

    def data_received(self, data: bytes) -> None:
        self._protocol.data_received(data)
        self.pass_on()

    def pass_on(self) -> None:
        body, goes_on = self._body, not self.ended.done()
        try:
            # Reading can make aiohttp parse more, if it had paused.
            while goes_on and self._bytes_taken < body.total_bytes:
                received = body.read_nowait()
                self._bytes_taken += len(received)
                goes_on = bool(received) and self._context.run(self._take, received)
        except Exception as error:
            self.ended.set_exception(error)
            goes_on = False
        if not goes_on or body.is_eof():
            self.end()

    def end(self) -> None:
        """At once, since a connection whose body has ended is already back in the pool."""
        transport, self._transport = self._transport, None
        if transport and not transport.is_closing():
            transport.set_protocol(self._protocol)
        if not self.ended.done():
            self.ended.set_result(None)

    def eof_received(self) -> bool | None:
        return self._protocol.eof_received()

    def connection_lost(self, exc: Exception | None) -> None:
        self._transport = None
        self._protocol.connection_lost(exc)
        self.end()

    def pause_writing(self) -> None:
        self._protocol.pause_writing()

    def resume_writing(self) -> None:
        self._protocol.resume_writing()
