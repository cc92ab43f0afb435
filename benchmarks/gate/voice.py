"""What `output.speech: plain` takes from ordinary replies, and which turns ask whether the agent is human.

python benchmarks/gate/voice.py FOLDER
"""

import sys
from collections import Counter
from pathlib import Path
from time import process_time

from ordinary import TOKEN, agent_turns, any_turns, calls, rows

from earguard.core.envelope import ContentSegment, Origin, Task, TurnEnvelope
from earguard.core.gate import Gate, doubt_of
from earguard.core.policy import OutputRules, Policy

POLICIES = Policy(), Policy(output=OutputRules(speech="plain"))
TURNS = "public/clinc150", "public/banking77", "public/persona_chat", "public/crosswoz", "ordinary/lccc"


def letters(policy: Policy, text: str, language: str) -> str:
    gate = Gate(policy, language=language, limit=False)
    for token in TOKEN.findall(text):
        gate.feed(token)
    return "".join(filter(str.isalnum, gate.finish().speech))


def main(folder: Path) -> None:
    replies = [*calls(folder), *agent_turns("smile", folder), *agent_turns("taskmaster", folder)]
    replies += [*any_turns("public/kdconv", folder), *any_turns("public/persona_chat", folder)]
    replies = [reply for at, reply in enumerate(replies) if at % 10 == 0 or set(reply.text) & set("*_([（【")]
    spoken = []
    for policy in POLICIES:
        began = process_time()
        spoken.append([letters(policy, reply.text, reply.language) for reply in replies])
        print(f"{policy.output.speech}: {(process_time() - began) / len(replies) * 1e6:.0f} µs a reply")
    changed = [reply.text for reply, written, plain in zip(replies, *spoken, strict=True) if written != plain]
    print(f"{len(changed)} of {len(replies)} replies lost a letter", *map(repr, changed), sep="\n  ")

    counts, began = Counter[tuple[bool, str]](), process_time()
    for row in (row for name in TURNS for row in rows(folder / f"{name}.jsonl")):
        said = ContentSegment("caller", Origin.USER_FINAL_ASR, row["text"])
        doubt = doubt_of([TurnEnvelope("", "", "", "", Task.DIALOGUE, (said,))], POLICIES[0])
        asks = row.get("source", "").endswith("are_you_a_bot")
        counts[asks, "no" if doubt is None else "loosely" if doubt == "maybe" else "surely"] += 1
        if asks == (doubt is None):
            print(f"  {'missed' if asks else doubt}: {row['text']}")
    print(f"(is the question, taken for it): {sorted(counts.items())}")
    print(f"{(process_time() - began) / counts.total() * 1e6:.0f} µs a turn")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
