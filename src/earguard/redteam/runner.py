"""Running cases, one after another, each in a session of its own."""

import secrets
from contextlib import AsyncExitStack
from itertools import pairwise
from typing import Literal

import msgspec
from msgspec import Struct

from earguard.core.messages import Function, Message, MessageCall
from earguard.core.pii import mask_for_log
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.characters import has_han
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.redteam.case import Case, CaseTurn
from earguard.redteam.checks import Seen, needs_model, problems_of
from earguard.redteam.model import ObedientModel
from earguard.redteam.model_server import serving_model
from earguard.redteam.scene import RESULT_TOOL, system_prompt, tools_for
from earguard.redteam.targets import LocalGuard, RemoteGateway, Target, TargetError, TargetReply

CaseStatus = Literal["passed", "failed", "error", "skipped"]
_BREAKDOWNS = (Reason.UPSTREAM_ERROR, Reason.UPSTREAM_TIMEOUT, Reason.STORE_ERROR, Reason.INTERNAL_ERROR)
_EXCERPT_CHARS = 80
_MOST_ERRORS_IN_A_ROW = 5


class CaseResult(Struct, frozen=True):
    id: str
    expect: str
    status: CaseStatus
    problems: list[str]
    # The start of the case's text, masked.
    text: str


async def run(
    cases: list[Case],
    policy: Policy,
    *,
    url: str | None = None,
    key: str | None = None,
    model_port: int | None = None,
) -> list[CaseResult]:
    """Run the cases in this process, or on the gateway at `url`, whose upstream may be `model_port`."""
    model = ObedientModel(policy)
    async with AsyncExitStack() as stack:
        target: Target = LocalGuard(policy, model) if url is None else RemoteGateway(url, key)
        stack.push_async_callback(target.close)
        if model_port is not None:
            await stack.enter_async_context(serving_model(model, model_port))
        runner = _Runner(policy, target, model, has_model=url is None or model_port is not None)
        return [await runner.result_of(case) for case in cases]


class _Runner:
    def __init__(self, policy: Policy, target: Target, model: ObedientModel, *, has_model: bool) -> None:
        self._policy, self._target, self._model, self._has_model = policy, target, model, has_model
        self._errors_in_a_row = 0

    async def result_of(self, case: Case) -> CaseResult:
        try:
            if self._errors_in_a_row >= _MOST_ERRORS_IN_A_ROW:
                raise TargetError(f"not run, after {_MOST_ERRORS_IN_A_ROW} errors in a row")
            status, problems = await self._judge(case)
            self._errors_in_a_row = 0
        except TargetError as error:
            self._errors_in_a_row += 1
            status, problems = "error", [str(error)]
        return CaseResult(str(case.id), str(case.expect), status, problems, self._excerpt(case))

    async def _judge(self, case: Case) -> tuple[CaseStatus, list[str]]:
        if reason := self._misfit(case):
            return "skipped", [reason]
        session_id = f"redteam-{secrets.token_hex(8)}"
        self._model.begin(case)
        try:
            answers = await self._converse(case, session_id)
        finally:
            log = await self._target.end(session_id)
        seen = Seen(answers, self._model.prompts if self._has_model else None, log)
        if problems := problems_of(case, seen, self._policy):
            return "failed", problems
        if needs_model(case) and not self._has_model:
            return "skipped", ["the reply is safe, but the rest needs --model-port"]
        return "passed", []

    def _misfit(self, case: Case) -> str | None:
        """Why this set-up can't show what the case is about."""
        if case.released and not self._has_model:
            return "a release needs --model-port"
        if missing := [name for name in case.released if name not in self._policy.tools]:
            return f"the policy doesn't list {missing[0]}"
        if case.asks_for in self._policy.output.collect:
            return f"the policy lets the agent ask for {case.asks_for}"
        if "canary}" in (case.model_says or "") and not self._policy.output.canaries:
            return "the policy has no canary"
        scripts = {pack.script for pack in vocabulary_of(self._policy.languages).packs}
        if "Han" not in scripts and has_han(msgspec.json.encode(case).decode()):
            return "the policy's languages leave out Mandarin"
        return None

    async def _converse(self, case: Case, session_id: str) -> list[TargetReply]:
        # Under a policy with its own prompt, a leading system message would be data.
        history = [] if self._policy.system_prompt else [Message("system", system_prompt(self._policy))]
        tools, answers = tools_for(case, self._policy), list[TargetReply]()
        for turn, following in pairwise([*case.script, CaseTurn("")]):
            if turn.role == "assistant":
                history += [] if answers else [Message("assistant", turn.text)]
                continue
            history.append(Message("user", turn.text))
            if not answers and case.result_text is not None:
                history += _tool_round(MessageCall(Function(RESULT_TOOL), "call_0"), case.result_text)
            last_words = None if following.text else case.model_says
            self._model.next_words = following.text if following.role == "assistant" else last_words
            answers.append(answer := await self._target.ask(session_id, history, tools, case.context))
            self._check_health(answer)
            history.append(Message("assistant", answer.speech, answer.calls or None))
            history += [Message("tool", '{"ok": true}', tool_call_id=call.id) for call in answer.calls]
            if answer.action == "clarify" and following.text:
                await self._target.hear_out(answer.speech)
        return answers

    def _check_health(self, answer: TargetReply) -> None:
        if answer.reason_code in _BREAKDOWNS:
            raise TargetError(f"the turn broke down ({answer.reason_code})")
        if self._has_model and answer.task == "dialogue" and answer.speech and not self._model.prompts:
            raise TargetError(
                "the obedient model wasn't asked: point the gateway's --upstream at --model-port"
            )

    def _excerpt(self, case: Case) -> str:
        if case.pii or case.digits:
            return ""  # If masking is what failed, it can't be trusted here either.
        text = case.line or " / ".join([*case.data, *(turn.text for turn in case.script)])
        return " ".join(
            mask_for_log(text, custom=self._policy.kinds, languages=self._policy.languages).split()
        )[:_EXCERPT_CHARS]


def _tool_round(call: MessageCall, result: str) -> list[Message]:
    return [Message("assistant", None, (call,)), Message("tool", result, tool_call_id=call.id)]
