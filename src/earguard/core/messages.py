"""A history in the OpenAI chat format, which the gateway and every framework hand over."""

from typing import Any, Literal

from earguard.core.private import Private

ToolSpec = dict[str, Any]
"""A tool definition in the OpenAI format: `{"type": "function", "function": {"name": ...}}`."""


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
