"""CPU per request and added time to the first word, beside a bare proxy and LiteLLM's."""

import asyncio
import random
from argparse import Namespace
from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import aiohttp
from servers import BARE, EARGUARD, LITELLM, Server, running
from tables import ms, print_table
from traffic import PACE_S, Caller, Model, http_client, mock_model
from workload import POLICY, REPLY_TOKENS, TURNS_A_CALL, Workload, workloads

from earguard import load_policy
from earguard.core.gate import Gate
from earguard.core.prompt_rules import RULES

PACES = {"burst": 0, f"every {PACE_S * 1000:.0f} ms": PACE_S}
# LiteLLM gets fewer, or they would queue for its core.
CALLS = {BARE: 32, EARGUARD: 32, LITELLM: 2}
# Long enough for earguard's audit and LiteLLM's logging, which come after the reply.
_AFTERWARDS_S = 0.25
_TURNS_TIMED = 13
_MOST_REFUSED = 0.1
_REPLIES_GATED = 500

# Seconds, by server.
Figures = dict[str, float]


@dataclass
class Bench:
    model: Model
    client: aiohttp.ClientSession
    servers: dict[str, Server]

    async def cpu_round(self, workload: Workload, pace_s: float, seed: int) -> Figures:
        return {name: await self.cpu_s(name, workload, pace_s, seed) for name in self.servers}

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

    async def added_s(self, workload: Workload, pace_s: float) -> list[Figures]:
        """One call through each server, turn about, less the same turn straight to the model."""
        chance = random.Random(0)
        direct = Caller(self.client, self.model.url, workload)
        callers = {name: Caller(self.client, server.url, workload) for name, server in self.servers.items()}
        added = []
        for turn in range(_TURNS_TIMED):
            words, reply = workload.utterance(chance, turn), chance.getrandbits(32)
            waits = []
            for caller in (direct, *callers.values()):
                self.model.use(workload, pace_s, reply)
                waits.append(await caller.say(words))
            await asyncio.sleep(_AFTERWARDS_S)
            added.append({name: wait - waits[0] for name, wait in zip(callers, waits[1:], strict=True)})
        return added


async def measure(options: Namespace) -> None:
    loads = workloads(options.data / "public")
    names = [BARE, EARGUARD] if options.no_litellm else [BARE, EARGUARD, LITELLM]
    cpu: dict[str, Figures] = {}
    added: dict[str, Figures] = {}
    async with mock_model(loads[0]) as model, AsyncExitStack() as stack:
        servers = {name: await stack.enter_async_context(running(name, model.url)) for name in names}
        bench = Bench(model, await stack.enter_async_context(http_client()), servers)
        for workload in loads:
            await bench.cpu_round(workload, 0, seed=-1)
            for pace, pace_s in PACES.items():
                label, seeds = f"{workload.name}, {pace}", range(options.rounds)
                cpu[label] = _medians([await bench.cpu_round(workload, pace_s, seed) for seed in seeds])
                added[label] = _medians(await bench.added_s(workload, pace_s))
    note = (
        f"{CALLS[EARGUARD]} calls at once ({CALLS[LITELLM]} for LiteLLM), each of {TURNS_A_CALL} turns, with "
        f"{REPLY_TOKENS}-token replies. Median of {options.rounds} rounds."
    )
    _print("CPU per request (and requests per core-second)", cpu, lambda s: f"{ms(s)} ({1 / s:,.0f})", note)
    _print("Added time to the first word", added, ms, f"One call. Median of {_TURNS_TIMED} turns.")
    shares = [[workload.name, f"{_share_held(workload):.1%}"] for workload in loads]
    print_table("Tokens of which the gate holds any part back", ["Replies", "Share"], shares)


def _medians(samples: list[Figures]) -> Figures:
    return {name: median(sample[name] for sample in samples) for name in samples[0]}


def _print(title: str, table: dict[str, Figures], shown: Callable[[float], str], note: str) -> None:
    names = list(next(iter(table.values())))
    pairs = list(pairwise(names))
    rows = (
        [label, *map(shown, row.values()), *(f"{row[slower] / row[faster]:.1f}" for faster, slower in pairs)]
        for label, row in table.items()
    )
    print_table(title, ["Reply", *names, *(f"{slower} ÷ {faster}" for faster, slower in pairs)], rows, note)


def _share_held(workload: Workload) -> float:
    policy, chance, held = load_policy(POLICY), random.Random(0), 0
    for _ in range(_REPLIES_GATED):
        gate = Gate(policy, language=workload.language, instructions=(RULES, workload.system_prompt))
        held += sum(not gate.feed(token).endswith(token) for token in workload.reply(chance))
    return held / (_REPLIES_GATED * REPLY_TOKENS)
