"""A history in the OpenAI chat format, which the gateway and every framework hand over."""

from collections.abc import Iterable
from typing import Any, Literal, Self

from msgspec.structs import replace

from earguard.core.envelope import ToolCall
from earguard.core.private import Private

ToolSpec = dict[str, Any]
"""A tool definition in the OpenAI format: `{"type": "function", "function": {"name": ...}}`."""

# Where earguard keeps a call's history itself, it forgets all but this many messages.
MESSAGES_KEPT = 400


class Part(Private, frozen=True):
    # Images, audio and files can't be screened, so they are refused rather than passed on.
    type: Literal["text", "refusal"]
    text: str = ""


class Function(Private, frozen=True):
    name: str
    arguments: str = "{}"


class MessageCall(Private, frozen=True):
    function: Function
    id: str = ""

    @classmethod
    def of(cls, call: ToolCall) -> Self:
        return cls(Function(call.name, call.arguments), call.id)


class Message(Private, frozen=True):
    shown = ("role",)

    role: Literal["system", "developer", "user", "assistant", "tool", "function"]
    content: str | tuple[Part, ...] | None = None
    tool_calls: tuple[MessageCall, ...] | None = None
    tool_call_id: str | None = None
    # Who said it, where several people share a history.
    name: str | None = None

    @property
    def text(self) -> str:
        content = self.content or ""
        return content if isinstance(content, str) else "\n".join(part.text for part in content)


def assistant_message(text: str, calls: Iterable[ToolCall]) -> Message:
    return Message("assistant", text, tuple(map(MessageCall.of, calls)) or None)


def with_calls_joined(messages: Iterable[Message]) -> tuple[Message, ...]:
    """Some protocols give each call as an item of its own. Here a reply's words and calls are one message."""
    joined: list[Message] = []
    for message in messages:
        if message.tool_calls and joined and (last := joined[-1]).role == "assistant":
            joined[-1] = replace(last, tool_calls=(*(last.tool_calls or ()), *message.tool_calls))
        else:
            joined.append(message)
    return tuple(joined)


def written_call(call: ToolCall) -> dict[str, Any]:
    """An item of a message's `tool_calls`, ready to be JSON."""
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def tool_name(tool: ToolSpec) -> str | None:
    function = tool.get("function")
    name = function.get("name") if isinstance(function, dict) else None
    return name if isinstance(name, str) else None
