"""The part of a prompt that an agent with its own history hasn't seen."""

import re

from earguard.core.envelope import Origin, Task
from earguard.core.prompt import JSON_RULES, ChatMessage, Prompt

# Only a fence can hold a bare "<doc": every other text has it escaped.
_FENCE = re.compile(r'<doc id="[^"]*" origin="(\w+)"[^<]*</doc>')


def standing_text(prompt: Prompt) -> str:
    """The rules, the operator's prompt and the profile, for a variable in the agent's own prompt."""
    system, *others = prompt.messages
    profile = (
        [fence[0] for fence in _fences(others[0]) if fence[1] == Origin.CHARACTER_PROFILE] if others else []
    )
    return "\n\n".join([system["content"], *profile])


def new_text(prompt: Prompt) -> str:
    """The live turn, and no quotation. A rewrite is sent whole, to a conversation that nobody continues."""
    if prompt.task is not Task.DIALOGUE:
        return "\n\n".join(message["content"] for message in prompt.messages)
    messages, results = prompt.messages[1:], list[str]()
    while messages and (messages[-1]["role"] == "tool" or "tool_calls" in messages[-1]):
        if (message := messages.pop())["role"] == "tool":
            results.insert(0, message["content"])
    texts = [JSON_RULES] if prompt.json_turn_id else []
    return "\n\n".join([*texts, *_live_inputs(messages), *results])


def _live_inputs(messages: list[ChatMessage]) -> list[str]:
    """A turn's inputs are its data, then the caller's words, then the app's. Any may be missing."""
    texts: list[str] = []
    while messages and messages[-1]["role"] == "system":
        texts.insert(0, messages.pop()["content"])
    if messages and messages[-1]["role"] == "user" and not _fences(messages[-1]):
        texts.insert(0, messages.pop()["content"])
    left_out = Origin.USER_QUOTED_TEXT, Origin.CHARACTER_PROFILE
    data = [fence[0] for fence in _fences(messages[-1]) if fence[1] not in left_out] if messages else []
    return data + texts


def _fences(message: ChatMessage) -> list[re.Match[str]]:
    is_data = message["role"] == "user" and message["content"].startswith("<doc ")
    return list(_FENCE.finditer(message["content"])) if is_data else []
