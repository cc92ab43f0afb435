"""The guard's listeners for the two forms of a chat completion: a stream of chunks, and one body."""

import time
from collections.abc import Awaitable
from typing import Any

from aiohttp import web
from msgspec.json import encode

from earguard.core.envelope import ToolCall
from earguard.core.messages import written_call
from earguard.core.replies import Reason
from earguard.gateway.body import ChatBody
from earguard.gateway.platforms.dialect import Dialect
from earguard.guard import Result
from earguard.web.errors import ApiError

TURN_ID_HEADER = "X-Turn-Id"
IGNORED_HEADER = "X-Earguard-Ignored"
DEFAULT_MODEL = "earguard"

_STREAM_HEADERS = {
    "Content-Type": "text/event-stream; charset=utf-8",
    "Cache-Control": "no-cache",
    "X-Accel-Buffering": "no",  # Or nginx holds the words back.
}
# A client that reads slowly mustn't hold up its turn, or the wait would count against the model.
_NEVER_FULL_BYTES = 1 << 30
_DELTA_START, _DELTA_END = b',"choices":[{"index":0,"delta":{', b'},"finish_reason":null}]}\n\n'
_REASONS = frozenset(Reason)
_FINISH_REASONS: dict[str, str] = {Reason.TOKEN_LIMIT: "length", Reason.CONTENT_FILTER: "content_filter"}
_MUTED = ("interrupted", "superseded")
_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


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


class StreamedReply:
    """Each event is one write, and only its own text is encoded."""

    def __init__(self, http: web.Request, body: ChatBody, dialect: Dialect) -> None:
        self._stream, self._body, self._dialect = EventStream(http), body, dialect
        self._frame_start = b""
        self._role = b'"role":"assistant",'
        self._calls = 0

    async def begin(self, turn_id: str) -> None:
        head = encode(_head("chat.completion.chunk", turn_id, self._body))
        self._frame_start = b"data: " + head.removesuffix(b"}")
        await self._stream.open(_headers(turn_id, self._body))
        if self._dialect.relays_metainfo:
            # The empty `choices` keeps it a chunk that OpenAI's clients can read, like the usage chunk.
            frame = b'%b,"choices":[],"type":"meta.info","metainfo":%b}\n\n'
            await self._stream.write(frame % (self._frame_start, encode({"turn_id": turn_id})))

    def say(self, text: str) -> Awaitable[None]:
        return self._stream.write(self._frame(b'"content":', text))

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        # Pipecat reads only a chunk's first call, loses text beside it, and needs them numbered from 0.
        frames = b""
        for call in calls:
            frames += self._frame(b'"tool_calls":', [{"index": self._calls, **written_call(call)}])
            self._calls += 1
        await self._stream.write(frames)

    async def finish(self, result: Result) -> web.StreamResponse:
        frames = self._frame(b'"content":', "") if self._role else b""
        summary = b'"earguard":' + encode(summary_of(result))
        choice = {"index": 0, "delta": {}, "finish_reason": _finish_reason(result, bool(self._calls))}
        frames += b'%b,"choices":[%b],%b}\n\n' % (self._frame_start, encode(choice), summary)
        if self._body.wants_usage:
            usage = encode(result.usage or _NO_USAGE)
            frames += b'%b,"choices":[],"usage":%b,%b}\n\n' % (self._frame_start, usage, summary)
        return await self._stream.end(frames + b"data: [DONE]\n\n")

    def fail(self, error: ApiError) -> Awaitable[web.StreamResponse]:
        return self._stream.fail(error, b"data: %b\n\n" % error.body())

    def _frame(self, field: bytes, value: object) -> bytes:
        role, self._role = self._role, b""
        return b"".join((self._frame_start, _DELTA_START, role, field, encode(value), _DELTA_END))


class WholeReply:
    def __init__(self, body: ChatBody, dialect: Dialect) -> None:
        self._body, self._dialect = body, dialect
        self._speech: list[str] = []
        self._calls: list[ToolCall] = []

    async def begin(self, turn_id: str) -> None:
        pass

    async def say(self, text: str) -> None:
        self._speech.append(text)

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        self._calls += calls

    async def finish(self, result: Result) -> web.StreamResponse:
        # Words collected before the turn was cut off haven't left yet, and now must not.
        speech = "" if was_muted(result) else "".join(self._speech)
        message: dict[str, Any] = {"role": "assistant", "content": speech}
        if self._dialect.relays_metainfo:
            message["metainfo"] = {"turn_id": result.turn_id}
        if self._calls:
            message.update(content=speech or None, tool_calls=[written_call(call) for call in self._calls])
        choice = {"index": 0, "message": message, "finish_reason": _finish_reason(result, bool(self._calls))}
        completion = _head("chat.completion", result.turn_id, self._body)
        completion.update(choices=[choice], usage=result.usage or _NO_USAGE, earguard=summary_of(result))
        headers = _headers(result.turn_id, self._body)
        return web.Response(body=encode(completion), content_type="application/json", headers=headers)

    async def fail(self, error: ApiError) -> web.StreamResponse:
        return error.response()


def was_muted(result: Result) -> bool:
    return result.record is None or result.record.result in _MUTED


def _headers(turn_id: str, body: ChatBody) -> dict[str, str]:
    return {TURN_ID_HEADER: turn_id, **({IGNORED_HEADER: "response_format"} if body.wants_json else {})}


def _finish_reason(result: Result, has_calls: bool) -> str:
    if has_calls:
        return "tool_calls"
    return _FINISH_REASONS.get(result.record.result, "stop") if result.record else "stop"


def _head(kind: str, turn_id: str, body: ChatBody) -> dict[str, Any]:
    return {
        "id": f"chatcmpl-{turn_id}",
        "object": kind,
        "created": int(time.time()),
        "model": body.model or DEFAULT_MODEL,
        "turn_id": turn_id,
    }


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
