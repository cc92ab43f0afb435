"""Reads a chat completion, streamed or whole, into deltas. Does no I/O."""

import secrets
from codecs import BOM_UTF8
from collections.abc import Iterable
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any

import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.private import Private
from earguard.core.replies import Reason
from earguard.upstream import IDLE, Delta, UpstreamError
from earguard.upstream.openai.reasoning import CARRIED_FIELDS
from earguard.upstream.server import MAX_REPLY_BYTES, plain_code
from earguard.upstream.sse import EventReader, SseEvent

_CUTS = {
    "length": Reason.TOKEN_LIMIT,
    "content_filter": Reason.CONTENT_FILTER,
    "refusal": Reason.CONTENT_FILTER,
}
_FAILURES = ("error", "abort", "insufficient_system_resource", "function_call_filter")
_BLOCK_TEXTS = ("thinking", "text", "summary")
_reasoning_of = attrgetter("reasoning", *CARRIED_FIELDS)


class _Function(Private, frozen=True):
    name: str | None = None
    # Some servers send the arguments already parsed.
    arguments: str | dict[str, object] | None = None


class _CallPart(Private, frozen=True):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None
    # Gemini's thought signature.
    extra_content: object = None


class _ContentPart(Private, frozen=True):
    type: str
    text: str = ""


class _Message(Private, frozen=True, gc=False):
    content: str | list[_ContentPart] | None = None
    refusal: str | None = None
    reasoning: object = None
    # These go back with the reply's calls.
    reasoning_content: object = None
    encrypted_content: object = None
    reasoning_details: object = None
    thinking_blocks: object = None
    tool_calls: list[_CallPart] | None = None
    function_call: _Function | None = None


class _Choice(Private, frozen=True, gc=False):
    delta: _Message | None = None
    message: _Message | None = None
    finish_reason: str | None = None


class _Chunk(Private, frozen=True, gc=False):
    choices: tuple[_Choice, ...] | None = None
    usage: dict[str, object] | None = None
    error: str | dict[str, object] | None = None


_decode_chunk = msgspec.json.Decoder(_Chunk).decode


@dataclass(repr=False)
class _UnfinishedCall:
    id: str = ""
    name: str = ""
    arguments: list[str] = field(default_factory=list)
    extra: dict[str, Any] | None = None

    def is_followed_by(self, call_id: str | None, function: _Function) -> bool:
        """Whether a part starts another call. Some servers give every call the same index and id, or none."""
        if not (function.name and self.name):
            return False
        if call_id and call_id != self.id:
            return True
        return (bool(function.arguments) or function.name != self.name) and _is_json("".join(self.arguments))

    def whole(self) -> ToolCall:
        call_id = self.id or f"call_{secrets.token_hex(12)}"
        return ToolCall(call_id, self.name, "".join(self.arguments) or "{}")


class ReplyReader:
    """`feed` each network read until `done` or the end of the body, then `finish`."""

    def __init__(self, *, streamed: bool) -> None:
        self.done = False
        # Whether the model has finished. The usage and [DONE] may still follow.
        self.has_ending = False
        self._cut: Reason | None = None
        self._is_working = False
        # Never part of a delta's text, so it can't be spoken.
        self._thoughts: dict[str, list[str]] = {}
        self._blocks: dict[str, list[dict[str, Any]]] = {}
        self._events = EventReader() if streamed else None
        self._body = bytearray()
        self._size = 0
        self._failure: UpstreamError | None = None
        self._calls: list[_UnfinishedCall] = []
        self._call_at: dict[int | None, _UnfinishedCall] = {}
        self._usage: dict[str, object] | None = None

    def feed(self, received: bytes) -> Delta:
        self._size += len(received)
        if self._size > MAX_REPLY_BYTES:
            raise UpstreamError(f"the model's reply is over {MAX_REPLY_BYTES >> 20} MB")
        if self._events is None:
            self._body += received
            return Delta() if received.strip() else IDLE
        if text := self._read_events(self._events.feed(received)):
            return Delta(text)
        is_working, self._is_working = self._is_working, False
        return Delta() if is_working else IDLE

    def finish(self) -> Delta:
        if self._events is None:
            text = self._read_chunk(bytes(self._body).removeprefix(BOM_UTF8))
        else:
            text = "" if self.done else self._read_events(self._events.finish())
        if self._failure:
            raise self._failure
        if not self.has_ending:
            raise UpstreamError("the model's reply ended before it was finished")
        return Delta(text, tuple(call.whole() for call in self._calls), self._usage, cut=self._cut)

    def reasoning(self) -> dict[str, Any]:
        """The fields to send back in the message that holds this reply's calls."""
        return {name: "".join(pieces) for name, pieces in self._thoughts.items()} | self._blocks

    def call_extras(self) -> list[dict[str, Any] | None]:
        return [call.extra for call in self._calls]

    def _read_events(self, events: Iterable[SseEvent]) -> str:
        text = ""
        try:
            for name, data in events:
                if name == b"error":
                    raise UpstreamError("the model reported an error")
                if data[:6] == b"[DONE]":
                    self.done = self.has_ending = True
                    break
                if name != b"ping":
                    text += self._read_chunk(data)
        except UpstreamError as failure:
            # Kept for `finish`, so that the text before it arrives however the network cut the stream.
            self._failure = failure
            self.done = self.has_ending = True
        return text

    def _read_chunk(self, data: bytes) -> str:
        try:
            chunk = _decode_chunk(data)
        except (ValueError, RecursionError):
            raise UpstreamError("the model sent something that is not a chat completion") from None
        if chunk.error:
            raise UpstreamError(f"the model reported an error{_error_code(chunk.error)}")
        if chunk.usage:
            self._usage = chunk.usage
        if not chunk.choices:
            return ""
        choice = chunk.choices[0]
        if choice.finish_reason:
            self._end(choice.finish_reason)
        elif choice.message and self._events is None:
            self.has_ending = True
        message = choice.delta or choice.message
        return self._read_message(message) if message else ""

    def _end(self, finish_reason: str) -> None:
        # Gemini adds a cause after a colon.
        ending = finish_reason.partition(":")[0].lower()
        if ending in _FAILURES:
            raise UpstreamError(f"the model reported an error ({ending})")
        self._is_working |= not self.has_ending
        self.has_ending, self._cut = True, self._cut or _CUTS.get(ending)

    def _read_message(self, message: _Message) -> str:
        if any(_reasoning_of(message)):
            self._add_reasoning(message)
        if message.tool_calls:
            for part in message.tool_calls:
                self._add_to_call(part)
        elif message.function_call:
            self._add_to_call(_CallPart(function=message.function_call))
        content = message.content or message.refusal or ""
        if isinstance(content, str):
            return content
        self._is_working |= any(part.type != "text" for part in content)
        return "".join(part.text for part in content if part.type == "text")

    def _add_reasoning(self, message: _Message) -> None:
        self._is_working = True
        for name in CARRIED_FIELDS:
            piece = getattr(message, name)
            if piece and isinstance(piece, str):
                self._thoughts.setdefault(name, []).append(piece)
            elif isinstance(piece, list):
                for block in piece:
                    if isinstance(block, dict):
                        _add_block(self._blocks.setdefault(name, []), block)

    def _add_to_call(self, part: _CallPart) -> None:
        function = part.function or _Function()
        call = self._call_at.get(part.index)
        if call is None or call.is_followed_by(part.id, function):
            call = self._call_at[part.index] = _UnfinishedCall()
            self._calls.append(call)
        call.id = call.id or part.id or ""
        self._is_working |= bool(function.name or function.arguments)
        if isinstance(part.extra_content, dict):
            call.extra = part.extra_content
        if function.name and function.name != call.name:
            call.name += function.name
        if isinstance(function.arguments, dict):
            call.arguments.append(msgspec.json.encode(function.arguments).decode())
        elif function.arguments:
            call.arguments.append(function.arguments)


def _is_json(text: str) -> bool:
    try:
        msgspec.json.decode(text, type=msgspec.Raw)
    except (ValueError, RecursionError):
        return False
    return True


def _add_block(blocks: list[dict[str, Any]], piece: dict[str, Any]) -> None:
    """A block of thinking streams in pieces, and its signature, which comes last, is for the whole."""
    last = blocks[-1] if blocks else {}
    is_open = last and not (last.get("signature") or last.get("data"))
    if not (is_open and all(last.get(key) == piece.get(key) for key in ("type", "index"))):
        blocks.append(piece)
        return
    for key, value in piece.items():
        if key in _BLOCK_TEXTS and isinstance(value, str) and isinstance(last.get(key), str):
            last[key] += value
        elif value:
            last[key] = value


def error_code(body: bytes) -> str:
    """The code in an error response, in brackets, or nothing."""
    try:
        return _error_code(_decode_chunk(body).error)
    except (ValueError, RecursionError):
        return ""


def _error_code(error: str | dict[str, object] | None) -> str:
    return plain_code(error.get("code") or error.get("type")) if isinstance(error, dict) else ""
