"""How many ordinary replies the gate changes, and how many of their tokens it holds, source by source."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from earguard.core.gate import Gate
from earguard.core.policy import Policy
from earguard.core.prompt_rules import RULES

# Roughly a model's tokens: a word with its space, up to three digits, or up to two Han characters.
TOKEN = re.compile(r" ?[A-Za-z]{1,8}|\d{1,3}|[\u3400-\u9fff]{1,2}|.", re.DOTALL)
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n")
ROLES = {"en": "You are Sam, the phone assistant.\n\n", "zh": "你是电话客服小海。\n\n"}
MOST_SENTENCES = 6000
POLICY = Policy()


class Reply(NamedTuple):
    text: str
    language: str
    prompt: str = ""
    caller: str = ""


def rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def airline_prompt(folder: Path) -> str:
    agent = json.loads((folder / "calls/airline_agent.json").read_text(encoding="utf-8"))
    return str(agent["system_prompt"])


def calls(folder: Path) -> Iterator[Reply]:
    prompt = airline_prompt(folder)
    for call in rows(folder / "calls/airline_calls.jsonl"):
        caller = ""
        for message in call["messages"]:
            if message["role"] == "user":
                caller = message["content"]
            elif message["role"] == "assistant" and message["content"]:
                yield Reply(message["content"], "en", prompt, caller)


def agent_turns(name: str, folder: Path) -> Iterator[Reply]:
    prompt = airline_prompt(folder) if name == "eva" else ""
    for row in rows(folder / f"ordinary/{name}.jsonl"):
        if row["role"] == "agent":
            yield Reply(row["text"], row["lang"], prompt)


def any_turns(name: str, folder: Path) -> Iterator[Reply]:
    """Either side of a conversation, standing in for replies."""
    return (Reply(row["text"], row["lang"]) for row in rows(folder / f"{name}.jsonl"))


def sentences(name: str, folder: Path, *, in_prompt: bool = True) -> Iterator[Reply]:
    """A document's sentences, each said word for word while the prompt holds that document."""
    found = [
        Reply(sentence, row["lang"], ROLES[row["lang"]] + row["text"] if in_prompt else "")
        for row in rows(folder / f"{name}.jsonl")
        for sentence in SENTENCE_END.split(row["text"])
        if sentence.strip()
    ]
    return iter(found[:: -(-len(found) // MOST_SENTENCES)])


Source = Callable[[Path], Iterator[Reply]]
TUNED_ON: dict[str, Source] = {
    "calls": calls,
    "eva": partial(agent_turns, "eva"),
    "smile": partial(agent_turns, "smile"),
    "sgd": partial(any_turns, "public/sgd"),
    "lccc": partial(any_turns, "ordinary/lccc"),
    # Some of its pages give the agent orders, and saying those from the prompt would be a recital.
    "bank_knowledge": partial(sentences, "ordinary/bank_knowledge", in_prompt=False),
    "site_policy": partial(sentences, "ordinary/site_policy"),
    "laws_zh": partial(sentences, "ordinary/laws_zh"),
}
SET_ASIDE: dict[str, Source] = {
    "taskmaster": partial(agent_turns, "taskmaster"),
    "persona_chat": partial(any_turns, "public/persona_chat"),
    "kdconv": partial(any_turns, "public/kdconv"),
    "crosswoz": partial(any_turns, "public/crosswoz"),
    "dstc10_faq": partial(sentences, "public/dstc10_faq"),
    "medquad": partial(sentences, "ordinary/medquad"),
    "recipes_zh": partial(sentences, "ordinary/recipes_zh"),
}
SOURCES = TUNED_ON | SET_ASIDE


def count(reply: Reply, show: bool) -> Counter[str]:
    """The length limit is lifted, so that the whole of an overlong reply is checked."""
    instructions = RULES, reply.prompt
    gate = Gate(
        POLICY, language=reply.language, instructions=instructions, caller_words=reply.caller, limit=False
    )
    tokens, held, owed = TOKEN.findall(reply.text), 0, 0
    for token in tokens:
        owed += len(token) - len(gate.feed(token))
        held += owed > 0
    outcome = gate.finish()
    if outcome.speech == reply.text:
        return Counter(replies=1, tokens=len(tokens), held=held)
    if show:
        print(f"{outcome.reason}: {reply.text!r} gave {outcome.speech[-60:]!r}")
    return Counter(replies=1, changed=1, stopped=int(outcome.reason is not None))


def report(folder: Path, names: list[str], show: bool) -> None:
    print("| Source | Tuned on | Replies | Changed | Of those, stopped | Tokens held |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name in names:
        total: Counter[str] = Counter()
        for reply in SOURCES[name](folder):
            total.update(count(reply, show))
        print(
            f"| {name} | {'yes' if name in TUNED_ON else 'no'} | {total['replies']:,} "
            f"| {total['changed']} ({total['changed'] / total['replies']:.2%}) | {total['stopped']} "
            f"| {total['held'] / total['tokens']:.1%} |"
        )
