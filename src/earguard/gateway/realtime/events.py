"""What a Realtime client may send, and the two sets of names that the protocol has had."""

import secrets
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta

from earguard.core.messages import Function, Message, MessageCall
from earguard.core.private import Private
from earguard.web.errors import invalid_field
from earguard.web.json_body import parse_json

Json = dict[str, Any]

# Marks the ids of the client's events that go on to the vendor, so that an error finds its way back.
CLIENTS = "client:"

_Id = Annotated[str, Meta(max_length=512)]
_REQUIRED = {
    "message": ("role", "content"),
    "item_reference": ("role", "content"),
    "function_call": ("name", "arguments"),
    "function_call_output": ("call_id", "output"),
}


class Names(NamedTuple):
    modalities: str
    with_audio: tuple[str, ...]
    item_added: str
    item_done: str | None
    # What stands before "text", "audio" and "audio_transcript" in a reply's events and parts.
    output: str


CURRENT = Names(
    "output_modalities", ("audio",), "conversation.item.added", "conversation.item.done", "output_"
)
OLDER = Names("modalities", ("text", "audio"), "conversation.item.created", None, "")


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(10)}"


class Part(Private, frozen=True):
    type: str
    text: str | None = None
    transcript: str | None = None


class Item(Private, frozen=True):
    type: Literal["message", "function_call", "function_call_output", "item_reference"] = "message"
    id: _Id | None = None
    role: Literal["system", "user", "assistant"] | None = None
    content: tuple[Part, ...] | None = None
    call_id: _Id | None = None
    name: _Id | None = None
    arguments: str | None = None
    output: str | None = None

    def message(self) -> Message:
        for name in _REQUIRED[self.type]:
            if getattr(self, name) is None:
                raise invalid_field(f"item.{name}", "it is required")
        if self.type == "function_call":
            call = MessageCall(Function(self.name or "", self.arguments or "{}"), self.call_id or "")
            return Message("assistant", tool_calls=(call,))
        if self.type == "function_call_output":
            return Message("tool", self.output or "", tool_call_id=self.call_id)
        assert self.role
        texts = [part.transcript if part.text is None else part.text for part in self.content or ()]
        if None in texts and self.role != "assistant":
            problem = "only text can be screened, so send audio through input_audio_buffer, and no images"
            raise invalid_field("item.content", problem)
        return Message(self.role, "\n".join(filter(None, texts)))


class Asked(Private, frozen=True):
    """What `response.create` may set. The session's own updates are read with it too."""

    instructions: str | None = None
    tools: list[Json] | None = None
    tool_choice: str | Json | None = None
    modalities: list[str] | None = None
    output_modalities: list[str] | None = None
    max_output_tokens: int | Literal["inf"] | None = None
    max_response_output_tokens: int | Literal["inf"] | None = None
    temperature: float | None = None
    metadata: Json | None = None
    conversation: str | None = None
    input: tuple[Item, ...] | None = None

    @property
    def is_aloud(self) -> bool:
        return "audio" in (self.modalities or ["audio"])

    @property
    def is_out_of_band(self) -> bool:
        return self.conversation == "none"

    @property
    def is_aside(self) -> bool:
        """Whether it is something other than the conversation's next turn."""
        return self.is_out_of_band or self.input is not None


class ClientEvent(Private, frozen=True):
    type: str
    event_id: _Id | None = None
    audio: str = ""
    session: Json | None = None
    response: Asked | None = None
    response_id: _Id | None = None
    item: Item | None = None
    item_id: _Id = ""
    previous_item_id: _Id | None = None
    audio_end_ms: Annotated[int, Meta(ge=0)] = 0


def parse_event(frame: bytes) -> ClientEvent:
    return parse_json(frame, ClientEvent)
