"""Both ends of a call over HTTP: a mock model, and a caller who keeps the history."""

import asyncio
import random
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from time import perf_counter
from typing import Any

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import json
from servers import API_KEY
from workload import TOOLS, Workload

PACE_S = 0.015
CHUNK = (
    b'data: {"id":"chatcmpl-mock","object":"chat.completion.chunk","created":1,"model":"mock",'
    b'"choices":[{"index":0,"delta":%b,"finish_reason":%b}]}\n\n'
)


class Model:
    """Answers at once with 31 tokens, one write each, `pace_s` apart."""

    def __init__(self, workload: Workload) -> None:
        self.url = ""
        self.use(workload)

    def use(self, workload: Workload, pace_s: float = 0, seed: int = 0) -> None:
        self.answered = 0
        self._workload, self._pace_s, self._chance = workload, pace_s, random.Random(seed)

    async def complete(self, request: web.Request) -> web.StreamResponse:
        await request.read()
        self.answered += 1
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):  # The caller has hung up, or the gate has stopped the reply.
            await response.prepare(request)
            for token in self._workload.reply(self._chance):
                await response.write(CHUNK % (json.encode({"content": token}), b"null"))
                if self._pace_s:
                    await asyncio.sleep(self._pace_s)
            await response.write_eof(CHUNK % (b"{}", b'"stop"') + b"data: [DONE]\n\n")
        return response


@asynccontextmanager
async def mock_model(workload: Workload) -> AsyncIterator[Model]:
    model = Model(workload)
    async with serving(model.complete) as model.url:
        yield model


@asynccontextmanager
async def serving(complete: Handler) -> AsyncIterator[str]:
    app = web.Application(client_max_size=0)
    app.router.add_post("/v1/chat/completions", complete)
    runner = web.AppRunner(app, access_log=None, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0, backlog=2048).start()
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
    finally:
        await runner.cleanup()


def http_client() -> aiohttp.ClientSession:
    connector, headers = aiohttp.TCPConnector(limit=0), {"Authorization": f"Bearer {API_KEY}"}
    return aiohttp.ClientSession(connector=connector, headers=headers, raise_for_status=True)


class Caller:
    def __init__(
        self, client: aiohttp.ClientSession, url: str, workload: Workload, *, is_named: bool = True
    ) -> None:
        self.id = secrets.token_hex(10) if is_named else ""
        self.messages = [{"role": "system", "content": workload.system_prompt}]
        self._client, self._url = client, url

    async def say(self, words: str, document: str = "") -> float:
        """Take one turn, and return the seconds to the reply's first word."""
        self.messages.append({"role": "user", "content": words})
        body: dict[str, Any] = {"model": "mock", "stream": True, "messages": self.messages, "tools": TOOLS}
        if document:
            body["earguard"] = {"documents": [{"text": document}]}
        data, headers = json.encode(body), {"Content-Type": "application/json", "X-Session-Id": self.id}
        stream, first_word_s, sent = b"", 0.0, perf_counter()
        async with self._client.post(f"{self._url}/chat/completions", data=data, headers=headers) as response:
            async for received in response.content.iter_any():
                stream, waited_s = stream + received, perf_counter() - sent
                if not first_word_s and _speech(stream):
                    first_word_s = waited_s
        if not first_word_s or not stream.endswith(b"[DONE]\n\n"):
            raise RuntimeError(f"{self._url} gave no whole reply: {stream[-300:]!r}")
        self.messages.append({"role": "assistant", "content": _speech(stream)})
        return first_word_s

    async def hang_up(self) -> None:
        async with self._client.delete(f"{self._url}/sessions/{self.id}"):
            pass


def _speech(stream: bytes) -> str:
    events = (event.removeprefix(b"data: ") for event in stream.split(b"\n\n")[:-1])
    chunks = (json.decode(event) for event in events if event != b"[DONE]")
    return "".join(c["delta"].get("content") or "" for chunk in chunks for c in chunk.get("choices", ()))
