"""`find_pii` and `route_task` beside Presidio and datafog-core, by the personal-data benchmark's method."""

import sys
from argparse import Namespace
from functools import partial
from importlib import import_module

import datafog_core
from tables import print_table
from workload import HERE

from earguard import find_pii, route_task


async def measure(options: Namespace) -> None:
    sys.path.insert(0, str(HERE.parent / "personal_data"))
    peers = import_module("run")
    analyze = partial(peers.presidio().analyze, language="en", entities=peers.PRESIDIO_KINDS)
    texts = list(peers.timed_texts(options.data / "public"))
    for scan in (find_pii, route_task):
        print_table(
            f"Median time of `{scan.__name__}`",
            ["Utterances", "earguard", "Presidio", "datafog-core", "Of datafog-core's", "Of Presidio's"],
            (peers.speed_row(label, rows, [scan, analyze, datafog_core.scan]) for label, rows in texts),
        )
