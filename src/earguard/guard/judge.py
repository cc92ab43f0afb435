"""Asking the optional judge about one doubtful utterance."""

import asyncio
import logging
from contextlib import aclosing

from earguard.core.policy import JudgeRules
from earguard.core.prompt import Prompt
from earguard.upstream import UpstreamError
from earguard.upstream.openai import OpenAIUpstream

log = logging.getLogger("earguard")


class Judge:
    def __init__(self, key: str | None) -> None:
        self._key = key
        self._models: dict[tuple[str, str | None], OpenAIUpstream] = {}

    async def ask(self, rules: JudgeRules, prompt: Prompt) -> str:
        """The judge's answer, or "" if none came in time."""
        if (address := (rules.url, rules.model)) not in self._models:
            self._models[address] = OpenAIUpstream(*address, self._key)
        try:
            async with (
                asyncio.timeout(rules.timeout_s),
                aclosing(self._models[address].stream(prompt)) as reply,
            ):
                return "".join([delta.text async for delta in reply])
        except (TimeoutError, UpstreamError) as error:
            log.warning("The judge gave no verdict: %s", str(error) or "it timed out")
            return ""

    async def close(self) -> None:
        for model in self._models.values():
            await model.close()
