"""Resident memory while calls keep coming and none is ever ended, until the first have expired."""

import asyncio
import random
from argparse import Namespace
from time import monotonic

import aiohttp
from load import TURN_EVERY_S, watch_memory
from servers import EARGUARD, running
from tables import print_table
from traffic import Caller, http_client, mock_model
from workload import Workload, workloads

from earguard import Policy

_CALLS_A_SECOND = 25
_SAMPLES = 14
# If the machine can't keep up, new calls wait, and the rate that was reached is printed.
_MOST_WAITING = 50


async def measure(options: Namespace) -> None:
    loads, seconds = workloads(options.data / "public"), options.minutes * 60
    room = asyncio.Semaphore(_CALLS_A_SECOND * options.turns * TURN_EVERY_S + _MOST_WAITING)
    async with (
        mock_model(loads[0]) as model,
        running(EARGUARD, model.url) as server,
        http_client() as client,
        asyncio.TaskGroup() as tasks,
    ):
        watching, start = tasks.create_task(watch_memory(server, seconds, _SAMPLES)), monotonic()
        for number in range(seconds * _CALLS_A_SECOND):
            await asyncio.sleep(start + number / _CALLS_A_SECOND - monotonic())
            await room.acquire()
            call = tasks.create_task(_call(client, server.url, loads[number % 2], number, options.turns))
            call.add_done_callback(lambda _: room.release())
        rate = seconds * _CALLS_A_SECOND / (monotonic() - start)
    header = [f"{options.minutes * sample / _SAMPLES:.1f} min" for sample in range(_SAMPLES + 1)]
    title = f"Resident memory at {rate:.0f} new calls a second, never ended"
    note = f"A call has {options.turns} turns, and expires {Policy().session_expiry_s / 60:g} minutes later."
    print_table(title, header, [[f"{mb:.0f} MB" for mb in watching.result()]], note)


async def _call(client: aiohttp.ClientSession, url: str, workload: Workload, number: int, turns: int) -> None:
    chance, caller = random.Random(number), Caller(client, url, workload)
    for turn in range(turns):
        await caller.say(workload.utterance(chance, turn))
        await asyncio.sleep(TURN_EVERY_S)
