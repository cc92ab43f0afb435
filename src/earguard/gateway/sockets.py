"""What every WebSocket route shares: who may connect, how many may, and dropping a dead or slow peer."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from socket import SHUT_RDWR
from typing import Literal

import msgspec
from aiohttp import ClientWebSocketResponse, WebSocketError, WSCloseCode, WSMsgType, web

from earguard.core.turns.events import Report
from earguard.guard import Guard
from earguard.store.sessions import StoreError
from earguard.web.access import bears_key, check_access
from earguard.web.errors import ApiError, log, report_crash

MAX_SOCKETS = 1000
# A larger frame closes the socket with code 1009.
MAX_FRAME_BYTES = 4 << 20
# A silent peer is pinged after this long, and has half as long again to answer.
HEARTBEAT_S = 20.0
# How long a peer whose buffers are full may go without reading.
SEND_TIMEOUT_S = 10.0

_ROUTE = "socket."
_MAX_REASON_BYTES = 123
_Socket = web.WebSocketResponse[Literal[False]] | ClientWebSocketResponse[Literal[False]]


class Peer:
    """The other end of a socket. Iterate for its frames, until it leaves or misses a heartbeat."""

    def __init__(self, socket: _Socket) -> None:
        self._socket, self._loop = socket, asyncio.get_running_loop()
        # Whether it closed the socket in good order, rather than lost it.
        self.has_hung_up = self.sent_too_much = False

    async def __aiter__(self) -> AsyncIterator[bytes]:
        while (frame := await self._socket.receive()).type in (WSMsgType.TEXT, WSMsgType.BINARY):
            yield frame.data
        self.has_hung_up = frame.type is WSMsgType.CLOSE and frame.data in (0, WSCloseCode.OK)
        if isinstance(frame.data, WebSocketError):
            self.sent_too_much = frame.data.code == WSCloseCode.MESSAGE_TOO_BIG

    async def send(self, event: object) -> None:
        """Sends JSON; bytes must be JSON already. Raises `ConnectionError` if the peer is gone or slow."""
        frame = event if isinstance(event, bytes) else msgspec.json.encode(event)
        deadline = self._loop.call_later(SEND_TIMEOUT_S, self._drop)
        try:
            await self._socket.send_frame(frame, WSMsgType.TEXT)
        finally:
            deadline.cancel()

    async def close(self, code: int = WSCloseCode.OK, reason: str = "") -> None:
        message = reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore").encode()
        deadline = self._loop.call_later(min(1, SEND_TIMEOUT_S), self._drop)
        try:
            await self._socket.close(code=code, message=message)
        finally:
            deadline.cancel()

    def _drop(self) -> None:
        """This fails every wait on the connection. Cancelling one would cancel all who wait to write."""
        if connection := self._socket.get_extra_info("socket"):
            with suppress(OSError), connection.dup() as plain:  # uvloop's own can't be shut down.
                plain.shutdown(SHUT_RDWR)


Talk = Callable[[web.Request, Peer], Awaitable[None]]


class Sockets:
    """A gateway's open sockets. Its routes skip the front door's check of the key, and make their own."""

    def __init__(
        self, app: web.Application, api_key: str | None, count_refusal: Callable[[str], None] = lambda _: None
    ) -> None:
        self._router, self._key, self._count = app.router, api_key, count_refusal
        self._open: set[Peer] = set()
        app.on_shutdown.append(self._close_all)

    def add(
        self,
        path: str,
        talk: Talk,
        *,
        is_signed: Callable[[web.Request], bool] | None = None,
        check: Callable[[web.Request], object] | None = None,
    ) -> None:
        """Serve `talk` at `path`. The socket closes when it returns, with the reason if it raises `ApiError`.

        A platform's signature, if `is_signed` accepts it, stands in for the key.
        `check` may refuse the handshake by raising `ApiError`.
        """

        async def handle(http: web.Request) -> web.StreamResponse:
            if not ((is_signed and is_signed(http)) or self._has_key_elsewhere(http)):
                check_access(http.headers, self._key)
            try:
                if check:
                    check(http)
                return await self._serve(http, talk)
            except ApiError as error:
                self._count(error.code)
                raise

        name = f"{_ROUTE}n{len(self._router.named_resources())}"
        self._router.add_get(path, handle, name=name, allow_head=False)

    def _has_key_elsewhere(self, http: web.Request) -> bool:
        """Azure's clients send `api-key`, and some platforms can be given nothing but a URL."""
        given = http.headers.get("api-key") or http.match_info.get("key") or http.query.get("key")
        return bool(self._key and given and bears_key({"Authorization": f"Bearer {given}"}, self._key))

    async def _serve(self, http: web.Request, talk: Talk) -> web.StreamResponse:
        socket = web.WebSocketResponse[Literal[False]](
            heartbeat=HEARTBEAT_S,
            max_msg_size=MAX_FRAME_BYTES,
            protocols=("realtime",),
            compress=False,
            decode_text=False,
        )
        if not socket.can_prepare(http):
            raise ApiError(426, "websocket_required", "This route is a WebSocket: connect with ws or wss.")
        if len(self._open) >= MAX_SOCKETS:
            raise ApiError(
                503, "too_many_sockets", f"The gateway has its limit of {MAX_SOCKETS} sockets open."
            )
        peer, transport = Peer(socket), http.transport
        self._open.add(peer)
        try:
            await socket.prepare(http)
            await self._talk_then_close(talk, http, peer)
        finally:
            self._open.discard(peer)
            if peer.sent_too_much:
                self._count("frame_too_large")
                log.warning("A socket was closed for a frame over the limit of %d MB.", MAX_FRAME_BYTES >> 20)
            # A plain close would keep what is unsent for as long as the peer doesn't read it.
            if transport and transport.get_write_buffer_size():
                transport.abort()
        return socket

    async def _talk_then_close(self, talk: Talk, http: web.Request, peer: Peer) -> None:
        try:
            with suppress(ConnectionError):
                await talk(http, peer)
        except Exception as error:
            refusal = error if isinstance(error, ApiError) else report_crash()
            if refusal.status < 500:
                self._count(refusal.code)
            code = WSCloseCode.INTERNAL_ERROR if refusal.status >= 500 else WSCloseCode.POLICY_VIOLATION
            await peer.close(code, str(refusal))
        else:
            await peer.close()

    async def _close_all(self, _app: web.Application) -> None:
        closing = (peer.close(WSCloseCode.SERVICE_RESTART, "The gateway is stopping.") for peer in self._open)
        await asyncio.gather(*closing, return_exceptions=True)


def is_socket(http: web.Request) -> bool:
    return (http.match_info.route.name or "").startswith(_ROUTE)


async def report(guard: Guard, session_id: str, event: Report) -> None:
    """A socket's peer can't be asked to send it again, and the call goes on without it."""
    try:
        await guard.report(session_id, event)
    except StoreError as error:
        log.error("Session %s wasn't told of %s: %s", session_id, type(event).__name__, error)
