"""Any server that speaks OpenAI's chat completions."""

from collections.abc import AsyncGenerator, Callable, Collection, Mapping
from typing import Any

import aiohttp
import msgspec

from earguard.core.prompt import ChatMessage, Prompt
from earguard.upstream import Delta, EagerUpstream, UpstreamError
from earguard.upstream.openai_reply import ReplyReader, error_code
from earguard.upstream.quirks import (
    JSON_SCHEMA,
    ONE_SYSTEM_MESSAGE,
    QUIRKS,
    REPLAY_REASONING,
    Reasoning,
    reply_schema,
    with_one_system_message,
)
from earguard.upstream.server import Server, connection_errors, is_streamed, let_body_end, raise_for_status
from earguard.upstream.tap import read_eagerly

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


class OpenAIUpstream(EagerUpstream):
    """`base_url` is what an OpenAI client takes. `model` replaces the one that a request names.

    `extra_body` sets fields of every request, and removes those that it sets to None.
    """

    def __init__(
        self,
        base_url: str,
        model: str | None = None,
        key: str | None = None,
        *,
        extra_body: Mapping[str, object] | None = None,
        quirks: Collection[str] = (),
    ) -> None:
        self._server = Server(base_url, key, _COMPLETIONS)
        self.completions_url = self._server.url(_COMPLETIONS)
        self.model = model
        self._extra_body = dict(extra_body or {})
        if taken := [name for name in _OWN_FIELDS if name in self._extra_body]:
            raise ValueError(f"the upstream's extra body can't set {taken[0]!r}, which earguard writes")
        if unknown := [quirk for quirk in quirks if quirk not in QUIRKS]:
            raise ValueError(f"{unknown[0]!r} is not an upstream quirk; they are {', '.join(QUIRKS)}")
        self._takes_schema = JSON_SCHEMA in quirks
        self._one_system_message = ONE_SYSTEM_MESSAGE in quirks
        self._reasoning = Reasoning() if REPLAY_REASONING in quirks else None

    async def stream(
        self, prompt: Prompt, take: Callable[[Delta], bool] | None = None
    ) -> AsyncGenerator[Delta, None]:
        body = msgspec.json.encode(self._body(prompt))
        with connection_errors():
            async with await self.post(body, prompt.request_id) as response:
                await raise_for_status(response, error_code)
                reader = ReplyReader(streamed=is_streamed(response))
                if take:
                    await read_eagerly(response, lambda read: take(reader.feed(read)) and not reader.done)
                    yield Delta()  # So that a reader who has had enough can leave.
                while not reader.done and (received := await response.content.readany()):
                    yield reader.feed(received)
                last = reader.finish()
                await let_body_end(response)
        if self._reasoning:
            self._reasoning.keep(prompt, last.calls, "".join(reader.reasoning))
        yield last

    async def post(self, body: bytes, request_id: str) -> aiohttp.ClientResponse:
        """Send a request as it is. Releasing the response before its end closes the connection."""
        return await self._server.post(self.completions_url, body, request_id)

    async def models(self) -> list[str]:
        """The names of the models that a request may choose."""
        if self.model:
            return [self.model]
        with connection_errors():
            async with await self._server.get(self._server.url("/models")) as response:
                await raise_for_status(response, error_code)
                body = await response.read()
        try:
            return [model.id for model in msgspec.json.decode(body, type=_ModelList).data]
        except (ValueError, RecursionError):
            raise UpstreamError("the model's server sent something that is not a list of models") from None

    async def close(self) -> None:
        await self._server.close()

    def _body(self, prompt: Prompt) -> dict[str, Any]:
        body = {name: value for name, value in prompt.options.items() if name in SAMPLING_OPTIONS}
        if model := self.model or prompt.options.get("model"):
            body["model"] = model
        body.update(messages=self._messages(prompt), stream=True, stream_options={"include_usage": True})
        if prompt.tools:
            body.update(_tool_options(prompt), tools=prompt.tools)
        elif prompt.json_turn_id and self._takes_schema:
            body["response_format"] = reply_schema(prompt.json_turn_id)
        elif prompt.json_turn_id:
            body["response_format"] = {"type": "json_object"}
        for name, value in self._extra_body.items():
            if value is None:
                body.pop(name, None)
            else:
                body[name] = value
        return body

    def _messages(self, prompt: Prompt) -> list[ChatMessage]:
        messages = with_one_system_message(prompt.messages) if self._one_system_message else prompt.messages
        return self._reasoning.replayed(prompt, messages) if self._reasoning else messages


class _Model(msgspec.Struct):
    id: str


class _ModelList(msgspec.Struct):
    data: list[_Model]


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
