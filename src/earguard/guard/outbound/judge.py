"""Putting one question to the operator's `moderate` hook, and to the policy's judge."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import AsyncExitStack, aclosing, suppress

import aiohttp

from earguard.core.gate import without_markup
from earguard.core.moderation.questions import Question, Ruling
from earguard.core.moderation.services import (
    chat_messages,
    chat_ruling,
    service_path,
    service_request,
    service_ruling,
)
from earguard.core.policy import JudgeRules
from earguard.core.replies import Reason
from earguard.core.text.held import each_sentence
from earguard.core.turns.prompt import Prompt
from earguard.tasks import Tasks
from earguard.upstream import Delta, UpstreamError
from earguard.upstream.openai import OpenAIUpstream
from earguard.upstream.openai.reply import error_code
from earguard.upstream.server import Server, connection_errors, raise_for_status, short_body

log = logging.getLogger("earguard")

_OPTIONS = {"temperature": 0, "max_tokens": 8}
# For a model that spends the usual few tokens on reasoning.
_ROOM_TO_THINK = _OPTIONS | {"max_tokens": 2048, "reasoning_effort": "none"}
_FIRST_ANSWER_S = 10
_HEAR_OUT_S = 1


class Judge:
    def __init__(self, key: str | None, hook: Callable[[str], bool] | None = None) -> None:
        self._key, self.hook = key, hook
        self._services: dict[tuple[str, str], Server] = {}
        self._models: dict[tuple[str, str | None], OpenAIUpstream] = {}
        self._thinkers: set[OpenAIUpstream] = set()
        self._first_answers: dict[OpenAIUpstream, asyncio.Task[Ruling]] = {}
        self._endings = Tasks()

    async def rule(self, question: Question) -> Ruling:
        if self.hook_objects_to(question.spoken):
            return Ruling.FLAGGED
        if (rules := question.judge) is None:
            return Ruling.PASSED
        if rules.kind == "chat":
            return await self._ask_model(rules, question)
        return await _within(rules.deadline_s, self._ask_service(rules, question))

    def hook_objects_to(self, speech: str) -> bool:
        try:
            return bool(self.hook and any(map(self.hook, each_sentence(speech))))
        except Exception:  # a hook that fails has passed nothing
            return True

    async def _ask_service(self, rules: JudgeRules, question: Question) -> Ruling:
        if (address := (rules.url, path := service_path(rules))) not in self._services:
            self._services[address] = Server(rules.url, self._key, path)
        server = self._services[address]
        request = server.url(path), service_request(rules, question), question.turn_id
        with connection_errors():
            try:
                response = await server.post_patiently(*request)
            except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, ConnectionResetError):
                # A server may close a kept connection just as it is used again.
                response = await server.post_patiently(*request)
            async with response:
                await raise_for_status(response, error_code)
                return _readable(rules, service_ruling(rules, question, await short_body(response)))

    async def _ask_model(self, rules: JudgeRules, question: Question) -> Ruling:
        if (address := (rules.url, rules.model)) not in self._models:
            self._models[address] = OpenAIUpstream(*address, self._key, reasoning_tokens=0)
        model = self._models[address]
        first = self._first_answers.get(model)
        if first and not _came_to_nothing(first):
            return await _within(rules.deadline_s, self._answer(model, rules, question))
        # Learning what a model accepts can take more tries than a turn waits for, so one request runs on.
        answer = _within(rules.deadline_s + _FIRST_ANSWER_S, self._answer(model, rules, question))
        first = self._first_answers[model] = asyncio.create_task(answer)
        return await _within(rules.deadline_s, asyncio.shield(first))

    async def _answer(self, model: OpenAIUpstream, rules: JudgeRules, question: Question) -> Ruling:
        options = _ROOM_TO_THINK if (thinks := model in self._thinkers) else _OPTIONS
        prompt = Prompt(chat_messages(rules, question), options=options, request_id=question.turn_id)
        answer, cut = "", None
        async with AsyncExitStack() as reading:
            reply = await reading.enter_async_context(aclosing(model.stream(prompt)))
            async for delta in reply:
                answer, cut = answer + delta.text, delta.cut
                if delta.text and (ruling := chat_ruling(answer)) is not Ruling.MISSING:
                    self._endings.start(_hear_out(reply))
                    reading.pop_all()
                    return ruling
        if thinks or cut is not Reason.TOKEN_LIMIT or without_markup(answer).strip():
            return _readable(rules, Ruling.MISSING)
        self._thinkers.add(model)
        return await self._answer(model, rules, question)

    async def close(self) -> None:
        if tasks := {*self._first_answers.values(), *self._endings}:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        self._first_answers.clear()
        for model in self._models.values():
            await model.close()
        for service in self._services.values():
            await service.close()


async def _hear_out(reply: AsyncGenerator[Delta, None]) -> None:
    """Only an answer that is read to its end leaves the connection open for the next question."""
    with suppress(TimeoutError, UpstreamError):
        async with aclosing(reply), asyncio.timeout(_HEAR_OUT_S):
            async for _ in reply:
                pass


def _readable(rules: JudgeRules, ruling: Ruling) -> Ruling:
    if ruling is Ruling.MISSING:
        raise UpstreamError(f"its answer isn't one that a judge of the kind {rules.kind} gives")
    return ruling


def _came_to_nothing(answer: asyncio.Task[Ruling]) -> bool:
    return answer.done() and (
        answer.cancelled() or answer.exception() is not None or answer.result() is Ruling.MISSING
    )


async def _within(seconds: float, ruling: Awaitable[Ruling]) -> Ruling:
    try:
        async with asyncio.timeout(seconds):
            return await ruling
    except (TimeoutError, UpstreamError) as error:
        log.warning("The judge gave no verdict: %s", str(error) or "it timed out")
        return Ruling.MISSING
