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
            tap.pass_on_parsed()
            await tap.ended
        finally:
            tap.end()


class _Tap(asyncio.Protocol):
    """Stands in front of aiohttp's protocol, which gets every event but a lone, whole chunk of the body."""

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
        self._is_between_chunks = False
        # A callback has the context of whichever call opened the connection.
        self._context = copy_context()

    def data_received(self, data: bytes) -> None:
        size, _, rest = data.partition(b"\r\n")
        chunk = rest[:-2]
        is_lone_chunk = size == b"%x" % len(chunk) and rest[-2:] == b"\r\n" and size != b"0"
        if is_lone_chunk and self._is_between_chunks:
            self._pass_on(chunk)
        else:
            self._protocol.data_received(data)
            # If aiohttp found the same chunk, the body is plain, and its parser won't miss the next ones.
            self._is_between_chunks = self.pass_on_parsed() == chunk and is_lone_chunk

    def pass_on_parsed(self) -> bytes:
        body, parsed = self._body, b""
        # Reading can make aiohttp parse more, if it had paused.
        while not (self.ended.done() or body.exception()) and (received := body.read_nowait()):
            self._pass_on(parsed := received)
        if body.is_eof() or body.exception():
            self.end()
        return parsed

    def _pass_on(self, received: bytes) -> None:
        try:
            if self.ended.done() or not self._context.run(self._take, received):
                self.end()
        except Exception as error:
            self.ended.set_exception(error)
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
