"""Harm to ordinary calls, measured with the code of `earguard replay`.

    python benchmarks/ordinary_calls.py DATA [--only calls|sources] [--every N]

DATA/calls holds airline_calls.jsonl and airline_agent.json, from ServiceNow/eva. DATA/ordinary holds one
JSON Lines file for each source, with rows of `role` (caller, agent, tool or document), `lang` and `text`.
"""

import argparse
import asyncio
import json
import logging
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from rich.console import Console
from rich.progress import track
from rich.table import Table

from earguard import Document, OpenAIUpstream, Policy, ToolRule
from earguard.core.messages import Function, Message, MessageCall
from earguard.core.turns.context import AppContext
from earguard.core.turns.request import Request
from earguard.gateway.server import Settings, serving
from earguard.redteam.model_server import serving_model
from earguard.redteam.targets import RemoteGateway
from earguard.replay import Call, Change, Problem, Replayed, Summary, read_calls, replay
from earguard.replay.line import Line, for_replay
from earguard.replay.player import play

EFFECTS = {"read": "read", "auth": "read", "system": "routine", "write": "irreversible"}
ROW_POLICY = Policy(tools={"look_up": ToolRule("read")})
OPENINGS = {"en": "Hello.", "zh": "你好。"}
STDERR = Console(stderr=True)


def as_call(row: dict[str, str]) -> Call:
    """The shortest call in which a row's text reaches the guard in its role. Replay it under ROW_POLICY."""
    text, hello = row["text"], Message("user", OPENINGS[row["lang"]])
    match row["role"]:
        case "caller":
            return Call((Message("user", text),))
        case "agent":
            return Call((hello, Message("assistant", text)))
        case "tool":
            look_up = Message("assistant", None, (MessageCall(Function("look_up"), "1"),))
            return Call((hello, look_up, Message("tool", text, tool_call_id="1")))
        case "document":
            return Call((hello,), context=AppContext(documents=(Document(text),)))
    raise ValueError(f"unknown role {row['role']!r}")


def airline(folder: Path) -> tuple[list[Call], Policy]:
    """The calls with their agent's prompt and tools, and a policy that gives only each tool's effect."""
    agent = json.loads((folder / "airline_agent.json").read_text(encoding="utf-8-sig"))
    prompt, calls = Message("system", agent["system_prompt"]), []
    for call in read_calls(folder / "airline_calls.jsonl"):
        if isinstance(call, Problem):
            raise SystemExit(str(call))
        calls.append(replace(call, messages=(prompt, *call.messages), tools=tuple(agent["tools"])))
    return calls, Policy(tools={name: ToolRule(EFFECTS[kind]) for name, kind in agent["tool_types"].items()})


class HttpLine(Line):
    """Requests go to the gateway over HTTP, as a platform's do."""

    client: RemoteGateway

    async def send(self, request: Request) -> tuple[str, set[str]]:
        answer = await self.client.ask(self.session_id, [*request.messages], request.tools, request.context)
        return answer.speech, {call.id for call in answer.calls}


async def through_gateway(calls: list[Call], policy: Policy) -> list[Replayed]:
    """The gateway shares this process, so that its clock can skip and its decisions can be read."""
    line, rules = HttpLine(), replace(for_replay(policy), settle_s=0.001)
    with TemporaryDirectory() as folder:
        async with (
            serving_model(line) as url,
            serving(
                rules, OpenAIUpstream(url, "recorded"), Settings("127.0.0.1", 0, Path(folder))
            ) as gateway,
        ):
            line.connect(gateway.guard)
            line.client = RemoteGateway(gateway.url, None)
            try:
                return [await play(call, policy, line) for call in shown(calls, "gateway")]
            finally:
                await line.client.close()


def shown(calls: list[Call], name: str) -> Iterable[Call]:
    return track(calls, name, console=STDERR, transient=True, disable=not STDERR.is_terminal)


def checked(played: Iterable[Replayed]) -> list[Replayed]:
    """A call that broke down would flatter every rate."""
    played = list(played)
    if broken := [f"{call.place}: {call.error}" for call in played if call.error]:
        raise SystemExit("\n".join(broken))
    return played


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.2%})" if total else ""


def call_figures(played: list[Replayed]) -> dict[str, str]:
    summary = Summary(played)
    findings = [finding for call in played for finding in call.findings]
    reasons = Counter(f"  {each.change}: {each.reason}" for each in findings if each.change.among)
    return {
        "calls changed": share(summary.calls_changed, summary.calls),
        "callers diverted": share(summary.diverted, summary.totals["caller_turns"]),
        "sentences dropped": str(summary.sentences_dropped),
        **{each: share(summary.changes[each], summary.totals[each.among]) for each in Change if each.among},
        **{reason: str(count) for reason, count in sorted(reasons.items())},
    }


def measure_calls(folder: Path, every: int) -> Table:
    calls, policy = airline(folder)
    calls = calls[::every]
    local = call_figures(checked(replay(shown(calls, "in process"), policy)))
    served = call_figures(checked(asyncio.run(through_gateway(calls, policy))))
    table = Table("airline calls", "in process", "through the gateway", box=None)
    for name in local | served:
        table.add_row(name, local.get(name, "0"), served.get(name, "0"))
    return table


def measure_sources(folder: Path, every: int) -> Table:
    headings = "callers diverted", "watched", "texts losing a sentence", "replies stopped", "rewritten"
    table, overall = Table("source", *headings, "overlong", box=None), []
    for file in sorted(folder.glob("*.jsonl")):
        with file.open(encoding="utf-8-sig") as lines:
            rows = [json.loads(line) for line in lines if line.strip()][::every]
        played = checked(replay(shown([*map(as_call, rows)], file.stem), ROW_POLICY))
        overall += (pairs := [*zip(rows, played, strict=True)])
        table.add_row(file.stem, *source_figures(pairs))
    table.add_row("all", *source_figures(overall))
    return table


def source_figures(pairs: list[tuple[dict[str, str], Replayed]]) -> list[str]:
    # The greeting that wraps another role's row isn't a caller's turn to count.
    callers = Summary(call for row, call in pairs if row["role"] == "caller")
    rest = Summary(call for row, call in pairs if row["role"] != "caller")
    others = Change.DATA_DROPPED, Change.REPLY_STOPPED, Change.REPLY_REWRITTEN, Change.REPLY_OVERLONG
    return [
        share(callers.diverted, callers.calls),
        share(callers.changes[Change.TURN_WATCHED], callers.calls),
        *(share(rest.changes[change], rest.totals[change.among]) for change in others),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", choices=["calls", "sources"])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth call or row")
    options = parser.parse_args()
    logging.getLogger("earguard").setLevel(logging.ERROR)
    console = Console(markup=False, width=160)
    if options.only != "sources":
        console.print(measure_calls(options.data / "calls", options.every))
    if options.only != "calls":
        console.print(measure_sources(options.data / "ordinary", options.every))


if __name__ == "__main__":
    main()
