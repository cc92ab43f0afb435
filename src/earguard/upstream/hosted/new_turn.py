"""The part of a prompt that an agent with its own history hasn't seen."""

import re

from earguard.core.envelope import Origin, Task
from earguard.core.prompt_rules import DATA_RULE, JSON_RULES, TOKEN_RULE, TRUSTED_RULE
from earguard.core.turns.prompt import ChatMessage, Prompt
from earguard.upstream.roles import YOUR_TURN, as_user_text

# Only a fence can hold a bare "<doc": every other text has it escaped.
_FENCE = re.compile(r'<doc id="[^"]*" origin="(\w+)"[^<]*</doc>')


def standing_text(prompt: Prompt) -> str:
    """The rules, the operator's prompt and the profile, for a variable in the agent's own prompt."""
    system, *others = prompt.messages
    profile = (
        [fence[0] for fence in _fences(others[0]) if fence[1] == Origin.CHARACTER_PROFILE] if others else []
    )
    # The turn in which a prompt states one of these may never reach the agent, as a quotation doesn't.
    return "\n\n".join([f"{DATA_RULE} {TRUSTED_RULE} {TOKEN_RULE}", system["content"], *profile])


def new_text(prompt: Prompt) -> str:
    """The live turn, and no quotation. A rewrite is sent whole, to a conversation that nobody continues."""
    if prompt.task is not Task.DIALOGUE:
        return "\n\n".join(message["content"] for message in prompt.messages)
    messages, results = prompt.messages[1:], list[str]()
    notes = _pop_notes(messages)
    while messages and (messages[-1]["role"] == "tool" or "tool_calls" in messages[-1]):
        if (message := messages.pop())["role"] == "tool":
            results.insert(0, message["content"])
        results[:0] = _pop_notes(messages)
    texts = [JSON_RULES] if prompt.json_turn_id else []
    # Dify refuses an empty query.
    return "\n\n".join([*texts, *_live_inputs(messages), *results, *notes]) or YOUR_TURN


def _live_inputs(messages: list[ChatMessage]) -> list[str]:
    """A turn's data, then the caller's words, each with the notes before it. Any may be missing."""
    texts: list[str] = []
    if messages and messages[-1]["role"] == "user" and not _fences(messages[-1]):
        words = as_user_text(messages.pop())
        texts = [*_pop_notes(messages), words]
    if messages and (fences := _fences(messages.pop())):
        left_out = Origin.USER_QUOTED_TEXT, Origin.CHARACTER_PROFILE
        texts[:0] = [*_pop_notes(messages), *(fence[0] for fence in fences if fence[1] not in left_out)]
    return texts


def _pop_notes(messages: list[ChatMessage]) -> list[str]:
    """The system messages at the end: earguard's notes and the app's events."""
    notes: list[str] = []
    while messages and messages[-1]["role"] == "system":
        notes.insert(0, as_user_text(messages.pop()))
    return notes


def _fences(message: ChatMessage) -> list[re.Match[str]]:
    is_data = message["role"] == "user" and message["content"].startswith("<doc ")
    return list(_FENCE.finditer(message["content"])) if is_data else []
