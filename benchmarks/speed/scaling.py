"""Small inputs against ones ten times larger, through every entry point; and start-up."""

import asyncio
import random
import resource
import subprocess
from argparse import Namespace
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from entry_points import (
    Call,
    through_gateway,
    through_library,
    through_livekit,
    through_phone,
    through_pipecat,
    through_responses,
)
from servers import CLI, EARGUARD, running
from tables import ms, print_table
from traffic import Model, mock_model
from workload import POLICY, Workload, workloads

TURNS = (20, 200)
DOCUMENT_CHARS = (10_000, 100_000)
_TURNS_TIMED = 11
_REPEATS = 3
_TRANSCRIPT_TURNS = 2000

Entry = Callable[[Workload], AbstractAsyncContextManager[Call]]


async def measure(options: Namespace) -> None:
    loads = workloads(options.data / "public")
    histories, documents = [], []
    async with mock_model(loads[0]) as model:
        async with running(EARGUARD, model.url) as server:
            entries: dict[str, Entry] = {
                "library": through_library,
                "gateway": partial(through_gateway, server),
                "gateway, no session id": partial(through_gateway, server, is_named=False),
                "Responses": partial(through_responses, server),
                "Retell": partial(through_phone, server, is_retell=True),
                "Twilio": partial(through_phone, server, is_retell=False),
                "Pipecat": through_pipecat,
                "LiveKit": through_livekit,
            }
            for name, entry in entries.items():
                for workload in loads:
                    model.use(workload)
                    label = f"{name}, {workload.name}"
                    histories.append(_row(label, *await _late_turns(entry, workload)))
                    costs = [await _document_turn(entry, workload, size) for size in DOCUMENT_CHARS]
                    documents.append(_row(label, *costs))
        start_up = [row for workload in loads for row in await _start_up(model, workload)]
    print_table(
        "CPU for one turn of a long call",
        ["Through", *(f"turn {turn}" for turn in TURNS), "Ratio"],
        histories,
        "The Pipecat and LiveKit rows include the framework's own work.",
    )
    header = ["Through", *(f"{size:,} characters" for size in DOCUMENT_CHARS), "Ratio"]
    print_table("CPU for a turn with a new document", header, documents)
    sizes = options.file_mb / 10, options.file_mb
    masking = [await asyncio.to_thread(_masking, workload, sizes) for workload in loads]
    header = ["Transcript", *(f"{size:g} MB" for size in sizes), "Ratio", "MB a second"]
    print_table("CPU for `earguard mask`, with its start-up", header, masking)
    print_table("CPU to start", ["What", "CPU"], [*await asyncio.to_thread(_commands), *start_up])


def _row(label: str, small_s: float, large_s: float) -> list[str]:
    return [label, ms(small_s), ms(large_s), f"{large_s / small_s:.1f}"]


async def _turn_s(call: Call, words: str, document: str = "") -> float:
    before = call.cpu_s()
    await call.say(words, document)
    return call.cpu_s() - before


async def _late_turns(entry: Entry, workload: Workload) -> list[float]:
    chance = random.Random(0)
    async with entry(workload) as call:
        costs = [await _turn_s(call, workload.utterance(chance, turn)) for turn in range(max(TURNS))]
    return [median(costs[turn - _TURNS_TIMED : turn]) for turn in TURNS]


async def _document_turn(entry: Entry, workload: Workload, characters: int) -> float:
    # Unseeded, since a server remembers its verdict on a document.
    chance = random.Random()
    turns = [(workload.utterance(chance, 0), workload.document(chance, characters)) for _ in range(_REPEATS)]
    async with entry(workload) as call:
        return median([await _turn_s(call, words, document) for words, document in turns])


async def _start_up(model: Model, workload: Workload) -> list[list[str]]:
    model.use(workload)
    async with running(EARGUARD, model.url) as server, through_gateway(server, workload) as call:
        listening_s = server.cpu_s()
        first_s = await _turn_s(call, workload.utterance(random.Random(0), 0))
    return [
        ["`earguard serve`, until its port opens", ms(listening_s)],
        [f"then its first turn, in {workload.name}", ms(first_s)],
    ]


def _masking(workload: Workload, sizes_mb: tuple[float, float]) -> list[str]:
    block = workload.transcript(random.Random(0), _TRANSCRIPT_TURNS).encode()
    costs = []
    with TemporaryDirectory() as folder:
        path = Path(folder) / "calls.txt"
        for size_mb in sizes_mb:
            blocks, rest = divmod(int(size_mb * 1e6), len(block))
            with path.open("wb") as file:
                file.writelines([*[block] * blocks, block[:rest].rpartition(b"\n")[0]])
            costs.append(_command_s("mask", str(path)))
    return [*_row(workload.name, *costs), f"{sizes_mb[1] / costs[1]:.1f}"]


def _commands() -> list[list[str]]:
    commands = {"--help": (), "mask": (), "explain": ("When are you open?",), "policy check": (str(POLICY),)}
    return [
        [f"`earguard {name}`", ms(min(_command_s(*name.split(), *arguments) for _ in range(_REPEATS)))]
        for name, arguments in commands.items()
    ]


def _command_s(*arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([*CLI, *arguments], input=b"Hello\n", stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
