"""Finding the transcript in an OpenAI request, or in a Vapi or Retell call."""

from contextlib import suppress
from datetime import datetime
from typing import Any

from earguard.core.messages import Message, ToolSpec
from earguard.core.turns.context import AppContext
from earguard.replay.recordings.call import Call
from earguard.replay.recordings.entries import FormatError, as_shape, parse_entry

# The fullest first.
_TRANSCRIPTS = (
    "artifact.messages",
    "messages",
    "artifact.messagesOpenAIFormatted",
    "transcript_with_tool_calls",
    "scrubbed_transcript_with_tool_calls",
    "transcript_object",
)
_TOOLS = ("tools", "assistant.model.tools")
_IDS = ("call_id", "call.id", "id", "session_id", "conversation_id")
# A call that never connected has no transcript, but has one of these.
_PLATFORM_KEYS = ("call_status", "endedReason", "orgId")
_FINAL_EVENTS = ("end-of-call-report", "call_ended", "call_analyzed")
_LATEST_MS = 4_102_444_800_000


def parse_call(value: object, place: str = "") -> Call:
    """A list of messages, or an object that holds one, as decoded from JSON. Raises `ValueError`."""
    call = {"messages": value} if isinstance(value, list) else value
    if not isinstance(call, dict):
        raise FormatError("expected a call or a message, written as a JSON object")
    try:
        context = as_shape(call.get("earguard") or {}, AppContext)
    except FormatError as error:
        raise FormatError(f"earguard: {error}") from None
    return Call(_messages(call), _tools(call), context, id_of(call), place, _started_ms(call))


def webhook_of(value: object) -> tuple[bool, object] | None:
    """If `value` is a platform's webhook: whether it comes after the call's end, and the call in it."""
    if isinstance(event := _first(value, "message.type"), str):
        return event in _FINAL_EVENTS, _first(value, "message")
    if isinstance(event := _first(value, "event"), str) and (call := _first(value, "call")):
        return event in _FINAL_EVENTS, call
    return None


def id_of(call: object, keys: tuple[str, ...] = _IDS) -> str:
    found = _first(call, *keys)
    return str(found) if isinstance(found, str | int) else ""


def _messages(call: dict[str, Any]) -> tuple[Message, ...]:
    key = next((key for key in _TRANSCRIPTS if _first(call, key)), None)
    if key is None:
        if _first(call, "transcript", "artifact.transcript"):
            raise FormatError("the transcript is plain text; export messages or transcript_with_tool_calls")
        if call.get("messages") == [] or any(key in call for key in _PLATFORM_KEYS):
            return ()
        raise FormatError("expected a message with a role, or a call with messages or transcript_object")
    if not isinstance(entries := _first(call, key), list):
        raise FormatError(f"{key} must be a list")
    messages = []
    for index, entry in enumerate(entries):
        try:
            messages.append(parse_entry(entry))
        except FormatError as error:
            raise FormatError(f"{key}[{index}]: {error}") from None
    return tuple(filter(None, messages))


def _tools(call: dict[str, Any]) -> tuple[ToolSpec, ...]:
    tools = _first(call, *_TOOLS) or []
    if not isinstance(tools, list):
        raise FormatError("tools must be a list")
    # A platform's built-in tools have no definition.
    functions = (tool["function"] for tool in tools if isinstance(_first(tool, "function.name"), str))
    return tuple({"type": "function", "function": function} for function in functions)


def _started_ms(call: dict[str, Any]) -> int | None:
    started = _first(call, "start_timestamp", "startedAt")
    if isinstance(started, str):
        with suppress(ValueError):
            started = datetime.fromisoformat(started).timestamp() * 1000
    return int(started) if isinstance(started, int | float) and 0 < started < _LATEST_MS else None


def _first(value: object, *paths: str) -> Any:
    """What is at the first of these dotted paths that has anything."""
    for path in paths:
        found = value
        for key in path.split("."):
            found = found.get(key) if isinstance(found, dict) else None
        if found:
            return found
    return None
