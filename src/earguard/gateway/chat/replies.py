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
from earguard.gateway.replies import DEFAULT_MODEL, TURN_ID_HEADER, EventStream, summary_of, was_muted
from earguard.guard import Result
from earguard.web.errors import ApiError

IGNORED_HEADER = "X-Earguard-Ignored"

_DELTA_START, _DELTA_END = b',"choices":[{"index":0,"delta":{', b'},"finish_reason":null}]}\n\n'
_FINISH_REASONS: dict[str, str] = {Reason.TOKEN_LIMIT: "length", Reason.CONTENT_FILTER: "content_filter"}
_NO_USAGE = {"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}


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
