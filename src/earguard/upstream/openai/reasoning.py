"""What a provider wants back with its tool calls. It travels in the session's bookmark, unread."""

from collections.abc import Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import Any

import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.private import Private
from earguard.core.turns.prompt import ChatMessage

# A session is saved at every step, so it keeps only the latest replies' reasoning.
MAX_BOOKMARK_BYTES = 128 << 10

# The fields of a reply that go back with its calls.
CARRIED_FIELDS = ("reasoning_content", "encrypted_content", "reasoning_details", "thinking_blocks")

# Google's stand-in for the signature of a call that Gemini didn't make.
_UNSIGNED = {"google": {"thought_signature": "skip_thought_signature_validator"}}


class _Call(Private, frozen=True):
    id: str
    name: str
    digest: str
    extra: dict[str, Any] | None = None


class _Reply(Private, frozen=True):
    model: str
    calls: tuple[_Call, ...]
    fields: dict[str, Any] = {}
    speaker: str = ""


def bookmark_with(
    bookmark: str,
    model: str,
    calls: Sequence[ToolCall],
    extras: Sequence[dict[str, Any] | None],
    fields: dict[str, Any],
    speaker: str = "",
) -> str:
    """The bookmark after a reply, or "" if that leaves nothing to send back."""
    if not (calls and (fields or any(extras))):
        return ""
    made = (_Call(c.id, c.name, _digest(c.arguments), extra) for c, extra in zip(calls, extras, strict=True))
    kept, room = list[bytes](), MAX_BOOKMARK_BYTES
    for reply in (_Reply(model, tuple(made), fields, speaker), *_replies(bookmark)):
        if len(encoded := msgspec.json.encode(reply)) < room:
            kept.append(encoded)
            room -= len(encoded) + 1
    return f"[{b','.join(kept).decode()}]"


def with_reasoning(
    messages: list[ChatMessage], bookmark: str, model: str, speaker: str = ""
) -> list[ChatMessage]:
    """Give each call what came with it. Its id may have changed since, or its arguments, but not both."""
    own = (reply for reply in _replies(bookmark) if (reply.model, reply.speaker) == (model, speaker))
    made = [(reply, call) for reply in own for call in reply.calls]
    if not made:
        return messages
    shaped = [
        {**message, "tool_calls": [*map(dict, message["tool_calls"])]} if "tool_calls" in message else message
        for message in messages
    ]
    unmatched = [
        (message, call, _Call(call["id"], call["function"]["name"], _digest(call["function"]["arguments"])))
        for message in reversed(shaped)
        for call in reversed(message.get("tool_calls", ()))
    ]
    for same in (("id", "digest"), ("digest",), ("id",)):
        for message, call, shown in tuple(unmatched):
            if found := next((pair for pair in made if _agree(pair[1], shown, same)), None):
                made.remove(found)
                unmatched = [entry for entry in unmatched if entry[1] is not call]
                message.update(found[0].fields)
                if found[1].extra:
                    call["extra_content"] = found[1].extra
    return shaped


def with_every_reasoning_field(messages: list[ChatMessage]) -> list[ChatMessage]:
    """DeepSeek wants the field even on earguard's own sentences, for which it is empty."""
    return [{"reasoning_content": "", **m} if m["role"] == "assistant" else m for m in messages]


def with_every_signature(messages: list[ChatMessage]) -> list[ChatMessage]:
    """Gemini checks the first call of each message."""
    return [
        {**message, "tool_calls": [{"extra_content": _UNSIGNED, **calls[0]}, *calls[1:]]}
        if (calls := message.get("tool_calls"))
        else message
        for message in messages
    ]


def _replies(bookmark: str) -> list[_Reply]:
    """Latest first. A session that began with another kind of upstream has none."""
    if bookmark:
        with suppress(ValueError):
            return msgspec.json.decode(bookmark, type=list[_Reply])
    return []


def _agree(made: _Call, shown: _Call, fields: tuple[str, ...]) -> bool:
    return made.name == shown.name and all(getattr(made, name) == getattr(shown, name) for name in fields)


def _digest(arguments: str) -> str:
    """The same however a platform spaces or orders the JSON."""
    canonical = arguments.encode(errors="replace")
    with suppress(ValueError, RecursionError):
        canonical = msgspec.json.encode(msgspec.json.decode(canonical), order="sorted")
    return blake2b(canonical, digest_size=8).hexdigest()
