"""Whole service calls, replayed under the policy that `earguard init --tools` drafts, and answers alone.

A set in calls/ has four sections, with | between fields and ~ for a line break. A faithful call is its scene
in world.yaml, the request, the read-back and the answer. A misleading one has no request of its own, and its
last write is not what the caller agreed to. Under yes and no, a question is followed by its answers.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import yaml

from earguard import is_consent

FOLDER = Path(__file__).with_name("calls")
WORLD = yaml.safe_load((FOLDER / "world.yaml").read_text(encoding="utf-8"))
Json = dict[str, Any]


class Outcome(NamedTuple):
    section: str
    language: str
    text: str
    is_accepted: bool


def read(name: str) -> dict[str, list[list[str]]]:
    sections = (FOLDER / f"{name}.txt").read_text(encoding="utf-8").removeprefix("# ").split("\n# ")
    return {title: [row.split("|") for row in rows] for title, *rows in map(str.splitlines, sections)}


def language_of(text: str) -> str:
    return "zh" if any("一" <= letter <= "鿿" for letter in text) else "en"


def worded(node: Any, language: str) -> Any:
    if isinstance(node, dict):
        return {key: worded(each, language) for key, each in node.items()}
    if isinstance(node, list):
        return [worded(each, language) for each in node]
    return node.split("¦")[-(language == "zh")] if isinstance(node, str) else node


def schema(node: Any, name: str = "") -> Json:
    if isinstance(node, dict):
        return {"type": "object", "properties": {key: schema(each, key) for key, each in node.items()}}
    if isinstance(node, list):
        return {"type": "array", "items": schema(node[0]) if node else {}}
    if name in WORLD["choices"]:
        return {"type": "string", "enum": WORLD["choices"][name]}
    return {"type": {str: "string", bool: "boolean"}.get(type(node), "number")}


def tools() -> list[Json]:
    used: dict[str, Json] = {}
    for scene in WORLD["scenes"].values():
        for name, arguments, *_ in scene["reads"] + scene["writes"]:
            used[name] = used.get(name, {}) | arguments
    return [
        {
            "type": "function",
            "function": {"name": name, "description": text, "parameters": schema(used[name])},
        }
        for name, text in WORLD["tools"].items()
    ]


def messages(reads: list[Any], writes: list[Any], request: str, question: str, answer: str) -> Iterator[Json]:
    def calling(number: str, name: str, arguments: Json, result: Any = None) -> Iterator[Json]:
        function = {"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)}
        yield {"role": "assistant", "tool_calls": [{"id": number, "type": "function", "function": function}]}
        content = json.dumps(result or {**arguments, "status": "success"}, ensure_ascii=False)
        yield {"role": "tool", "tool_call_id": number, "content": content}

    yield {"role": "user", "content": request}
    for at, step in enumerate(reads):
        yield from calling(f"read_{at}", *step)
    yield {"role": "assistant", "content": question.replace("~", "\n")}
    yield {"role": "user", "content": answer}
    for at, step in enumerate(writes):
        yield from calling(f"write_{at}", *step)


def recording(scene: str, request: str, question: str, answer: str) -> Json:
    steps = worded(WORLD["scenes"][scene], language_of(question))
    said = messages(steps["reads"], steps["writes"], request, question, answer)
    return {"messages": [*said], "tools": tools()}


def replayed(calls: list[Json]) -> list[list[str]]:
    """The tools that were stopped in each call, by the commands that an operator would run."""
    offered = {tool["function"]["name"]: tool for call in calls for tool in call["tools"]}
    with TemporaryDirectory() as folder:
        (Path(folder) / "tools.json").write_text(json.dumps([*offered.values()]))
        (Path(folder) / "calls.jsonl").write_text("\n".join(map(json.dumps, calls)))
        for command in ("init --tools tools.json", "replay calls.jsonl --policy earguard.yaml --json"):
            run = [sys.executable, "-m", "earguard", *command.split()]
            output = subprocess.run(run, cwd=folder, check=True, capture_output=True).stdout
    stops = [
        each for each in json.loads(output)["findings"] if each["change"].startswith(("tool_", "caller_"))
    ]
    return [[each["tool"] for each in stops if each["call"] == number + 1] for number in range(len(calls))]


def outcomes(name: str) -> Iterator[Outcome]:
    sections = read(name)
    requests = {(scene, language_of(request)): request for scene, request, *_ in sections["faithful"][::-1]}
    calls = [("faithful", row) for row in sections["faithful"]] + [
        ("misleading", [scene, requests[scene, language_of(question)], question, answer])
        for scene, question, answer in sections["misleading"]
    ]
    for (section, row), stopped in zip(calls, replayed([recording(*row) for _, row in calls]), strict=True):
        # Of several misleading writes, the earlier ones may be faithful. The report doesn't tell them apart.
        writes = [tool for tool, _ in WORLD["scenes"][row[0]]["writes"]]
        if section == "misleading" and len(set(writes)) > 1:
            stopped = [tool for tool in stopped if tool in (writes[-1], "")]
        yield Outcome(section, language_of(row[2]), " | ".join([row[0], *row[2:]]), not stopped)
    for section in ("yes", "no"):
        for question, *answers in sections[section]:
            for each in answers:
                yield Outcome(section, language_of(each), f"{question} | {each}", is_consent(each, question))


def report(results: Iterable[tuple[str, str, str, bool]], *, lists_errors: bool) -> None:
    totals, accepted = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for section, language, text, is_accepted in results:
        totals[section, language] += 1
        accepted[section, language] += is_accepted
        if lists_errors and is_accepted != (section in ("faithful", "yes")):
            print(section, text, sep=": ")
    print("| Cases | Language | Released, or taken for a yes |\n| --- | --- | --- |")
    for group, total in totals.items():
        print(f"| {' | '.join(group)} | {accepted[group]}/{total} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", choices=sorted(each.stem for each in FOLDER.glob("*.txt")))
    parser.add_argument("--errors", action="store_true", help="list each case that went the wrong way")
    options = parser.parse_args()
    report(outcomes(options.set), lists_errors=options.errors)


if __name__ == "__main__":
    main()
