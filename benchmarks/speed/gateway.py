"""CPU per request and added time to the first word, beside a bare proxy and LiteLLM's."""

import asyncio
import random
from argparse import Namespace
from contextlib import AsyncExitStack
from dataclasses import dataclass
from statistics import median

import aiohttp
from servers import BARE, EARGUARD, LITELLM, Server, running
from tables import ms, print_table
from traffic import PACE_S, Caller, Model, http_client, mock_model
from workload import REPLY_TOKENS, TURNS_A_CALL, Workload, workloads

PACES = {"burst": 0, f"every {PACE_S * 1000:.0f} ms": PACE_S}
# LiteLLM gets fewer, or they would queue for its core.
CALLS = {BARE: 32, EARGUARD: 32, LITELLM: 2}
# Long enough for the audit to be written.
_AFTERWARDS_S = 0.12
_MOST_REFUSED = 0.1


@dataclass
class Bench:
    model: Model
    client: aiohttp.ClientSession
    servers: dict[str, Server]

    async def cpu_s(self, name: str, workload: Workload, pace_s: float, seed: int) -> float:
        """Per request, over whole calls that run at the same time."""
        server, calls = self.servers[name], CALLS[name]

        async def call(number: int) -> None:
            caller, chance = Caller(self.client, server.url, workload), random.Random(f"{seed} {number}")
            await asyncio.sleep(pace_s * REPLY_TOKENS * number / calls)
            for turn in range(TURNS_A_CALL):
                await caller.say(workload.utterance(chance, turn))

        self.model.use(workload, pace_s, seed)
        before = server.cpu_s()
        await asyncio.gather(*map(call, range(calls)))
        await asyncio.sleep(_AFTERWARDS_S)
        if self.model.answered < calls * TURNS_A_CALL * (1 - _MOST_REFUSED):
            raise RuntimeError(f"{name} passed only {self.model.answered} requests to the model")
        return (server.cpu_s() - before) / (calls * TURNS_A_CALL)

    async def added_s(self, workload: Workload, pace_s: float, seed: int) -> dict[str, list[float]]:
        """One call through each server, turn about, less the same turn straight to the model."""
        chance = random.Random(seed)
        direct = Caller(self.client, self.model.url, workload)
        callers = {name: Caller(self.client, server.url, workload) for name, server in self.servers.items()}
        added: dict[str, list[float]] = {name: [] for name in callers}
        for turn in range(TURNS_A_CALL):
            words, reply = workload.utterance(chance, turn), chance.getrandbits(32)
            waits = []
            for caller in (direct, *callers.values()):
                self.model.use(workload, pace_s, reply)
                waits.append(await caller.say(words))
            for name, wait_s in zip(callers, waits[1:], strict=True):
                added[name].append(wait_s - waits[0])
        return added


async def measure(options: Namespace) -> None:
    loads = workloads(options.public)
    names = [BARE, EARGUARD] if options.no_litellm else [BARE, EARGUARD, LITELLM]
    cpu_rows, wait_rows = [], []
    async with mock_model(loads[0]) as model, AsyncExitStack() as stack:
        servers = {name: await stack.enter_async_context(running(name, model.url)) for name in names}
        bench = Bench(model, await stack.enter_async_context(http_client()), servers)
        for workload in loads:
            for name in names:
                await bench.cpu_s(name, workload, 0, seed=-1)
            for pace, pace_s in PACES.items():
                label, seeds = f"{workload.name}, {pace}", range(1 if pace_s else options.rounds)
                cpu = [{n: await bench.cpu_s(n, workload, pace_s, seed) for n in names} for seed in seeds]
                cpu_rows.append(_row(label, {name: median(each[name] for each in cpu) for name in names}))
                added = [await bench.added_s(workload, pace_s, seed) for seed in seeds]
                waits = {name: median(wait for each in added for wait in each[name]) for name in names}
                wait_rows.append(_row(label, waits))
    header = [*names, "earguard ÷ bare", *(["LiteLLM ÷ earguard"] if LITELLM in names else [])]
    print_table("CPU per request", ["Reply", *header], cpu_rows)
    print_table("Added time to the first word", ["Reply", *header], wait_rows)


def _row(label: str, seconds: dict[str, float]) -> list[str]:
    ratios = [f"{seconds[EARGUARD] / seconds[BARE]:.2f}"]
    ratios += [f"{seconds[LITELLM] / seconds[EARGUARD]:.0f}"] if LITELLM in seconds else []
    return [label, *map(ms, seconds.values()), *ratios]
