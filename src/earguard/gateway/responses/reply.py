"""The guard's listener for a response, streamed or whole."""

import time
from itertools import count
from typing import Any

from aiohttp import web
from msgspec.json import encode

from earguard.core.envelope import ToolCall
from earguard.core.messages import Message, assistant_message
from earguard.gateway.replies import DEFAULT_MODEL, TURN_ID_HEADER, EventStream, summary_of, was_muted
from earguard.gateway.responses.body import ResponsesBody
from earguard.gateway.responses.chain import Link
from earguard.guard import Result
from earguard.web.errors import ApiError

Json = dict[str, Any]


class ResponseReply:
    """Its output is one message, if there are words, and then the calls."""

    def __init__(self, http: web.Request, body: ResponsesBody, link: Link) -> None:
        self._body, self._link = body, link
        self._stream = EventStream(http) if body.stream else None
        self._turn_id, self._created_at = "", int(time.time())
        self._speech = ""
        self._calls: tuple[ToolCall, ...] = ()
        self._numbers = count()
        self._in_text = {"item_id": f"msg_{link.stem}", "output_index": 0, "content_index": 0}
        self._has_message = False

    @property
    def message(self) -> Message:
        return assistant_message(self._speech, self._calls)

    async def begin(self, turn_id: str) -> None:
        self._turn_id = turn_id
        if self._stream:
            await self._stream.open(self._headers())
            response = self._response("in_progress")
            events = self._event("created", response=response) + self._event("in_progress", response=response)
            await self._stream.write(events)

    async def say(self, text: str) -> None:
        self._speech += text
        if self._stream:
            events = self._open_message()
            events += self._event("output_text.delta", **self._in_text, delta=text, logprobs=())
            await self._stream.write(events)

    async def call(self, calls: tuple[ToolCall, ...]) -> None:
        self._calls += calls

    async def finish(self, result: Result) -> web.StreamResponse:
        if was_muted(result) and not self._stream:
            self._speech = ""  # These words haven't left yet, and now must not.
        # Before the client can learn that the response is over, and ask for the next.
        await self._link.keep(self.message)
        output = [self._message("completed", [self._part()])] if self._speech or not self._calls else []
        for call in self._calls:
            ids = {"id": f"fc_{self._link.stem}_{len(output)}", "call_id": call.id, "status": "completed"}
            output.append({"type": "function_call", **ids, "name": call.name, "arguments": call.arguments})
        # Never "incomplete": clients raise on that, and a reply that was cut short ends in words to speak.
        response = self._response(
            "completed", output=output, usage=_usage(result), earguard=summary_of(result)
        )
        if not self._stream:
            return web.Response(
                body=encode(response), content_type="application/json", headers=self._headers()
            )
        events = b"".join(self._closing(index, item) for index, item in enumerate(output))
        return await self._stream.end(events + self._event("completed", response=response))

    async def fail(self, error: ApiError) -> web.StreamResponse:
        if not self._stream:
            return error.response()
        response = self._response("failed", error={"code": "server_error", "message": str(error)})
        return await self._stream.fail(error, self._event("failed", response=response))

    def _open_message(self) -> bytes:
        if self._has_message:
            return b""
        self._has_message = True
        added = self._event("output_item.added", output_index=0, item=self._message("in_progress", []))
        return added + self._event("content_part.added", **self._in_text, part={**self._part(), "text": ""})

    def _closing(self, index: int, item: Json) -> bytes:
        if item["type"] == "message":
            events = self._open_message()
            events += self._event("output_text.done", **self._in_text, text=self._speech, logprobs=())
            events += self._event("content_part.done", **self._in_text, part=self._part())
        else:
            place, arguments = {"item_id": item["id"], "output_index": index}, item["arguments"]
            begun = {**item, "arguments": "", "status": "in_progress"}
            events = self._event("output_item.added", output_index=index, item=begun)
            events += self._event("function_call_arguments.delta", **place, delta=arguments)
            events += self._event(
                "function_call_arguments.done", **place, name=item["name"], arguments=arguments
            )
        return events + self._event("output_item.done", output_index=index, item=item)

    def _event(self, name: str, /, **fields: object) -> bytes:
        kind = f"response.{name}"
        data = encode({"type": kind, "sequence_number": next(self._numbers), **fields})
        return b"event: %b\ndata: %b\n\n" % (kind.encode(), data)

    def _message(self, status: str, content: list[Json]) -> Json:
        item = {"type": "message", "id": self._in_text["item_id"], "role": "assistant"}
        return {**item, "status": status, "content": content}

    def _part(self) -> Json:
        return {"type": "output_text", "text": self._speech, "annotations": []}

    def _response(self, status: str, **fields: object) -> Json:
        """The instructions and tools aren't echoed: they haven't passed the gate, and may hold a canary."""
        body = self._body
        return {
            "id": f"resp_{self._link.stem}",
            "object": "response",
            "created_at": self._created_at,
            "status": status,
            "model": body.model or DEFAULT_MODEL,
            "previous_response_id": body.previous_response_id,
            "parallel_tool_calls": body.parallel_tool_calls is not False,
            "tool_choice": body.tool_choice if isinstance(body.tool_choice, str) else "auto",
            "tools": [],
            "output": [],
            "error": None,
            "turn_id": self._turn_id,
            "session_id": self._link.session_id,
            **fields,
        }

    def _headers(self) -> dict[str, str]:
        return {TURN_ID_HEADER: self._turn_id}


def _usage(result: Result) -> Json:
    usage: Json = result.usage or {}
    read, written = usage.get("prompt_tokens_details"), usage.get("completion_tokens_details")
    return {
        "input_tokens": _count(usage, "prompt_tokens"),
        "input_tokens_details": {"cached_tokens": _count(read, "cached_tokens"), "cache_write_tokens": 0},
        "output_tokens": _count(usage, "completion_tokens"),
        "output_tokens_details": {"reasoning_tokens": _count(written, "reasoning_tokens")},
        "total_tokens": _count(usage, "total_tokens"),
    }


def _count(counts: object, name: str) -> object:
    return (isinstance(counts, dict) and counts.get(name)) or 0
