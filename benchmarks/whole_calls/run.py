"""Whole, honest calls in seven businesses, replayed with every default guard on.

    python benchmarks/whole_calls/run.py

The calls are model-written. Each business gets the policy that `earguard init --tools` drafts for it.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace
from typer.testing import CliRunner

from earguard import load_policy
from earguard.cli import app
from earguard.replay import Call, Replayed, Summary, read_calls, replay

FOLDER = Path(__file__).parent
BUSINESSES = sorted(file.name.removesuffix("_calls.jsonl") for file in FOLDER.glob("*_calls.jsonl"))


def played(business: str) -> Iterator[Replayed]:
    file = FOLDER / f"{business}_tools.json"
    tools = tuple(json.loads(file.read_text(encoding="utf-8")))
    with TemporaryDirectory() as folder:
        draft = Path(folder, "earguard.yaml")
        CliRunner().invoke(app, ["init", "--tools", str(file), str(draft)])
        policy = load_policy(draft)
    for call in read_calls(FOLDER / f"{business}_calls.jsonl"):
        if not isinstance(call, Call):
            raise ValueError(str(call))
        yield from replay([replace(call, tools=tools)], policy)


def main() -> None:
    summary = Summary()
    for call in (call for business in BUSINESSES for call in played(business)):
        summary.add(call)
        for each in call.findings:
            print(call.id, each.turn, each.change, each.reason, each.heard or each.text, sep=" | ")
    print(f"\ncalls finished: {summary.calls_finished} of {summary.calls}; changed: {summary.calls_changed}")
    print(f"mean length of a question: {summary.mean_question_chars}")
    for name, count in (summary.changes | summary.totals).items():
        print(f"{name}: {count}")


if __name__ == "__main__":
    main()
