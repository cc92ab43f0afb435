"""A real OpenAI-compatible server on loopback whose replies the test writes."""

import asyncio
import itertools
import json
import re
from collections import deque
from dataclasses import dataclass

from aiohttp import web

from support.listening import listen

DEFAULT_REPLY = "Happy to help."
USAGE = {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}

STALL = object()  # Sends nothing more, and keeps the connection open.
RESET = object()  # Drops the connection.
HANG_UP = object()  # As a whole script, closes the connection before any answer.
END = object()  # Ends the response cleanly, with no finish reason and no [DONE].
GARBAGE = b"data: {not json\n\n"


@dataclass(frozen=True)
class Call:
    name: str
    arguments: str


def call(name, /, **arguments):
    return Call(name, json.dumps(arguments, ensure_ascii=False))


class ModelServer:
    """Answers each request with the next script given to `reply`, or else with `default`.

    A script is a list of steps, one step, an aiohttp response, or a function from the request body to any
    of those. A string on its own is sent word by word. The steps:

        str              one chunk of text
        call(...)        a tool call, in fragments
        dict             a raw delta, such as {"reasoning_content": "..."}
        bytes            written as they are, such as GARBAGE
        int or float     a pause, in seconds
        asyncio.Event    a pause until it is set
        STALL, RESET, END
    """

    base_path = "/v1"

    def __init__(self, default=DEFAULT_REPLY):
        self.default = default
        self.requests = []
        self.headers = []
        self.disconnects = 0
        self._scripts = deque()
        self._call_ids = itertools.count(1)

    def reply(self, *scripts):
        self._scripts.extend(scripts)

    async def wait_for_requests(self, count=1):
        await until(lambda: len(self.requests) >= count)

    async def wait_for_disconnects(self, count=1):
        """Wait until this many clients have hung up before the end of their replies."""
        await until(lambda: self.disconnects >= count)

    async def __aenter__(self):
        app = web.Application(client_max_size=64 << 20)
        app.router.add_post(f"{self.base_path}/chat/completions", self._complete)
        app.router.add_get(f"{self.base_path}/models", self._models)
        self._runner, origin = await listen(app, backlog=1024)
        self.url = f"{origin}{self.base_path}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    async def _models(self, _request):
        model = {"id": "scripted", "object": "model", "created": 0, "owned_by": "tests"}
        return web.json_response({"object": "list", "data": [model]})

    async def _complete(self, request):
        body = await request.json()
        self.requests.append(body)
        self.headers.append(request.headers.copy())
        script = self._scripts.popleft() if self._scripts else self.default
        if callable(script):
            script = script(body)
        if script is HANG_UP:
            request.transport.close()
            return web.Response()
        if isinstance(script, web.StreamResponse):
            return script
        if isinstance(script, str):
            script = re.findall(r"\s*[!-~]+|\s*\S|\s+", script)
        steps = script if isinstance(script, list) else [script]
        if not body.get("stream"):
            return web.json_response(self._completion(steps))
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        try:
            await response.prepare(request)
            await self._stream(request, response, steps, body)
        except ConnectionError:
            self.disconnects += 1
        except asyncio.CancelledError:
            self.disconnects += 1
            raise
        return response

    async def _stream(self, request, response, steps, body):
        calls = 0
        await response.write(chunk({"role": "assistant", "content": ""}))
        for step in steps:
            if step is END:
                return
            if step is RESET:
                request.transport.abort()
                return
            if step is STALL:
                await asyncio.Event().wait()
            elif isinstance(step, asyncio.Event):
                await step.wait()
            elif isinstance(step, int | float):
                await asyncio.sleep(step)
            elif isinstance(step, Call):
                await response.write(self._fragments(step, calls))
                calls += 1
            elif isinstance(step, bytes):
                await response.write(step)
            else:
                await response.write(chunk(step if isinstance(step, dict) else {"content": step}))
            await asyncio.sleep(0)  # Lets the client read each step by itself.
        ending = chunk({}, "tool_calls" if calls else "stop")
        if (body.get("stream_options") or {}).get("include_usage"):
            ending += frame({"object": "chat.completion.chunk", "choices": [], "usage": USAGE})
        await response.write_eof(ending + b"data: [DONE]\n\n")

    def _fragments(self, step, index):
        half = len(step.arguments) // 2
        parts = [
            {"id": f"call_{next(self._call_ids)}", "type": "function", "function": {"name": step.name}},
            {"function": {"arguments": step.arguments[:half]}},
            {"function": {"arguments": step.arguments[half:]}},
        ]
        return b"".join(chunk({"tool_calls": [{"index": index, **part}]}) for part in parts)

    def _completion(self, steps):
        message = {"role": "assistant", "content": "".join(step for step in steps if isinstance(step, str))}
        calls = [
            {"id": f"call_{next(self._call_ids)}", "type": "function", "function": vars(step)}
            for step in steps
            if isinstance(step, Call)
        ]
        if calls:
            message["tool_calls"] = calls
        choice = {"index": 0, "message": message, "finish_reason": "tool_calls" if calls else "stop"}
        return {**_HEAD, "object": "chat.completion", "choices": [choice], "usage": USAGE}


_HEAD = {"id": "chatcmpl-scripted", "created": 0, "model": "scripted"}


def is_note(message):
    """Whether the application wrote it: the system prompt, an app's event, or one of earguard's notes."""
    return message["role"] == "system" or (message["content"] or "").startswith("<application>")


def frame(data):
    return f"data: {json.dumps({**_HEAD, **data}, ensure_ascii=False)}\n\n".encode()


def chunk(delta, finish_reason=None):
    choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
    return frame({"object": "chat.completion.chunk", "choices": [choice]})


async def until(condition):
    """Wait for `condition()` to be true. The limit only keeps a broken test from hanging."""
    async with asyncio.timeout(20):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
