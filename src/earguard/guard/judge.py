"""Asking the optional judge about one doubtful utterance."""

import asyncio
import logging
from contextlib import aclosing

from msgspec.structs import replace

from earguard.core.policy import JudgeRules
from earguard.core.prompt import Prompt
from earguard.core.replies import Reason
from earguard.core.turns.judging import has_verdict
from earguard.upstream import UpstreamError
from earguard.upstream.openai import OpenAIUpstream

log = logging.getLogger("earguard")

# For a model that spends the usual few tokens on reasoning.
_ROOM_TO_THINK = {"max_tokens": 2048, "reasoning_effort": "none"}


class Judge:
    def __init__(self, key: str | None) -> None:
        self._key = key
        self._models: dict[tuple[str, str | None], OpenAIUpstream] = {}
        self._thinkers: set[OpenAIUpstream] = set()

    async def ask(self, rules: JudgeRules, prompt: Prompt) -> str:
        """The judge's answer, or "" if none came in time."""
        if (address := (rules.url, rules.model)) not in self._models:
            self._models[address] = OpenAIUpstream(*address, self._key)
        try:
            async with asyncio.timeout(rules.timeout_s):
                return await self._answer(self._models[address], prompt)
        except (TimeoutError, UpstreamError) as error:
            log.warning("The judge gave no verdict: %s", str(error) or "it timed out")
            return ""

    async def _answer(self, model: OpenAIUpstream, prompt: Prompt) -> str:
        if thinks := model in self._thinkers:
            prompt = replace(prompt, options=prompt.options | _ROOM_TO_THINK)
        async with aclosing(model.stream(prompt)) as reply:
            deltas = [delta async for delta in reply]
        answer = "".join(delta.text for delta in deltas)
        if thinks or deltas[-1].cut is not Reason.TOKEN_LIMIT or has_verdict(answer):
            return answer
        self._thinkers.add(model)
        return await self._answer(model, prompt)

    async def close(self) -> None:
        for model in self._models.values():
            await model.close()
