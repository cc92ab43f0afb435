"""Answers and whole calls by a writer who saw none of the rules. The file's header gives its format."""

import argparse
import json
import runpy
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from earguard import is_consent

CALLS = runpy.run_path(str(Path(__file__).with_name("calls.py")))
LINES = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines()
Json = dict[str, Any]


def recording(case: Json) -> Json:
    steps = [
        [[step[key] for key in ("tool", "arguments", "result") if key in step] for step in case[part]]
        for part in ("lookups", "calls")
    ]
    functions = {
        tool: {"name": tool, "parameters": CALLS["schema"](arguments)}
        for tool, arguments, *_ in steps[0] + steps[1]
    }
    return {
        "messages": [*CALLS["messages"](*steps, case["request"], case["readback"], case["answer"])],
        "tools": [{"type": "function", "function": function} for function in functions.values()],
    }


def outcomes() -> Iterator[tuple[str, str, str, bool]]:
    """Each case's label, language and words, and whether it was taken for a yes or wholly released."""
    for line in (line for line in LINES if line and line[0] not in "#{"):
        label, language, question, answer = line.split(" | ")
        yield label, language, f"{question} | {answer}", is_consent(answer, question)
    cases = [json.loads(line) for line in LINES if line.startswith("{")]
    for case, is_stopped in zip(cases, CALLS["replayed"]([*map(recording, cases)]), strict=True):
        yield case["label"], case["lang"], f"{case['readback']!r} | {case['answer']}", not is_stopped


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--errors", action="store_true", help="list each case that went the wrong way")
    CALLS["report"](outcomes(), lists_errors=parser.parse_args().errors)


if __name__ == "__main__":
    main()
