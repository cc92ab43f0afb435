"""What the replies of every protocol share: a stream of events, and how a turn's result is reported."""

from collections.abc import Awaitable
from typing import Protocol

from aiohttp import web

from earguard.core.replies import Reason
from earguard.guard import Listener, Result
from earguard.web.errors import ApiError

TURN_ID_HEADER = "X-Turn-Id"
DEFAULT_MODEL = "earguard"
_STREAM_HEADERS = {
    "Content-Type": "text/event-stream; charset=utf-8",
    "Cache-Control": "no-cache",
    "X-Accel-Buffering": "no",  # Or nginx holds the words back.
}
# A client that reads slowly mustn't hold up its turn, or the wait would count against the model.
_NEVER_FULL_BYTES = 1 << 30
_REASONS = frozenset(Reason)
_MUTED = ("interrupted", "superseded")


class HttpReply(Listener, Protocol):
    def finish(self, result: Result) -> Awaitable[web.StreamResponse]: ...

    def fail(self, error: ApiError) -> Awaitable[web.StreamResponse]: ...


class EventStream:
    """A turn's server-sent events."""

    def __init__(self, http: web.Request) -> None:
        self._http = http
        self._response = web.StreamResponse(headers=_STREAM_HEADERS)
        self.write = self._response.write

    async def open(self, headers: dict[str, str]) -> None:
        self._response.headers.update(headers)
        await self._response.prepare(self._http)
        self._limit_buffer(_NEVER_FULL_BYTES)

    async def end(self, frames: bytes) -> web.StreamResponse:
        """The turn is over, so now a slow client is waited for, before it can ask for more."""
        self._limit_buffer(None)
        await self._response.write_eof(frames)
        return self._response

    async def fail(self, error: ApiError, frames: bytes) -> web.StreamResponse:
        return await self.end(frames) if self._response.prepared else error.response()

    def _limit_buffer(self, most_bytes: int | None) -> None:
        if (transport := self._http.transport) and not transport.is_closing():
            transport.set_write_buffer_limits(most_bytes)


def was_muted(result: Result) -> bool:
    return result.record is None or result.record.result in _MUTED


def summary_of(result: Result) -> dict[str, object]:
    record = result.record
    if record is None:
        stale = {"task": None, "action": None, "reason_code": Reason.STALE_TURN}
        return {"turn_id": result.turn_id, **stale, "alerts": result.alerts}
    return {
        "turn_id": result.turn_id,
        "task": record.task,
        "action": record.output_action,
        "reason_code": record.result if record.result in _REASONS else None,
        "alerts": result.alerts,
    }
