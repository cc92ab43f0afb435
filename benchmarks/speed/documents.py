"""A new, long document: its CPU beside another version's, and how long other calls' tokens wait meanwhile."""

import asyncio
import random
from argparse import Namespace
from contextlib import AsyncExitStack
from statistics import median, quantiles

import aiohttp
from servers import EARGUARD, Server, running
from tables import ms, print_table
from traffic import PACE_S, Caller, http_client, mock_model
from workload import Workload, workloads

_CHARACTERS = 100_000
_DOCUMENTS = 5
_OTHER_CALLS = 8


async def measure(options: Namespace) -> None:
    loads, chance, rows = workloads(options.data / "public"), random.Random(0), []
    sources = {"this version": None} | ({"the other": options.beside.absolute()} if options.beside else {})
    async with mock_model(loads[0]) as model, AsyncExitStack() as stack:
        client = await stack.enter_async_context(http_client())
        servers = {
            name: await stack.enter_async_context(running(EARGUARD, model.url, source=source))
            for name, source in sources.items()
        }
        for workload in loads:
            first, *documents = (workload.document(chance, _CHARACTERS) for _ in range(2 * _DOCUMENTS + 1))
            for name, server in servers.items():
                model.use(loads[0])
                await _cpu_s(client, server, workload, first)
                cpu_s = [await _cpu_s(client, server, workload, each) for each in documents[:_DOCUMENTS]]
                model.use(loads[0], PACE_S)
                late_s = await _late_s(client, server, loads[0], documents[_DOCUMENTS:])
                rows.append([workload.name, name, ms(median(cpu_s)), ms(quantiles(late_s, n=100)[-1])])
    note = f"{_OTHER_CALLS} other calls stream English. A wait is a gap between tokens, less their pace."
    header = ["Document", "earguard", "CPU for its turn", "Other calls' tokens wait, p99"]
    print_table(f"A new document of {_CHARACTERS:,} characters", header, rows, note)


async def _cpu_s(client: aiohttp.ClientSession, server: Server, workload: Workload, document: str) -> float:
    before = server.cpu_s()
    await Caller(client, server.url, workload).say("Hello.", document)
    return server.cpu_s() - before


async def _late_s(
    client: aiohttp.ClientSession, server: Server, workload: Workload, documents: list[str]
) -> list[float]:
    async def send() -> None:
        """Each follows as soon as the last is screened, which is when its reply's headers come."""
        for document in documents:
            turn = {"messages": [{"role": "user", "content": "Hello."}], "stream": True}
            body = {**turn, "earguard": {"documents": [{"text": document}]}}
            async with client.post(f"{server.url}/chat/completions", json=body):
                pass

    async def talk(caller: Caller) -> None:
        while not sending.done():
            await caller.say("When do you open?")

    callers = [Caller(client, server.url, workload) for _ in range(_OTHER_CALLS)]
    sending = asyncio.create_task(send())
    await asyncio.gather(sending, *map(talk, callers))
    return [gap_s - PACE_S for caller in callers for gap_s in caller.gaps_s]
