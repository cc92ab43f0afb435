"""Reads the body of a chat completion request. A field that isn't declared here goes no further."""

from typing import Annotated, Any, Literal, get_args

import msgspec
from msgspec import Meta

from earguard.core.messages import Message, ToolSpec
from earguard.core.private import Private
from earguard.core.turns.context import AppContext, Mode
from earguard.gateway.intake.limits import check_context, check_request
from earguard.upstream.openai import SAMPLING_OPTIONS
from earguard.web.errors import invalid_field
from earguard.web.json_body import parse_json

MAX_MESSAGES = 10_000
MAX_SCHEMA_DEPTH = 64
MAX_TOOLS = 512

# A body this short has no room to be over any limit.
SHORT_BYTES = 10_000
_OPTIONS = ("model", "parallel_tool_calls", "tool_choice", *sorted(SAMPLING_OPTIONS))
_CONTAINERS = (dict, list)
ACCEPTED = {
    "mode": f"expected one of {', '.join(get_args(Mode))}",
    "role": f"expected one of {', '.join(get_args(Message.__annotations__['role']))}",
    "tool_choice": "expected auto, none, required or a function",
    "type": "only text is accepted, since images, audio and files can't be screened",
}
Name = Annotated[str, Meta(max_length=256)]


class ChatFunction(Private, frozen=True):
    name: Name
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None


class ChatTool(Private, frozen=True):
    type: str = "function"
    function: ChatFunction | None = None


class _StreamOptions(Private, frozen=True):
    include_usage: bool | None = None


class _ResponseFormat(Private, frozen=True):
    type: str = "text"


class ChatBody(Private, frozen=True):
    messages: Annotated[tuple[Message, ...], Meta(min_length=1, max_length=MAX_MESSAGES)]
    model: Name | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = None
    earguard: AppContext | None = None
    tools: Annotated[tuple[ChatTool, ...], Meta(max_length=MAX_TOOLS)] | None = None
    tool_choice: Literal["auto", "none", "required"] | ChatTool | None = None
    parallel_tool_calls: bool | None = None
    frequency_penalty: float | None = None
    max_completion_tokens: int | None = None
    max_tokens: int | None = None
    presence_penalty: float | None = None
    reasoning_effort: Name | None = None
    response_format: _ResponseFormat | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    temperature: float | None = None
    top_p: float | None = None

    @property
    def wants_usage(self) -> bool:
        return bool(self.stream_options and self.stream_options.include_usage)

    @property
    def wants_json(self) -> bool:
        return bool(self.response_format and self.response_format.type != "text")

    def options(self) -> dict[str, Any]:
        given = {name: value for name in _OPTIONS if (value := getattr(self, name)) is not None}
        options: dict[str, Any] = msgspec.to_builtins(given)
        return options

    def tool_specs(self) -> tuple[ToolSpec, ...]:
        """Only functions: a provider's hosted tools would run where no policy can stop them."""
        specs: list[ToolSpec] = []
        schemas = [tool.function and tool.function.parameters for tool in self.tools or ()]
        has_deep_schema = _is_too_deep(schemas)
        for index, tool in enumerate(self.tools or ()):
            if has_deep_schema and _is_too_deep([schemas[index]]):
                problem = f"nested more than {MAX_SCHEMA_DEPTH} levels deep"
                raise invalid_field(f"tools[{index}].function.parameters", problem)
            if tool.function:
                specs.append({"type": "function", "function": msgspec.to_builtins(tool.function)})
            elif tool.type == "function":
                raise invalid_field(f"tools[{index}].function", "it is required")
        return tuple(specs)


def parse_chat(raw: bytes) -> ChatBody:
    # `earguard` is the only object in the body that refuses unknown fields.
    body = parse_json(raw, ChatBody, accepted=ACCEPTED, closed=AppContext)
    if len(raw) > SHORT_BYTES:
        check_request(body.messages, body.tools or (), body.earguard or AppContext())
    return body


def parse_context(raw: bytes) -> AppContext:
    context = parse_json(raw, AppContext, accepted=ACCEPTED)
    check_context(context)
    return context


def _is_too_deep(schemas: list[Any]) -> bool:
    level: list[Any] = [schemas]
    for _ in range(MAX_SCHEMA_DEPTH + 1):
        level = [
            item
            for container in level
            for item in (container.values() if type(container) is dict else container)
            if type(item) in _CONTAINERS
        ]
        if not level:
            return False
    return True
