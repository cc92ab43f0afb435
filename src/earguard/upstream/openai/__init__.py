"""Any server that speaks OpenAI's chat completions."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Collection, Mapping
from typing import Any

import aiohttp
import msgspec
from msgspec.structs import replace

from earguard.core.turns.prompt import Prompt
from earguard.upstream import Delta, UpstreamError
from earguard.upstream.openai.lessons import ALTERNATE, FILL_REASONING, Lesson, Lessons, apply, lessons_in
from earguard.upstream.openai.quirks import (
    JSON_SCHEMA,
    LATER_SYSTEM_MESSAGES,
    ONE_SYSTEM_MESSAGE,
    QUIRKS,
    REPLAY_REASONING,
    reply_schema,
)
from earguard.upstream.openai.reasoning import bookmark_with, with_reasoning
from earguard.upstream.openai.refusals import Refusal
from earguard.upstream.openai.reply import ReplyReader, error_code
from earguard.upstream.roles import with_one_system_message, with_user_turns
from earguard.upstream.server import (
    Server,
    connection_errors,
    is_streamed,
    let_body_end,
    raise_for_status,
    short_body,
)

log = logging.getLogger("earguard")

# Anything else could carry unscreened text to the model, or bring back something that the gate can't read.
SAMPLING_OPTIONS = frozenset(
    {
        "frequency_penalty",
        "max_completion_tokens",
        "max_tokens",
        "presence_penalty",
        "reasoning_effort",
        "seed",
        "stop",
        "temperature",
        "top_p",
    }
)

_COMPLETIONS = "/chat/completions"
_OWN_FIELDS = ("messages", "stream", "tools")
_MOST_LESSONS_PER_REQUEST = 10
# How long the usage and [DONE] may take to follow a finish reason.
_AFTER_ENDING_S = 0.25
_QUIRK_LESSONS = {ONE_SYSTEM_MESSAGE: ALTERNATE, REPLAY_REASONING: FILL_REASONING}


class OpenAIUpstream:
    """`base_url` is what an OpenAI client takes. `model` replaces the one that a request names.

    `extra_body` sets fields of every request, and removes those that it sets to None.
    `reasoning_tokens` are added to a `max_tokens` that has to be sent as `max_completion_tokens`.
    """

    def __init__(
        self,
        base_url: str,
        model: str | None = None,
        key: str | None = None,
        *,
        extra_body: Mapping[str, object] | None = None,
        quirks: Collection[str] = (),
        reasoning_tokens: int = 8192,
    ) -> None:
        self.server = Server(base_url, key, _COMPLETIONS)
        self.completions_url = self.server.url(_COMPLETIONS)
        self.model = model
        self._extra_body = dict(extra_body or {})
        if taken := [name for name in _OWN_FIELDS if name in self._extra_body]:
            raise ValueError(f"the upstream's extra body can't set {taken[0]!r}, which earguard writes")
        if unknown := [quirk for quirk in quirks if quirk not in QUIRKS]:
            raise ValueError(f"{unknown[0]!r} is not an upstream quirk; they are {', '.join(QUIRKS)}")
        self._takes_schema = JSON_SCHEMA in quirks
        self._keeps_system_role = LATER_SYSTEM_MESSAGES in quirks and ONE_SYSTEM_MESSAGE not in quirks
        self._told = [lesson for quirk, lesson in _QUIRK_LESSONS.items() if quirk in quirks]
        self._lessons = Lessons()
        self._reasoning_tokens = reasoning_tokens

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        model = str(self._extra_body.get("model") or self.model or prompt.options.get("model") or "")
        with connection_errors():
            async with await self._accepted(prompt, model) as response:
                reader = ReplyReader(streamed=is_streamed(response))
                while not reader.has_ending and (received := await response.content.readany()):
                    yield reader.feed(received)
                last_call = _after_ending()
                while not reader.done and (received := await _read_by(last_call, response)):
                    yield (delta := reader.feed(received))
                    last_call = last_call if delta.is_idle else _after_ending()
                last = reader.finish()
                await let_body_end(response)
        bookmark = bookmark_with(
            prompt.bookmark, model, last.calls, reader.call_extras(), reader.reasoning(), prompt.speaker_id
        )
        yield replace(last, bookmark=bookmark) if bookmark else last

    async def post(self, body: bytes, request_id: str) -> aiohttp.ClientResponse:
        """Send a request as it is. Releasing the response before its end closes the connection."""
        return await self.server.post(self.completions_url, body, request_id)

    async def models(self) -> list[str]:
        """The names of the models that a request may choose."""
        if self.model:
            return [self.model]
        with connection_errors():
            async with await self.server.get(self.server.url("/models")) as response:
                await raise_for_status(response, error_code)
                body = await response.read()
        try:
            return [model.id for model in msgspec.json.decode(body, type=_ModelList).data]
        except (ValueError, RecursionError):
            raise UpstreamError("the model's server sent something that is not a list of models") from None

    async def close(self) -> None:
        await self.server.close()

    async def _accepted(self, prompt: Prompt, model: str) -> aiohttp.ClientResponse:
        """Ask, and ask again after each refusal that shows what to change."""
        subject = model, bool(prompt.tools)
        lessons, tried = self._told + self._lessons.about(subject), list[tuple[Refusal, Lesson]]()
        while True:
            body = self._body(prompt, model, lessons)
            response = await self._send(msgspec.json.encode(body), prompt.request_id)
            if response.status == 200:
                self._lessons.keep(subject, tried)
                return response
            async with response:
                refusal = Refusal(response.status, await short_body(response), model)
            untried = (new for new in lessons_in(refusal, body, self._extra_body) if new not in lessons)
            if len(tried) == _MOST_LESSONS_PER_REQUEST or (lesson := next(untried, None)) is None:
                raise UpstreamError(refusal.explained(body, self._extra_body))
            log.warning("The model's server refused a request, so %s", lesson)
            lessons.append(lesson)
            tried.append((refusal, lesson))

    async def _send(self, body: bytes, request_id: str) -> aiohttp.ClientResponse:
        """A server may close a kept connection just as it is used again. Asking twice has no side effect."""
        try:
            return await self.server.post_patiently(self.completions_url, body, request_id)
        except aiohttp.ClientConnectorError:
            raise
        except (aiohttp.ServerDisconnectedError, aiohttp.ClientOSError, ConnectionResetError):
            return await self.server.post_patiently(self.completions_url, body, request_id)

    def _body(self, prompt: Prompt, model: str, lessons: list[Lesson]) -> dict[str, Any]:
        body = {name: value for name, value in prompt.options.items() if name in SAMPLING_OPTIONS}
        if model:
            body["model"] = model
        messages = prompt.messages if self._keeps_system_role else with_one_system_message(prompt.messages)
        messages = with_reasoning(with_user_turns(messages), prompt.bookmark, model, prompt.speaker_id)
        body.update(messages=messages, stream=True, stream_options={"include_usage": True})
        if prompt.tools:
            body.update(_tool_options(prompt), tools=prompt.tools)
        elif prompt.json_turn_id and self._takes_schema:
            body["response_format"] = reply_schema(prompt.json_turn_id)
        elif prompt.json_turn_id:
            body["response_format"] = {"type": "json_object"}
        apply(lessons, body, self._extra_body, self._reasoning_tokens)
        for name, value in self._extra_body.items():
            if value is None:
                body.pop(name, None)
            else:
                body[name] = value
        return body


class _Model(msgspec.Struct):
    id: str


class _ModelList(msgspec.Struct):
    data: list[_Model]


def _after_ending() -> float:
    return asyncio.get_running_loop().time() + _AFTER_ENDING_S


async def _read_by(deadline: float, response: aiohttp.ClientResponse) -> bytes:
    """The reply is whole, so a server that now stalls or hangs up has done no harm."""
    try:
        async with asyncio.timeout_at(deadline):
            return await response.content.readany()
    except (TimeoutError, aiohttp.ClientError):
        return b""


def _tool_options(prompt: Prompt) -> dict[str, Any]:
    """The client chose these for its own list of tools, which the policy may since have shortened."""
    options: dict[str, Any] = {}
    if (parallel := prompt.options.get("parallel_tool_calls")) is not None:
        options["parallel_tool_calls"] = parallel
    match prompt.options.get("tool_choice"):
        case "auto" | "none" | "required" as choice:
            options["tool_choice"] = choice
        case {"function": {"name": name}} if any(tool["function"]["name"] == name for tool in prompt.tools):
            options["tool_choice"] = {"type": "function", "function": {"name": name}}
    return options
