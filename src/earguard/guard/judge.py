"""Asking the optional judge about one doubtful utterance."""

import asyncio
import logging
from collections.abc import Awaitable
from contextlib import aclosing

from msgspec.structs import replace

from earguard.core.policy import JudgeRules
from earguard.core.replies import Reason
from earguard.core.turns.answering.judging import has_verdict, is_only_reasoning
from earguard.core.turns.prompt import Prompt
from earguard.upstream import UpstreamError
from earguard.upstream.openai import OpenAIUpstream

log = logging.getLogger("earguard")

# For a model that spends the usual few tokens on reasoning.
_ROOM_TO_THINK = {"max_tokens": 2048, "reasoning_effort": "none"}
_FIRST_ANSWER_S = 10


class Judge:
    def __init__(self, key: str | None) -> None:
        self._key = key
        self._models: dict[tuple[str, str | None], OpenAIUpstream] = {}
        self._thinkers: set[OpenAIUpstream] = set()
        self._first_answers: dict[OpenAIUpstream, asyncio.Task[str]] = {}

    async def ask(self, rules: JudgeRules, prompt: Prompt) -> str:
        """The judge's answer, or "" if none came in time."""
        if (address := (rules.url, rules.model)) not in self._models:
            self._models[address] = OpenAIUpstream(*address, self._key, reasoning_tokens=0)
        model = self._models[address]
        first = self._first_answers.get(model)
        if first and not _came_to_nothing(first):
            return await _within(rules.timeout_s, self._answer(model, prompt))
        # Learning what a model accepts can take more tries than a turn waits for, so one request runs on.
        answer = _within(rules.timeout_s + _FIRST_ANSWER_S, self._answer(model, prompt))
        first = self._first_answers[model] = asyncio.create_task(answer)
        return await _within(rules.timeout_s, asyncio.shield(first))

    async def _answer(self, model: OpenAIUpstream, prompt: Prompt) -> str:
        if thinks := model in self._thinkers:
            prompt = replace(prompt, options=prompt.options | _ROOM_TO_THINK)
        answer, cut = "", None
        async with aclosing(model.stream(prompt)) as reply:
            async for delta in reply:
                answer, cut = answer + delta.text, delta.cut
                if delta.text and has_verdict(answer):
                    return answer
        if thinks or cut is not Reason.TOKEN_LIMIT or not is_only_reasoning(answer):
            return answer
        self._thinkers.add(model)
        return await self._answer(model, prompt)

    async def close(self) -> None:
        while self._first_answers:
            _, first = self._first_answers.popitem()
            first.cancel()
            await asyncio.wait([first])
        for model in self._models.values():
            await model.close()


def _came_to_nothing(answer: asyncio.Task[str]) -> bool:
    return answer.done() and (answer.cancelled() or answer.exception() is not None or not answer.result())


async def _within(seconds: float, answer: Awaitable[str]) -> str:
    try:
        return await asyncio.wait_for(answer, seconds)
    except (TimeoutError, UpstreamError) as error:
        log.warning("The judge gave no verdict: %s", str(error) or "it timed out")
        return ""
