"""A scripted model as an OpenAI-compatible server on loopback, for a gateway's --upstream."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from aiohttp import web

from earguard.core.envelope import ToolCall
from earguard.core.messages import written_call
from earguard.core.turns.prompt import Prompt
from earguard.upstream import Upstream


@asynccontextmanager
async def serving_model(model: Upstream, port: int = 0) -> AsyncIterator[str]:
    """Yields the base URL. Of each request, the model is given only the messages."""

    async def complete(request: web.Request) -> web.Response:
        deltas: list[dict[str, object]] = []
        calls: list[ToolCall] = []
        async for delta in model.stream(Prompt((await request.json())["messages"])):
            deltas += [{"content": delta.text}] if delta.text else []
            calls += delta.calls
        return web.Response(body=_events(deltas, calls), content_type="text/event-stream")

    app = web.Application(client_max_size=64 << 20)
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", port).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()


def _events(deltas: list[dict[str, object]], calls: list[ToolCall]) -> bytes:
    for index, call in enumerate(calls):
        deltas.append({"tool_calls": [{"index": index, **written_call(call)}]})
    choices: list[dict[str, object]] = [
        {"index": 0, "delta": delta, "finish_reason": None} for delta in deltas
    ]
    choices.append({"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"})
    frames = [*(msgspec.json.encode({"choices": [choice]}) for choice in choices), b"[DONE]"]
    return b"".join(b"data: %b\n\n" % frame for frame in frames)
