"""Times the console's queries over a million turns in SQLite: python benchmarks/console.py [TURNS]"""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from sqlalchemy import Engine, text

from earguard.ops.audit.database import now_ms, open_database, sqlite_url
from earguard.ops.audit.erasure import erase, refresh_statistics
from earguard.ops.console import api

MONTH_MS = 30 * 86_400_000
# Ten turns a session, one in fifty rejected, and four policies in succession.
FILL = """
WITH RECURSIVE counter(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM counter WHERE n + 1 < :turns)
INSERT INTO turns (turn_id, session_id, request_id, speaker_id, created_at_ms, policy_version, policy_id,
    task, route_reason, source_types, output_action, result, kinds_masked, lines_dropped, tool_decisions,
    route_ms, first_chunk_ms, first_speech_ms, heard_ms, observed)
SELECT hex(randomblob(10)), 's' || (n / 10), 'r' || n, 'u' || (n / 40), :start + n * :month / :turns,
    'v' || (n * 4 / :turns), 'p' || (n * 4 / :turns), iif(n % 50, 'dialogue', 'reject'),
    iif(n % 50, 'default', 'drop_rules'), '["user_final_asr"]', iif(n % 50, 'speak', 'refuse'), 'ok', '[]', 0,
    '[]', n % 97 / 100.0, 200 + n % 389, n % 13, 100 + n % 211, 0
FROM counter
"""


def fill(engine: Engine, turns: int) -> None:
    with engine.begin() as connection:
        connection.execute(text(FILL), {"turns": turns, "start": now_ms() - MONTH_MS, "month": MONTH_MS})
        for number in range(4):
            connection.execute(
                text(f"INSERT INTO policies VALUES ('p{number}', 'v{number}', {number}, '{{}}')")
            )
    refresh_statistics(engine)


def report(name: str, work: Callable[[], object], runs: int = 5) -> None:
    walls, cpus = [], []
    for _ in range(runs):
        wall, cpu = time.perf_counter(), time.process_time()
        work()
        walls.append(time.perf_counter() - wall)
        cpus.append(time.process_time() - cpu)
    print(f"| {name} | {statistics.median(walls) * 1000:.1f} | {statistics.median(cpus) * 1000:.1f} |")


def main(turns: int) -> None:
    pages = {
        "First page": {},
        "A page half-way back": {"past": f"{now_ms() - MONTH_MS // 2}:0"},
        "One session": {"session_id": "s500"},
        "One request id": {"request_id": "r5000"},
        "A task": {"task": "reject"},
        "Refusals": {"only": "refused"},
        "Held calls": {"only": "held"},
        "The oldest policy": {"policy_version": "v0"},
        "A session, task and policy": {"session_id": "s500", "task": "dialogue", "policy_version": "v0"},
        "Two common values that never meet": {"task": "dialogue", "route_reason": "drop_rules"},
        "A common value and an absent one": {"task": "dialogue", "policy_version": "v0", "result": "canary"},
    }
    with tempfile.TemporaryDirectory() as folder:
        engine = open_database(sqlite_url(Path(folder)))
        fill(engine, turns)
        print(f"| Over {turns:,} turns | Median ms | CPU ms |\n| --- | --- | --- |")
        for name, query in pages.items():
            report(name, partial(api.list_turns, engine, query))
        for hours in ("24", "720"):
            report(f"Charts, {hours} hours", partial(api.show_charts, engine, {"hours": hours}))
        absent = {"hours": "720", "mode": "observed"}
        report("Charts of a mode with no turns", partial(api.show_charts, engine, absent), runs=1)
        report("Erasing a session", partial(erase, engine, "session_id", "s500"), runs=1)
        engine.dispose()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
