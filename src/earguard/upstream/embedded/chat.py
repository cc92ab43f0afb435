"""Chat messages as SmolLM2's tokens."""

import json
from collections.abc import Sequence

from tokenizers import CompiledTokenizer

from earguard.core.prompt_rules import JSON_RULES
from earguard.core.turns.prompt import ChatMessage

START = "<|im_start|>"
END = "<|im_end|>"


def without_json(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """A prompt of the JSON contract as plain chat. Shown JSON, the model would recite it as its speech."""
    if JSON_RULES not in messages[0]["content"]:
        return list(messages)
    first, *middle, request = messages
    rules = {**first, "content": first["content"].replace(f"\n\n{JSON_RULES}", "")}
    segments = json.loads(request["content"])["content_segments"]
    # The caller's words go last, as they do in a plain prompt.
    segments.sort(key=lambda segment: segment["may_change_task"])
    return [rules, *middle, *({"role": "user", "content": segment["text"]} for segment in segments)]


def chat_tokens(tokenizer: CompiledTokenizer, messages: Sequence[ChatMessage], limit: int) -> list[str]:
    """The ChatML prompt, in at most `limit` tokens."""

    def encode(text: str) -> list[str]:
        # Control tokens stay text, or a caller who typed one could open a system message.
        return tokenizer.tokenize(text, add_special_tokens=False, encode_special_tokens=True)

    def turn(message: ChatMessage) -> list[str]:
        # The model knows no tool role.
        role = message["role"] if message["role"] in ("system", "assistant") else "user"
        return [START, *encode(f"{role}\n{message['content']}"), END, *encode("\n")]

    opening = [START, *encode("assistant\n")]
    turns = [turn(message) for message in messages if message.get("content")]
    keep_first = bool(messages) and messages[0]["role"] == "system"
    return [token for turn in _fit(turns, limit - len(opening), keep_first) for token in turn] + opening


def _fit(turns: list[list[str]], limit: int, keep_first: bool) -> list[list[str]]:
    """Forget the oldest turns; if the instructions and the last turn are still too long, shorten them."""
    kept = turns[:1] if keep_first else []
    *earlier, last = turns[len(kept) :] or [[]]
    kept = [_shorten(turn, max(limit // 2, limit - len(last))) for turn in kept]
    room = limit - sum(map(len, kept))
    recent = [_shorten(last, room)]
    room -= len(recent[0])
    while earlier and len(earlier[-1]) <= room:
        room -= len(earlier[-1])
        recent.insert(0, earlier.pop())
    return kept + recent


def _shorten(tokens: list[str], limit: int) -> list[str]:
    """Cut from the middle, since both ends carry a turn's markers and its question."""
    if len(tokens) <= limit:
        return tokens
    return tokens[: limit - limit // 2] + tokens[len(tokens) - limit // 2 :]
