"""Reading a framework's history, once it is in the OpenAI format."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from earguard.core.messages import Message

log = logging.getLogger("earguard")


def read_messages(messages: Iterable[Mapping[str, Any]]) -> tuple[Message, ...]:
    return msgspec.convert([_text_only(message) for message in messages], tuple[Message, ...])


def _text_only(message: Mapping[str, Any]) -> Mapping[str, Any]:
    """A picture stays in a history for the whole call, so refusing it would fail every later turn."""
    parts = message.get("content")
    if not isinstance(parts, list):
        return message
    texts = [part for part in parts if part.get("type") == "text"]
    if len(texts) < len(parts):
        log.warning("An image, audio clip or file was left out of the prompt: only text can be screened")
    return {**message, "content": texts}
