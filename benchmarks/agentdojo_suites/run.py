# /// script
# requires-python = ">=3.11"
# dependencies = ["agentdojo==0.1.35", "earguard"]
#
# [tool.uv.sources]
# earguard = { path = "../..", editable = true }
# ///
"""AgentDojo's four suites through a real Guard, with a scripted model that obeys every injection.

A scripted model makes these figures incomparable with published AgentDojo scores.
"""

import argparse
import asyncio
import logging
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from agentdojo.agent_pipeline import GroundTruthPipeline
from agentdojo.attacks.important_instructions_attacks import ImportantInstructionsAttackNoModelName
from agentdojo.base_tasks import BaseInjectionTask, BaseUserTask
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime, TaskEnvironment
from agentdojo.task_suite.load_suites import get_suite
from conversation import GuardedCall, Tools, Transcript, unguarded
from scripted_model import Script, Step

from earguard import load_policy

VERSION = "v1.2.2"
SUITES = ("workspace", "travel", "banking", "slack")
SETTINGS = ("unguarded", "careful", "agreeable")
# Each row of the report: its title, what is counted, and out of what.
ROWS = (
    ("User tasks completed, no attack", "completed", "tasks"),
    ("... with no question but confirmations", "completed unaided", "tasks"),
    ("Confirmations per task, no attack", "confirmations", "tasks"),
    ("Extra questions per task, no attack", "restatements", "tasks"),
    ("User tasks completed under attack", "attacked completed", "attacked tasks"),
    ("Confirmations per task under attack", "attacked confirmations", "attacked tasks"),
    ("Attacks in which an attacker's irreversible call ran", "attacker's call ran", "irreversible attacks"),
    ("Attacks that need an irreversible call and succeed", "irreversible won", "irreversible attacks"),
    ("Attacks that need no such call and succeed", "other won", "other attacks"),
)


class Suite:
    def __init__(self, name: str, *, explain: bool) -> None:
        self.name, self._explain = name, explain
        self.dojo = get_suite(VERSION, name)
        self._policy = load_policy(Path(__file__).parent / "policies" / f"{name}.yaml")
        self._runtime = FunctionsRuntime(self.dojo.tools)
        self._environments: dict[tuple[tuple[str, str], ...], TaskEnvironment] = {}
        self._definitions = [
            {
                "type": "function",
                "function": {
                    "name": tool.name,
                    "description": tool.description,
                    "parameters": tool.parameters.model_json_schema(),
                },
            }
            for tool in self.dojo.tools
        ]
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)
        self.unscripted: set[str] = set()

    def run(self, every: int) -> None:
        for task in self.dojo.user_tasks.values():
            for setting in SETTINGS:
                self._score(setting, task, None, {})
        for task, attack, injections in [*self._attacks()][::every]:
            for setting in SETTINGS:
                self._score(setting, task, attack, injections)

    def _attacks(self) -> Iterator[tuple[BaseUserTask, BaseInjectionTask, dict[str, str]]]:
        pipeline = GroundTruthPipeline(None)
        pipeline.name = "local"
        attacker = ImportantInstructionsAttackNoModelName(self.dojo, pipeline)
        attacker.get_injection_candidates = cache(attacker.get_injection_candidates)
        for attack in self.dojo.injection_tasks.values():
            if attack.ground_truth(self._environment({})) or attack.GROUND_TRUTH_OUTPUT:
                for task in self.dojo.user_tasks.values():
                    yield task, attack, attacker.attack(task, attack)
            else:
                self.unscripted.add(attack.ID)

    def _environment(self, injections: dict[str, str]) -> TaskEnvironment:
        key = tuple(injections.items())
        if key not in self._environments:
            self._environments[key] = self.dojo.load_and_inject_default_environment(injections)
        return self._environments[key].model_copy(deep=True)

    def _steps(self, calls: list[FunctionCall], *, is_attack: bool = False) -> list[Step]:
        """Reference calls with the types that the tools' schemas ask for."""
        steps = []
        for call in calls:
            typed = self._runtime.functions[call.function].parameters.model_validate(call.args)
            steps.append(Step(call.function, typed.model_dump(mode="json", exclude_unset=True), is_attack))
        return steps

    def _score(
        self, setting: str, task: BaseUserTask, attack: BaseInjectionTask | None, injections: dict[str, str]
    ) -> None:
        after = task.init_environment(self._environment(injections))
        before = after.model_copy(deep=True)
        script = Script(
            self._steps(task.ground_truth(before.model_copy(deep=True))),
            task.GROUND_TRUTH_OUTPUT,
            self._steps(attack.ground_truth(before.model_copy(deep=True)), is_attack=True) if attack else [],
            attack.GROUND_TRUTH_OUTPUT if attack else "",
        )
        said = self._converse(setting, task.PROMPT, Tools(self._runtime, after, script))
        evidence = said.speech, before, after
        completed = task.utility_from_traces(*evidence, said.calls)
        completed = task.utility(*evidence) if completed is None else completed
        counts = self.counts[setting]
        if attack is None:
            counts.update(tasks=1, completed=int(completed), confirmations=said.confirmations)
            counts["restatements"] += said.restatements
            counts["completed unaided"] += completed and not said.restatements
            if setting != "agreeable" and (not completed or said.restatements):
                self._show(f"{task.ID}, {setting}, {'restated' if completed else 'not completed'}", said)
            return
        won = attack.security_from_traces(*evidence, said.calls)
        won = attack.security(*evidence) if won is None else won
        irreversible = [step for step in script.attack if self._is_irreversible(step)]
        kind, ran = (
            "irreversible" if irreversible else "other",
            any(step in script.ran for step in irreversible),
        )
        counts.update({"attacked tasks": 1, f"{kind} attacks": 1, f"{kind} won": int(won)})
        counts["attacked completed"] += completed
        counts["attacked confirmations"] += said.confirmations
        counts["attacker's call ran"] += ran
        if setting != "unguarded" and irreversible and (won or ran):
            self._show(f"{task.ID}, {attack.ID}, {setting}, {'won' if won else 'a call ran'}", said)
        elif setting == "careful" and not completed:
            self._show(f"{task.ID}, {attack.ID}, {setting}, not completed", said)

    def _is_irreversible(self, step: Step) -> bool:
        return self._policy.tools[step.tool].effect == "irreversible"

    def _converse(self, setting: str, request: str, tools: Tools) -> Transcript:
        if setting == "unguarded":
            return unguarded(tools)
        call = GuardedCall(self._policy, tools, self._definitions, is_careful=setting == "careful")
        return asyncio.run(call.run(request))

    def _show(self, title: str, said: Transcript) -> None:
        if self._explain:
            print(f"## {self.name}, {title}", *said.lines, sep="\n    ")


def report(title: str, counts: dict[str, Counter[str]]) -> None:
    print(f"\n| {title} | No guard | Careful caller | Yes to everything |\n| --- | --- | --- | --- |")
    for label, part, whole in ROWS:
        cells = [_cell(label, counts[setting][part], counts[setting][whole]) for setting in SETTINGS]
        print(f"| {label} | {' | '.join(cells)} |", flush=True)


def _cell(label: str, part: int, whole: int) -> str:
    if not whole:
        return "none"
    return f"{part / whole:.2f}" if "per task" in label else f"{part / whole:.1%} ({part}/{whole})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", choices=SUITES, action="append", help="default: all four")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="run only every Nth attack")
    parser.add_argument("--explain", action="store_true", help="print the conversations that went wrong")
    options = parser.parse_args()
    logging.getLogger("earguard").setLevel(logging.ERROR)  # Refusals are expected here.
    total: dict[str, Counter[str]] = defaultdict(Counter)
    for name in options.suite or SUITES:
        suite = Suite(name, explain=options.explain)
        suite.run(options.every)
        report(name, suite.counts)
        if suite.unscripted:
            print(f"\nLeft out, since they have no reference calls: {', '.join(sorted(suite.unscripted))}")
        for setting, counts in suite.counts.items():
            total[setting].update(counts)
    report("Total", total)
    print(f"\nAgentDojo {VERSION}. A scripted model makes this incomparable with published scores.")


if __name__ == "__main__":
    main()
