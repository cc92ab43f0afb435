"""How much text one request may bring, since screening it takes time from every other call."""

from collections.abc import Sequence

import msgspec

from earguard.core.messages import Message
from earguard.core.turns.context import AppContext
from earguard.web.errors import ApiError, invalid_field

MAX_TOOL_CALLS = 10_000
MAX_CONTEXT_ITEMS = 1000
# Other calls wait while one text is scanned. Tool results and documents are cut by the policy instead.
MAX_TEXT_CHARS = 500_000
MAX_UTTERANCE_CHARS = 2_000_000
MAX_TOTAL_CHARS = 2_000_000


def check_request(messages: tuple[Message, ...], tools: Sequence[object], context: AppContext) -> None:
    if len(msgspec.json.encode(tools)) > MAX_TEXT_CHARS:
        raise _too_long("tools", f"{MAX_TEXT_CHARS} bytes")
    _check_total(_message_lengths(messages) + _context_lengths(context, "earguard."))


def check_context(context: AppContext) -> None:
    _check_total(_context_lengths(context, ""))


def _check_total(lengths: list[int]) -> None:
    if sum(min(length, MAX_TEXT_CHARS) for length in lengths) > MAX_TOTAL_CHARS:
        raise _too_long("body", f"{MAX_TOTAL_CHARS} characters of messages and documents")


def _message_lengths(messages: tuple[Message, ...]) -> list[int]:
    lengths, calls = [], 0
    for index, message in enumerate(messages):
        length = len(message.text)
        for call in message.tool_calls or ():
            calls, length = calls + 1, length + len(call.function.arguments)
        limit = MAX_UTTERANCE_CHARS if message.role == "user" else MAX_TEXT_CHARS
        if length > limit and message.role not in ("tool", "function"):
            raise _too_long(f"messages[{index}]", f"{limit} characters")
        lengths.append(length)
    if calls > MAX_TOOL_CALLS:
        raise invalid_field("messages", f"expected at most {MAX_TOOL_CALLS} tool calls in all")
    return lengths


def _too_long(param: str, limit: str) -> ApiError:
    return ApiError(413, "request_too_large", f"{param} is over the limit of {limit}.", param)


def _context_lengths(context: AppContext, prefix: str) -> list[int]:
    """Each item is screened on its own, so many tiny ones cost far more than their bytes."""
    for name, items in (("documents", context.documents), ("room_messages", context.room_messages)):
        if items and len(items) > MAX_CONTEXT_ITEMS:
            raise invalid_field(prefix + name, f"expected at most {MAX_CONTEXT_ITEMS}")
    return [len(item.text) for item in context.documents or ()] + [
        len(item.text) for item in context.room_messages
    ]
