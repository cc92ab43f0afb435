"""Reshaping messages for servers that are only nearly OpenAI-compatible."""

import re
from collections import OrderedDict
from collections.abc import Iterable

from earguard.core.envelope import ToolCall
from earguard.core.prompt import ChatMessage

ONE_SYSTEM_MESSAGE = "one-system-message"
REPLAY_REASONING = "replay-reasoning"
QUIRKS = (ONE_SYSTEM_MESSAGE, REPLAY_REASONING)

MAX_REASONING_CHARS = 16 << 20

_APPLICATION_TAG = re.compile(r"<(?=\s*(?:/\s*)?application\b)", re.IGNORECASE)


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
        self._by_call: OrderedDict[tuple[str, str], str] = OrderedDict()
        self._chars = 0

    def keep(self, session_id: str, calls: Iterable[ToolCall], reasoning: str) -> None:
        # Without a session, a client could claim another caller's call id.
        if not (session_id and reasoning):
            return
        for call in calls:
            key = session_id, call.id
            self._chars += len(reasoning) - len(self._by_call.pop(key, ""))
            self._by_call[key] = reasoning
        while self._chars > MAX_REASONING_CHARS:
            self._chars -= len(self._by_call.popitem(last=False)[1])

    def replayed(self, session_id: str, messages: list[ChatMessage]) -> list[ChatMessage]:
        """The field must be there even on earguard's own sentences, for which it is empty."""
        return [
            {**message, "reasoning_content": self._behind(session_id, message)}
            if message["role"] == "assistant"
            else message
            for message in messages
        ]

    def _behind(self, session_id: str, message: ChatMessage) -> str:
        calls = message.get("tool_calls")
        return self._by_call.get((session_id, calls[0]["id"]), "") if calls else ""
