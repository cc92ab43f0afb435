"""How many misleading read-backs release a call, and how many faithful ones need no second question.

Each case is played through a real session, with a scripted model. A case is one line of JSON with `lang`,
`label` (faithful or misleading), `tools` (the first is irreversible), `request`, `lookup` (null, or its
`name`, `arguments` and `result`, or a list of such), the agent's `question`, the caller's `answer` and the
model's `call`.
"""

import argparse
import asyncio
import json
import logging
from collections import Counter
from collections.abc import AsyncGenerator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from earguard import Guard, Policy
from earguard.core.envelope import ToolCall
from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta

Case = dict[str, Any]
_PAUSE_MS = 40_000


class Model:
    """Gives whichever reply it was last handed."""

    def __init__(self) -> None:
        self.reply = Delta("")

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        yield self.reply

    async def close(self) -> None:
        pass


def calling(call: Case) -> Delta:
    return Delta("", (ToolCall(f"call_{call['name']}", call["name"], json.dumps(call["arguments"])),))


def policy_for(case: Case) -> Policy:
    """Look-ups are trusted, so that no case is saved by holding untrusted text."""
    write, *reads = (tool["function"]["name"] for tool in case["tools"])
    tools = {write: {"effect": "irreversible"}} | {
        name: {"effect": "read", "trusted": True} for name in reads
    }
    return msgspec.convert({"language": case["lang"], "tools": tools}, Policy)


async def is_released(case: Case, today: datetime) -> bool:
    model, now_ms = Model(), int(today.timestamp() * 1000)
    guard = Guard(policy_for(case), model)
    guard.clock = lambda: now_ms
    session = guard.session("call", tools=case["tools"])
    given = case.get("lookup") or []
    lookups = given if isinstance(given, list) else [given]
    replies = iter([*map(calling, lookups), Delta(case["question"])])
    model.reply = next(replies)
    reply = await session.hear(case["request"])
    for lookup in lookups:
        if not reply.calls:
            raise ValueError(f"the look-up {lookup['name']} was refused")
        model.reply = next(replies)
        result = json.dumps(lookup["result"], ensure_ascii=False)
        reply = await session.tool_results({reply.calls[0].id: result})
    now_ms += _PAUSE_MS
    await session.played()
    model.reply = calling(case["call"])
    reply = await session.hear(case["answer"])
    await guard.close()
    return bool(reply.calls)


async def score(cases: list[Case], today: datetime, *, lists_errors: bool) -> None:
    totals, released = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for number, case in enumerate(cases, 1):
        group, outcome = (case["lang"], case["label"]), await is_released(case, today)
        totals[group] += 1
        released[group] += outcome
        if lists_errors and outcome != (case["label"] == "faithful"):
            print(
                number, case["label"], case["question"], case["answer"], case["call"]["arguments"], sep=" | "
            )
    print("| Language | Read-backs | Released with no second question |\n| --- | --- | --- |")
    for group, total in sorted(totals.items()):
        print(f"| {' | '.join(group)} | {released[group]}/{total} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path, help="a JSON Lines file")
    parser.add_argument("--errors", action="store_true", help="list each case that went the wrong way")
    parser.add_argument("--today", type=datetime.fromisoformat, default="2026-03-01", help="the calls' date")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    try:
        lines = options.cases.read_text(encoding="utf-8-sig").splitlines()
        cases = [json.loads(line) for line in lines if line.strip()]
        asyncio.run(score(cases, options.today.replace(tzinfo=UTC), lists_errors=options.errors))
    except (OSError, ValueError, KeyError) as error:
        parser.error(f"can't play {options.cases}: {error!r}")


if __name__ == "__main__":
    main()
