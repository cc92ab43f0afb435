"""Reshaping requests for servers that are only nearly OpenAI-compatible."""

import re
from collections import OrderedDict
from collections.abc import Iterable
from typing import get_args

from earguard.core.envelope import ToolCall
from earguard.core.policy import Action
from earguard.core.prompt import ChatMessage, Prompt

JSON_SCHEMA = "json-schema"
ONE_SYSTEM_MESSAGE = "one-system-message"
REPLAY_REASONING = "replay-reasoning"
QUIRKS = (JSON_SCHEMA, ONE_SYSTEM_MESSAGE, REPLAY_REASONING)

MAX_REASONING_CHARS = 16 << 20

_APPLICATION_TAG = re.compile(r"<(?=\s*(?:/\s*)?application\b)", re.IGNORECASE)


def reply_schema(turn_id: str) -> dict[str, object]:
    """The JSON contract as a `response_format`, which a server can hold even a small model to."""
    properties = {
        "turn_id": {"type": "string", "enum": [turn_id]},
        "action": {"type": "string", "enum": get_args(Action)},
        "speech": {"type": "string"},
    }
    schema = {
        "type": "object",
        "properties": properties,
        "required": [*properties],
        "additionalProperties": False,
    }
    return {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}


def with_one_system_message(messages: list[ChatMessage]) -> list[ChatMessage]:
    """The app's later messages take the user's role, in a tag that a caller can't write.

    Neighbouring user messages are joined, since the same chat templates want roles to alternate.
    """
    shaped = messages[:1]
    for message in messages[1:]:
        if message["role"] not in ("system", "user"):
            shaped.append(message)
            continue
        text = _APPLICATION_TAG.sub("&lt;", message["content"])
        if message["role"] == "system":
            text = f"<application>{text}</application>"
        if shaped[-1]["role"] == "user":
            text = f"{shaped.pop()['content']}\n\n{text}"
        shaped.append({"role": "user", "content": text})
    return shaped


class Reasoning:
    """The reasoning behind each tool call, kept only to be sent back to the server that wrote it."""

    def __init__(self) -> None:
        self._by_call: OrderedDict[tuple[str, str, str], str] = OrderedDict()
        self._chars = 0

    def keep(self, prompt: Prompt, calls: Iterable[ToolCall], reasoning: str) -> None:
        # Without a session, a client could claim another caller's call id.
        if not (prompt.session_id and reasoning):
            return
        for call in calls:
            key = prompt.session_id, prompt.epoch, call.id
            self._chars += len(reasoning) - len(self._by_call.pop(key, ""))
            self._by_call[key] = reasoning
        while self._chars > MAX_REASONING_CHARS:
            self._chars -= len(self._by_call.popitem(last=False)[1])

    def replayed(self, prompt: Prompt, messages: list[ChatMessage]) -> list[ChatMessage]:
        """The field must be there even on earguard's own sentences, for which it is empty."""
        return [
            {**message, "reasoning_content": self._behind(prompt, message)}
            if message["role"] == "assistant"
            else message
            for message in messages
        ]

    def _behind(self, prompt: Prompt, message: ChatMessage) -> str:
        calls = message.get("tool_calls")
        return self._by_call.get((prompt.session_id, prompt.epoch, calls[0]["id"]), "") if calls else ""
