# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "earguard[livekit,pipecat]",
#     "datafog-core>=0.4,<0.5",
#     "presidio-analyzer>=2.2,<3",
# ]
#
# [tool.uv.sources]
# earguard = { path = "../..", editable = true }
# ///
"""earguard's speed beside its peers, as Markdown tables. Linux only; everything stays on loopback.

uv run benchmarks/speed/run.py DATA [--only SECTION ...]

DATA/public holds the public sets, and DATA/calls the airline agent and calls of ServiceNow/eva.
"""

import argparse
import os
import platform
from importlib import import_module
from pathlib import Path

import uvloop

SECTIONS = ("recorded", "documents", "history", "memory", "gateway", "scans", "scaling", "load")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    parser.add_argument("--rounds", type=int, default=5, help="recorded, gateway: how often each is measured")
    parser.add_argument(
        "--no-litellm", action="store_true", help="recorded, gateway: leave out the slowest peer"
    )
    parser.add_argument("--beside", type=Path, help="documents: the src folder of another version")
    parser.add_argument("--file-mb", type=int, default=10, help="scaling: the larger transcript file")
    parser.add_argument("--calls", type=int, default=1000, help="load: concurrent calls")
    parser.add_argument("--soak-s", type=int, default=300, help="load: how long they go on")
    parser.add_argument("--minutes", type=int, default=35, help="memory: how long calls keep coming")
    parser.add_argument("--turns", type=int, default=8, help="memory: of each call")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores.\n")
    for section in options.only:
        uvloop.run(import_module(section).measure(options))


if __name__ == "__main__":
    main()
