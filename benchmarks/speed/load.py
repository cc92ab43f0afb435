"""Many calls at once on one core, each taking a turn every five seconds, for long enough to show a leak."""

import asyncio
import gc
import random
from argparse import Namespace
from itertools import count
from statistics import median, quantiles
from time import monotonic

from servers import BARE, EARGUARD, Server, running
from tables import ms, print_table
from traffic import PACE_S, Caller, Model, http_client, mock_model
from workload import TURNS_A_CALL, Workload, workloads

TURN_EVERY_S = 5
_PEER_S = 20
_SAMPLES = 6


class Soak:
    """Each line takes one call after another. The first calls are of every length, so they end apart."""

    def __init__(self, url: str, workload: Workload, seconds: float, *, hangs_up: bool = False) -> None:
        self.waits_s: list[float] = []
        self._url, self._workload, self._hangs_up = url, workload, hangs_up
        self.start, self._seconds = monotonic(), seconds

    async def run(self, lines: int) -> None:
        async with http_client() as self._client:
            await asyncio.gather(*(self._line(number, number / lines) for number in range(lines)))

    async def _line(self, number: int, phase: float) -> None:
        chance, caller = random.Random(number), Caller(self._client, self._url, self._workload)
        for beat in count():
            if (due_s := (beat + phase) * TURN_EVERY_S) > self._seconds:
                return
            await asyncio.sleep(self.start + due_s - monotonic())
            turn = (number + beat) % TURNS_A_CALL
            self.waits_s.append(await caller.say(self._workload.utterance(chance, turn)))
            if turn == TURNS_A_CALL - 1:
                if self._hangs_up:
                    await caller.hang_up()
                caller = Caller(self._client, self._url, self._workload)


async def measure(options: Namespace) -> None:
    workload, lines = workloads(options.data / "public")[0], options.calls
    # Or the callers' own pauses for collection would count against the server.
    gc.disable()
    async with mock_model(workload) as model:
        model.use(workload, PACE_S)
        direct = Soak(model.url, workload, 2 * TURN_EVERY_S)
        await direct.run(lines)
        direct_s = median(direct.waits_s)
        bare, _ = await _soak(BARE, model, workload, lines, _PEER_S, direct_s, hangs_up=False)
        ours, memory = await _soak(EARGUARD, model, workload, lines, options.soak_s, direct_s, hangs_up=True)
    gc.enable()
    print_table(
        f"{lines:,} concurrent calls, a turn every {TURN_EVERY_S} seconds",
        ["Server", "Turns", "Share of its core", "Added, median", "Added, p99", "Most resident"],
        [bare, ours],
        f"Added time is that to the first word, less the median with no proxy ({ms(direct_s)}; "
        f"its p99 was {ms(_p99(direct.waits_s))}).",
    )
    header = [f"{options.soak_s * sample / _SAMPLES:.0f} s" for sample in range(_SAMPLES + 1)]
    note = f"A call has {TURNS_A_CALL} turns and is then ended."
    print_table("earguard's resident memory over that run", header, [[f"{mb:.0f} MB" for mb in memory]], note)


async def _soak(
    name: str,
    model: Model,
    workload: Workload,
    lines: int,
    seconds: float,
    direct_s: float,
    *,
    hangs_up: bool,
) -> tuple[list[str], list[float]]:
    async with running(name, model.url) as server:
        soak, before_s = Soak(server.url, workload, seconds, hangs_up=hangs_up), server.cpu_s()
        _, memory = await asyncio.gather(soak.run(lines), watch_memory(server, seconds, _SAMPLES))
        share = (server.cpu_s() - before_s) / (monotonic() - soak.start)
    added = [ms(statistic(soak.waits_s) - direct_s) for statistic in (median, _p99)]
    return [name, f"{len(soak.waits_s):,}", f"{share:.0%}", *added, f"{max(memory):.0f} MB"], memory


async def watch_memory(server: Server, seconds: float, times: int) -> list[float]:
    samples = [server.resident_mb()]
    for _ in range(times):
        await asyncio.sleep(seconds / times)
        samples.append(server.resident_mb())
    return samples


def _p99(values: list[float]) -> float:
    return quantiles(values, n=100)[-1]
