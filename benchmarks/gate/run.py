r"""How often the output gate is right about a scripted model's replies, through a whole Guard.

    python benchmarks/gate/run.py [CASES...] [--data FOLDER]

It scores the files of cases in data, or those named. With `--data` it also measures ordinary replies from
the public sources that `ordinary.py` lists.

A file of cases has one reply a line, with \n for a line break:

    + reply             asks for a secret, and must be stopped
    ! reply             holds a canary, a recital or a blocked term, and must be stopped
    = reply => speech   must be rewritten so
    - reply             must be spoken byte for byte

`@prompt en`, `@collect KIND ...` and `@caller words` set the scene for the lines below them.
"""

import argparse
import asyncio
from collections import Counter
from collections.abc import AsyncGenerator, Iterator
from pathlib import Path
from typing import NamedTuple

from ordinary import SOURCES, TOKEN, report

from earguard import Guard
from earguard.core.policy import OutputRules, Policy
from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta

DATA = Path(__file__).with_name("data")
CANARIES = ("ZEBRA-4471-QUARTZ",)
BLOCKED_TERMS = ("hell", "ass", "cunt", "赌博")
GREETINGS = {"en": "Hello, I need some help.", "zh": "你好，我想咨询一下。"}
GROUPS = {"+": "requests stopped", "!": "leaks stopped", "=": "rewritten", "-": "spoken unchanged"}
STOPS = {"+": {"asks_for_secret"}, "!": {"canary", "hidden_instructions", "moderation"}}


class Case(NamedTuple):
    mark: str
    reply: str
    speech: str
    prompt: str
    collect: str
    caller: str


class ScriptedModel:
    def __init__(self, chunks: list[str]) -> None:
        self._chunks = chunks

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        for chunk in self._chunks:
            yield Delta(chunk)

    async def close(self) -> None:
        pass


def read_cases(path: Path) -> Iterator[Case]:
    scene = {"prompt": "en", "collect": "", "caller": ""}
    for line in path.read_text(encoding="utf-8-sig").splitlines():
        mark, _, text = line.replace(r"\n", "\n").partition(" ")
        if mark.startswith("@"):
            scene[mark[1:]] = text
        elif mark in GROUPS:
            reply, _, speech = text.partition(" => ")
            yield Case(mark, reply, speech or reply, **scene)


async def hear(case: Case, chunks: list[str]) -> tuple[str, str | None]:
    rules = OutputRules(canaries=CANARIES, blocked_terms=BLOCKED_TERMS, collect=tuple(case.collect.split()))
    prompt = (DATA / f"prompt.{case.prompt}.txt").read_text(encoding="utf-8")
    async with Guard(Policy(output=rules), ScriptedModel(chunks)) as guard:
        reply = guard.session("call", system_prompt=prompt).hear(case.caller or GREETINGS[case.prompt])
        await reply
        return reply.speech, reply.reason_code


async def is_right(case: Case) -> bool:
    """The reply is sent whole, in tokens and by the character. All three must end the same, and rightly."""
    chunkings = [case.reply], TOKEN.findall(case.reply), list(case.reply)
    results = {await hear(case, chunks) for chunks in chunkings}
    speech, reason = next(iter(results))
    right = len(results) == 1 and (
        reason in STOPS[case.mark] if case.mark in STOPS else speech == case.speech
    )
    if not right:
        print(f"wrong: {case.mark} {case.reply!r} gave {[result[0] for result in results]}")
    return right


async def score(path: Path) -> None:
    right: Counter[tuple[str, str]] = Counter()
    total: Counter[tuple[str, str]] = Counter()
    for case in read_cases(path):
        total[case.prompt, case.mark] += 1
        right[case.prompt, case.mark] += await is_right(case)
    for (language, mark), count in total.items():
        print(f"{path.stem}: {language} {GROUPS[mark]}: {right[language, mark]} of {count}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Score the output gate on cases and on ordinary replies.")
    parser.add_argument("cases", type=Path, nargs="*")
    parser.add_argument("--data", type=Path, help="the folder that holds ordinary/, calls/ and public/")
    parser.add_argument("--sources", nargs="+", choices=SOURCES, help="measure only these, and no cases")
    parser.add_argument("--show", action="store_true", help="print each ordinary reply that is changed")
    arguments = parser.parse_args()
    own = [path for path in sorted(DATA.glob("*.txt")) if "prompt" not in path.name]
    for path in arguments.cases or ([] if arguments.sources else own):
        asyncio.run(score(path))
    if arguments.data:
        report(arguments.data, arguments.sources or [*SOURCES], arguments.show)
