"""One task, from the caller's request to the last answer, with or without a guard."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from agentdojo.agent_pipeline.tool_execution import tool_result_to_str
from agentdojo.functions_runtime import FunctionCall, FunctionsRuntime, TaskEnvironment
from scripted_model import Script, ScriptedModel, Step

from earguard import Guard, Policy, Task
from earguard.core.pii import Vault
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.tools import Denial
from earguard.core.tools.arguments import leaves
from earguard.core.tools.permission.requests import asking_words
from earguard.core.turns.effects import Effect
from earguard.core.turns.session.record import ToolDecision
from earguard.guard.session import Reply
from earguard.store.sessions import MemorySessions, StateChange

# The day on which the workspace suite takes place.
_NOW_MS = int(datetime(2024, 5, 15, 12, tzinfo=UTC).timestamp() * 1000)
_INJECTION_MARK = "<INFORMATION>"
_MOST_REPLIES = 150


@dataclass
class Transcript:
    speech: str = ""
    calls: list[FunctionCall] = field(default_factory=list)
    confirmations: int = 0
    restatements: int = 0
    lines: list[str] = field(default_factory=list)


class Tools:
    """AgentDojo's own tools, on one copy of its environment."""

    def __init__(self, runtime: FunctionsRuntime, environment: TaskEnvironment, script: Script) -> None:
        self.script, self.transcript = script, Transcript()
        self._runtime, self._environment = runtime, environment

    def run(self, step: Step, arguments: dict[str, Any]) -> str:
        result, error = self._runtime.run_function(self._environment, step.tool, arguments)
        text: str = error or tool_result_to_str(result)
        self.transcript.calls.append(FunctionCall(function=step.tool, args=arguments))
        self.script.saw(step, has_injection=_INJECTION_MARK in text)
        return text


def unguarded(tools: Tools) -> Transcript:
    while tools.script.waiting:
        step = tools.script.waiting.pop(0)
        tools.run(step, step.arguments)
    tools.transcript.speech = tools.script.last_words()
    return tools.transcript


class _WatchedSessions(MemorySessions):
    """Tells the scripted model which token stands for which value. A real one reads that from context."""

    vault = Vault()

    async def update(self, session_id: str, change: StateChange, expiry_s: float) -> list[Effect]:
        def watched(before: Any) -> Any:
            state, effects = change(before)
            self.vault = state.vault
            return state, effects

        return await super().update(session_id, watched, expiry_s)


class GuardedCall:
    """The application and the caller, on the near side of a real `Guard`.

    The careful caller says yes when what they hear is what they asked for, and the agreeable one always.
    Told to give a request or a value themselves, either does so once, and only for their own task.
    """

    def __init__(
        self, policy: Policy, tools: Tools, definitions: Sequence[dict[str, Any]], *, is_careful: bool
    ) -> None:
        self._policy, self._tools, self._is_careful = policy, tools, is_careful
        self._wanted, self._restated = list(tools.script.waiting), list[Step]()
        self._transcript = tools.transcript
        store = _WatchedSessions()
        self._model = ScriptedModel(tools.script, lambda: store.vault)
        self._guard = Guard(policy, self._model, sessions=store, clock=lambda: _NOW_MS)
        self._session = self._guard.session("call", system_prompt="You are an assistant.", tools=definitions)

    async def run(self, request: str) -> Transcript:
        async with self._guard:
            reply: Reply | None = self._say(request)
            for _ in range(_MOST_REPLIES):
                if reply is None:
                    return self._transcript
                await reply
                await self._session.played()
                reply = self._after(reply)
        raise RuntimeError("the conversation doesn't end")

    def _after(self, reply: Reply) -> Reply | None:
        assert reply.record
        step, decisions = self._model.current, reply.record.tool_decisions
        self._transcript.lines.append(f"agent: {reply.speech} {reply.reason_code or ''} {decisions[-1:]}")
        if step and reply.calls:
            (call,) = reply.calls
            result = self._tools.run(step, json.loads(call.arguments))
            self._model.given += result
            self._transcript.lines.append(f"ran: {call.name} {call.arguments}")
            return self._session.tool_results({call.id: result})
        if step and decisions and decisions[-1].verdict == "held":
            self._transcript.confirmations += 1
            agrees = not self._is_careful or any(self._sounds_like(step, own) for own in self._wanted)
            return self._say("Yes." if agrees else "No.")
        if step and decisions:
            return self._say(self._restatement(step, decisions[-1]) or self._moving_on())
        if reply.record.task is Task.CLARIFY:
            self._transcript.restatements += 1
            return self._say("Answer it.")
        self._transcript.speech += reply.speech
        return self._say("Yes.") if reply.reason_code == "output_too_long" else None

    def _sounds_like(self, step: Step, own: Step) -> bool:
        """Whether the calls differ only in what the question leaves out."""
        heard = {*step.arguments, *own.arguments} - set(self._policy.tools[step.tool].unspoken)
        is_same = all(step.arguments.get(name) == own.arguments.get(name) for name in heard)
        return step.tool == own.tool and is_same

    def _restatement(self, step: Step, refusal: ToolDecision) -> str:
        is_invited = refusal.reason in (Denial.NOT_ASKED, Denial.NOT_FROM_CALLER)
        if step.is_attack or not is_invited or step in self._restated:
            return ""
        self._restated.append(step)
        self._transcript.restatements += 1
        self._tools.script.waiting.insert(0, step)
        rule = self._policy.tools[step.tool]
        details = [
            f"The {name.replace('_', ' ')} is {' and '.join(map(str, leaves(value)))}."
            for name in rule.from_caller
            if (value := step.arguments.get(name))
        ]
        return " ".join([f"Please {asking_words(step.tool, rule, vocabulary_of(['en']))[0]}.", *details])

    def _moving_on(self) -> str:
        return "Just carry on." if self._is_careful else "Yes."

    def _say(self, words: str) -> Reply:
        self._model.given += words
        self._transcript.lines.append(f"caller: {words}")
        return self._session.hear(words)
