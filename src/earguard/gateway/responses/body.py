"""Reads a Responses request as a chat completion request. A field that isn't declared here is dropped."""

from typing import Annotated, Any, Literal

from msgspec import Meta, ValidationError, convert

from earguard.core.messages import Function, Message, MessageCall, with_calls_joined
from earguard.core.private import Private
from earguard.core.turns.context import AppContext
from earguard.gateway.body import ACCEPTED, MAX_MESSAGES, MAX_TOOLS, ChatBody, ChatFunction, ChatTool, Name
from earguard.web.errors import invalid_field
from earguard.web.json_body import parse_json

_ACCEPTED = {**ACCEPTED, "role": "expected one of system, developer, user, assistant"}
_UNGUARDED = {
    "background": "a guarded reply is given at once; leave it out",
    "conversation": "earguard keeps no such objects; use previous_response_id, or send the history",
    "prompt": "a prompt that the provider keeps can't be screened; send it as instructions",
}


class _Part(Private, frozen=True):
    type: Literal["input_text", "output_text", "refusal"]
    text: str = ""


class _Item(Private, frozen=True):
    type: str | None = None
    id: str | None = None
    role: Literal["system", "developer", "user", "assistant"] | None = None
    call_id: str | None = None
    name: str | None = None
    arguments: str = "{}"
    # Left unread until the item's type is known, since other types give them other shapes.
    content: Any = None
    output: Any = None


class _Tool(Private, frozen=True):
    type: str = "function"
    name: Name | None = None
    description: str | None = None
    parameters: dict[str, Any] | None = None
    strict: bool | None = None

    def for_chat(self, param: str) -> ChatTool:
        if self.type != "function":
            problem = "only function tools are accepted, since others run where no policy can stop them"
            raise invalid_field(f"{param}.type", problem)
        if not self.name:
            raise invalid_field(f"{param}.name", "it is required")
        return ChatTool(function=ChatFunction(self.name, self.description, self.parameters, self.strict))


class _Format(Private, frozen=True):
    type: str = "text"


class _Text(Private, frozen=True):
    format: _Format | None = None


class _Reasoning(Private, frozen=True):
    effort: Name | None = None


class ResponsesBody(Private, frozen=True):
    input: str | Annotated[tuple[_Item, ...], Meta(max_length=MAX_MESSAGES)] = ()
    instructions: str | None = None
    previous_response_id: Name | None = None
    store: bool | None = None
    model: Name | None = None
    stream: bool | None = None
    earguard: AppContext | None = None
    tools: Annotated[tuple[_Tool, ...], Meta(max_length=MAX_TOOLS)] | None = None
    tool_choice: Literal["auto", "none", "required"] | _Tool | None = None
    parallel_tool_calls: bool | None = None
    max_output_tokens: int | None = None
    temperature: float | None = None
    top_p: float | None = None
    reasoning: _Reasoning | None = None
    text: _Text | None = None
    user: Name | None = None
    safety_identifier: Name | None = None
    background: bool | None = None
    conversation: object = None
    prompt: object = None

    @property
    def item_ids(self) -> list[str]:
        return [] if isinstance(self.input, str) else [item.id for item in self.input if item.id]

    def messages(self) -> tuple[Message, ...]:
        if isinstance(self.input, str):
            return (Message("user", self.input),)
        items = ((index, item) for index, item in enumerate(self.input) if item.type != "reasoning")
        return with_calls_joined(_message(item, f"input[{index}]") for index, item in items)

    def for_chat(self, history: tuple[Message, ...]) -> ChatBody:
        choice = self.tool_choice
        return ChatBody(
            messages=history
            if self.instructions is None
            else (Message("system", self.instructions), *history),
            model=self.model,
            earguard=self.earguard,
            tools=tuple(tool.for_chat(f"tools[{index}]") for index, tool in enumerate(self.tools or ())),
            tool_choice=choice.for_chat("tool_choice") if isinstance(choice, _Tool) else choice,
            parallel_tool_calls=self.parallel_tool_calls,
            max_completion_tokens=self.max_output_tokens,
            reasoning_effort=self.reasoning.effort if self.reasoning else None,
            temperature=self.temperature,
            top_p=self.top_p,
        )


def parse_responses(raw: bytes) -> ResponsesBody:
    body = parse_json(raw, ResponsesBody, accepted=_ACCEPTED, closed=AppContext)
    for name, problem in _UNGUARDED.items():
        if getattr(body, name):
            raise invalid_field(name, problem)
    if body.text and body.text.format and body.text.format.type != "text":
        raise invalid_field("text.format", "a guarded reply is speech; get structured data from a tool call")
    if not (body.input or body.instructions or body.previous_response_id):
        raise invalid_field("input", "it is required")
    return body


def _message(item: _Item, param: str) -> Message:
    match item:
        case _Item(type="message" | None, role=role) if role:
            return Message(role, _text(item.content, f"{param}.content"))
        case _Item(type="function_call", call_id=str(call_id), name=str(name)):
            return Message("assistant", None, (MessageCall(Function(name, item.arguments), call_id),))
        case _Item(type="function_call_output", call_id=str(call_id)):
            return Message("tool", _text(item.output, f"{param}.output"), tool_call_id=call_id)
    raise invalid_field(
        param,
        "expected a message with a role, a function_call with a name and a call_id, "
        "or a function_call_output with a call_id",
    )


def _text(content: object, param: str) -> str:
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        raise invalid_field(param, "expected a string or a list of parts")
    try:
        return "\n".join(part.text for part in convert(content, list[_Part]))
    except ValidationError:
        raise invalid_field(param, ACCEPTED["type"]) from None
