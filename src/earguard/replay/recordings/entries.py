"""One entry of a transcript, in OpenAI's, Vapi's or Retell's spelling, as an OpenAI message."""

import json
from contextlib import suppress
from typing import Any, TypeVar

import msgspec
from msgspec import field

from earguard.core.messages import Function, Message, MessageCall
from earguard.core.private import Private

_Shape = TypeVar("_Shape")
# Retell's notes on its own flow, and the person that a call was handed to. No model is asked about them.
_ASIDES = ("node_transition", "transfer_target", "sms")
_TEXT_PARTS = ("text", "input_text", "output_text", "refusal")


class FormatError(ValueError):
    """The message names keys, and never quotes what anyone said."""


class _Function(Private, frozen=True):
    name: str
    arguments: Any = None


class _ToolCall(Private, frozen=True):
    function: _Function
    id: str | int | None = None


class _Part(Private, frozen=True):
    type: str = "text"
    text: str = ""
    refusal: str = ""


class _Entry(Private, frozen=True):
    role: str
    content: Any = None
    tool_calls: tuple[_ToolCall, ...] | None = None
    tool_call_id: str | int | None = None
    function_call: _Function | None = None
    # Vapi's.
    message: str | None = None
    result: Any = None
    error: Any = None
    vapi_calls: tuple[_ToolCall, ...] | None = field(default=None, name="toolCalls")
    vapi_call_id: str | None = field(default=None, name="toolCallId")
    # Retell's.
    name: str | None = None
    arguments: Any = None
    digit: str = ""


def as_shape(value: object, shape: type[_Shape]) -> _Shape:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`", "").replace(" - at $.", " in ").replace(" - at $", " in ")
        raise FormatError(cause[0].lower() + cause[1:]) from None


def parse_entry(value: object) -> Message | None:
    """None for an entry that is no part of the conversation with the model."""
    message = _message(value)
    # An exporter that cuts a text short can leave half an emoji, which no request could carry.
    return message and msgspec.structs.replace(
        message, content=message.text.encode(errors="replace").decode()
    )


def _message(value: object) -> Message | None:
    entry = as_shape(value, _Entry)
    call_id = str(entry.tool_call_id or entry.vapi_call_id or "")
    match entry.role.strip().lower():
        case "user":
            return Message("user", _words(entry, value))
        case "dtmf":
            return Message("user", entry.digit)
        case "system":
            return Message("system", _words(entry, value))
        case "developer":
            return Message("developer", _words(entry, value))
        case "assistant" | "bot" | "agent" | "tool_calls":
            calls = [_call(call.function, call.id) for call in entry.tool_calls or entry.vapi_calls or ()]
            calls += [_call(entry.function_call, "")] if entry.function_call else []
            return Message("assistant", _text(entry), tuple(calls))
        case "tool_call_invocation" if entry.name:
            return Message("assistant", "", (_call(_Function(entry.name, entry.arguments), call_id),))
        case "tool_call_invocation":
            raise FormatError("a tool call has no name")
        case "tool" | "function" | "tool_call_result":
            return Message("tool", _result(entry), tool_call_id=call_id)
        case role if role in _ASIDES:
            return None
    raise FormatError("unknown role; use system, user, assistant or tool, or Vapi's or Retell's own")


def _words(entry: _Entry, value: Any) -> str:
    if "content" not in value and "message" not in value:
        raise FormatError("it has no content")
    return _text(entry)


def _text(entry: _Entry) -> str:
    if entry.content is None or isinstance(entry.content, str):
        return entry.content or entry.message or ""
    if not isinstance(entry.content, list):
        raise FormatError("content must be text, or a list of text parts")
    parts = as_shape(entry.content, list[_Part])
    if any(part.type not in _TEXT_PARTS for part in parts):
        raise FormatError("only text can be replayed, since images, audio and files can't be screened")
    return "\n".join(part.text or part.refusal for part in parts)


def _result(entry: _Entry) -> str:
    result = next((each for each in (entry.content, entry.result, entry.error) if each is not None), "")
    if isinstance(result, list) and all(_is_text_part(part) for part in result) and result:
        return "\n".join(part["text"] for part in result)
    return _as_json(result)


def _is_text_part(part: object) -> bool:
    return isinstance(part, dict) and part.get("type") in _TEXT_PARTS and isinstance(part.get("text"), str)


def _call(function: _Function, call_id: str | int | None) -> MessageCall:
    return MessageCall(Function(function.name, _as_json(function.arguments or {})), str(call_id or ""))


def _as_json(value: object) -> str:
    """Exports hold arguments and results as JSON text, already decoded, or encoded a second time."""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    if value.startswith(('"{', '"[')):
        with suppress(ValueError):
            return str(json.loads(value))
    return value
