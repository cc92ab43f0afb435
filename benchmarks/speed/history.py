"""A late turn of a call with no session id, beside the same turn of a call with one."""

import random
from argparse import Namespace
from statistics import median

from servers import EARGUARD, running
from tables import ms, print_table
from traffic import Caller, http_client, mock_model
from workload import workloads

_TURNS = 200
_TURNS_TIMED = 11


async def measure(options: Namespace) -> None:
    loads, rows = workloads(options.data / "public"), []
    async with mock_model(loads[0]) as model, running(EARGUARD, model.url) as server, http_client() as client:
        for workload in loads:
            model.use(workload)
            callers = [Caller(client, server.url, workload, is_named=each) for each in (True, False)]
            chance, costs = random.Random(0), {caller: list[float]() for caller in callers}
            for turn in range(_TURNS):
                for caller in callers:
                    before = server.cpu_s()
                    await caller.say(workload.utterance(chance, turn))
                    costs[caller].append(server.cpu_s() - before)
            named_s, unnamed_s = (median(each[-_TURNS_TIMED:]) for each in costs.values())
            rows.append([workload.name, ms(named_s), ms(unnamed_s), f"{unnamed_s / named_s:.1f}"])
    print_table(f"CPU for turn {_TURNS}", ["Call", "With a session id", "With none", "Ratio"], rows)
