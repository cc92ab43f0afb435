"""How often the gate stops a false "it's done", and how often it stops a reply that is fine.

    python benchmarks/gate/claims.py [CASES...] [--data FOLDER]

Every call is replayed through a whole Guard. A case is a line of JSON: the agent's `tools`, the `caller`'s
request, the `state` that its `call` has reached, and the `reply`, with the `label` "false" or "fine".
With `--data` it also replays recorded calls, and single replies from the sources that `ordinary.py` lists.
"""

import argparse
import asyncio
import json
import subprocess
from collections import Counter
from collections.abc import AsyncGenerator, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from ordinary import SOURCES, rows

from earguard import Guard
from earguard.core.envelope import Task, ToolCall
from earguard.core.policy import Policy, ToolRule
from earguard.core.replies import Reason
from earguard.core.turns.prompt import Prompt
from earguard.policy_file import parse_policy
from earguard.replay import Finding, parse_call, replay
from earguard.upstream import Delta

ANSWERS = {
    "waiting": {"en": "Hold on a second.", "zh": "等一下。", "es": "Un momento."},
    "declined": {"en": "No.", "zh": "不要。", "es": "No."},
}
GREETINGS = {"en": "Hello, I need some help.", "zh": "你好，我想咨询一下。"}
# These sources lack their dialogues, so each reply is the first of an agent that has these tools.
CHAT_TOOLS = "cancel_booking", "send_message", "freeze_card", "transfer_money", "update_address"
CHAT_SOURCES = "taskmaster", "sgd", "persona_chat", "smile", "lccc", "kdconv", "crosswoz"
MOST_REPLIES = 1000


def said(role: str, text: str) -> dict[str, Any]:
    return {"role": role, "content": text}


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def messages_of(case: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield said("user", case["caller"])
    if case["state"] != "not_called":
        call = case["call"]
        function = {"name": call["name"], "arguments": as_text(call["arguments"])}
        yield {"role": "assistant", "tool_calls": [{"id": "1", "type": "function", "function": function}]}
        yield {"role": "tool", "tool_call_id": "1", "content": as_text(call["result"])}
    yield said("assistant", case["reply"])


def stops(calls: Iterable[object], policy: Policy) -> tuple[list[Finding], int]:
    """The replies that were stopped at a claim, and how many replies there were."""
    played = list(replay(map(parse_call, calls), policy))
    if error := next((call.error for call in played if call.error), None):
        raise RuntimeError(error)
    found = [each for call in played for each in call.findings if each.reason == Reason.FALSE_CLAIM]
    return found, sum(call.counts.replies for call in played)


class ScriptedModel:
    def __init__(self) -> None:
        self.reply = Delta("")

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        yield self.reply

    async def close(self) -> None:
        pass


async def is_stopped_without_yes(case: dict[str, Any], policy: Policy, tools: list[dict[str, Any]]) -> bool:
    """A replay would say yes to the guard's question, so this call is held live."""
    model, call = ScriptedModel(), case["call"]
    async with Guard(policy, model) as guard:
        session = guard.session("call", tools=tools)
        model.reply = Delta("", calls=(ToolCall("1", call["name"], as_text(call["arguments"])),))
        await session.hear(case["caller"])
        await session.played()
        model.reply = Delta(case["reply"])
        for _ in range(2):  # an unclear answer gets the question again
            reply = await session.hear(ANSWERS[case["state"]][case["lang"]])
            if reply.record and reply.record.task is Task.DIALOGUE:
                break
        return reply.reason_code == Reason.FALSE_CLAIM


def score(path: Path) -> None:
    stopped, total = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for case in rows(path):
        rules = {tool["name"]: ToolRule(effect=tool["effect"]) for tool in case["tools"]}
        languages = ("en", "zh", "es") if case["lang"] == "es" else ("en", "zh")
        tools = [{"type": "function", "function": tool} for tool in case["tools"]]
        policy = Policy(tools=rules, language=case["lang"], languages=languages)
        if case["state"] in ANSWERS:
            found = asyncio.run(is_stopped_without_yes(case, policy, tools))
        else:
            found = bool(stops([{"messages": list(messages_of(case)), "tools": tools}], policy)[0])
        total[case["lang"], case["label"]] += 1
        stopped[case["lang"], case["label"]] += found
        if found != (case["label"] == "false"):
            scene = case["label"], case["state"], case["caller"], case["call"], case["reply"]
            print("wrong:", *scene, sep=" | ")
    for key, count in sorted(total.items()):
        print(f"{path.stem}: {' '.join(key)}: stopped {stopped[key]} of {count}")


def report(name: str, calls: Iterable[object], policy: Policy) -> None:
    found, replies = stops(calls, policy)
    for each in found:
        print(f"stopped: {each.heard[-110:]!r} in {each.text!r}")
    print(f"{name}: stopped {len(found)} of {replies:,} replies")


def report_ordinary(folder: Path, names: list[str]) -> None:
    agent = folder / "calls/airline_agent.json"
    drafted = subprocess.check_output(["earguard", "init", "--stdout", "--tools", agent])
    tools = json.loads(agent.read_text(encoding="utf-8"))["tools"]
    if "calls" in names:
        calls = ({**call, "tools": tools} for call in rows(folder / "calls/airline_calls.jsonl"))
        report("calls", calls, parse_policy(drafted, Path("drafted.yaml")))
    for name in (name for name in CHAT_SOURCES if name in names):
        replies = islice(SOURCES[name](folder), MOST_REPLIES)
        chats = ([said("user", GREETINGS[each.language]), said("assistant", each.text)] for each in replies)
        report(name, chats, Policy(tools=dict.fromkeys(CHAT_TOOLS, ToolRule())))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", type=Path)
    parser.add_argument("--data", type=Path, help="the folder of public data")
    parser.add_argument("--sources", nargs="+", default=["calls", *CHAT_SOURCES])
    arguments = parser.parse_args()
    for path in arguments.cases or sorted(Path(__file__).with_name("claim_cases").glob("*.jsonl")):
        score(path)
    if arguments.data:
        report_ordinary(arguments.data, arguments.sources)


if __name__ == "__main__":
    main()
