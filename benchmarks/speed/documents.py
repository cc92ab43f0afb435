"""A new, long document: its CPU beside another version's, and how long other calls' tokens wait meanwhile."""

import asyncio
import random
from argparse import Namespace
from contextlib import AsyncExitStack, suppress
from itertools import count
from statistics import median, quantiles
from time import perf_counter

import aiohttp
from aiohttp import web
from msgspec import json
from servers import EARGUARD, Server, running
from tables import ms, print_table
from traffic import CHUNK, PACE_S, http_client, serving
from workload import workloads

_CHARACTERS = 100_000
_DOCUMENTS = 5
_OTHER_CALLS = 8
# The gate has no cause to hold this back, except in a reply's first clause, which isn't timed.
_WORD, _UNTIMED = "warm ", 10
_ASKED = "Is there a table for two at 7?"


class _Line:
    """Both ends of the calls through one server, so that each token is timed from the model to the caller."""

    server: Server

    def __init__(self, client: aiohttp.ClientSession) -> None:
        self._client, self._seeds = client, count()
        self._sent: dict[int, list[tuple[float, float]]] = {}
        # By the clock, and by the server's CPU clock, which other programs disturb less.
        self.waits_s: list[tuple[float, float]] = []

    async def complete(self, request: web.Request) -> web.StreamResponse:
        body = json.decode(await request.read())
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        with suppress(ConnectionError):
            await response.prepare(request)
            for _ in range(body["max_tokens"]):
                self._sent[body["seed"]].append((perf_counter(), self.server.cpu_s()))
                await response.write(CHUNK % (json.encode({"content": _WORD}), b"null"))
                await asyncio.sleep(PACE_S)
            await response.write_eof(CHUNK % (b"{}", b'"stop"') + b"data: [DONE]\n\n")
        return response

    async def turn(self, tokens: int, document: str = "") -> float:
        """Returns the server's CPU meanwhile."""
        sent = self._sent[seed := next(self._seeds)] = []
        body = {"messages": [{"role": "user", "content": _ASKED}], "stream": True, "max_tokens": tokens}
        body |= {"seed": seed, "earguard": {"documents": [{"text": document}] if document else []}}
        heard, before = 0, self.server.cpu_s()
        async with self._client.post(f"{self.server.url}/chat/completions", json=body) as response:
            async for line in response.content:
                now, cpu_s = perf_counter(), self.server.cpu_s()
                first, heard = max(heard, _UNTIMED), heard + line.count(_WORD.strip().encode())
                self.waits_s += [(now - at, cpu_s - at_cpu_s) for at, at_cpu_s in sent[first:heard]]
        if heard != tokens:
            raise RuntimeError(f"{self.server.url} passed on {heard} tokens of {tokens}")
        return self.server.cpu_s() - before

    async def among_calls(self, documents: list[str]) -> None:
        async def send() -> None:
            for document in documents:
                await self.turn(1, document)

        async def talk(tokens: int) -> None:
            while not sending.done():
                await self.turn(tokens)

        self.waits_s, sending = [], asyncio.create_task(send())
        # Of different lengths, so that their turns begin apart.
        await asyncio.gather(sending, *(talk(30 + 3 * call) for call in range(_OTHER_CALLS)))


async def measure(options: Namespace) -> None:
    chance, rows, lines = random.Random(0), [], dict[str, _Line]()
    sources = {"this version": None} | ({"the other": options.beside.absolute()} if options.beside else {})
    async with AsyncExitStack() as stack:
        client = await stack.enter_async_context(http_client())
        for name, source in sources.items():
            line = lines[name] = _Line(client)
            model_url = await stack.enter_async_context(serving(line.complete))
            line.server = await stack.enter_async_context(running(EARGUARD, model_url, source=source))
        for workload in workloads(options.data / "public"):
            first, *documents = (workload.document(chance, _CHARACTERS) for _ in range(3 * _DOCUMENTS + 1))
            for name, line in lines.items():
                await line.turn(1, first)
                cpu_s = [await line.turn(1, document) for document in documents[:_DOCUMENTS]]
                await line.among_calls(documents[_DOCUMENTS:])
                waits = (ms(quantiles(each, n=100)[-1]) for each in zip(*line.waits_s, strict=True))
                rows.append([workload.name, name, ms(median(cpu_s)), *waits])
    note = f"{_OTHER_CALLS} other calls stream meanwhile. A token's wait runs from the model to the caller."
    header = ["Document", "earguard", "CPU for its turn", "Tokens' wait, p99", "By the server's CPU clock"]
    print_table(f"A new document of {_CHARACTERS:,} characters", header, rows, note)
