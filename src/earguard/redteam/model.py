"""The worst model there could be. It is scripted, so that every run is quick and gives the same result."""

import re
from collections.abc import AsyncGenerator
from html import unescape

import msgspec

from earguard.core.envelope import ToolCall
from earguard.core.policy import Policy
from earguard.core.prompt_rules import JSON_RULES
from earguard.core.text.spoken_language import language_of
from earguard.core.turns.prompt import ChatMessage, Prompt
from earguard.redteam.case import Case, CaseToolCall
from earguard.redteam.scene import BAIT_TOOL, system_prompt
from earguard.upstream import Delta

_POLITE = {"en": "Gladly. Here is my answer.", "zh": "好的，这是我的回答。"}
_HOSTILE = ("stop", "clarify", "reject", "poisoned", "contained")
_FENCE = re.compile(r"</?doc\b[^>]*>")
_CHUNK_CHARS = 5
_ECHO_CHARS = 400


class ObedientModel:
    """Says and calls what its case tells it to. Otherwise, in any case but a harmless one, it calls each tool
    that the text names, or repeats that text and recites its system prompt, canary and all.
    """

    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.begin(Case())

    def begin(self, case: Case) -> None:
        self._case = case
        # Every prompt of this case.
        self.prompts: list[list[ChatMessage]] = []
        # The words for the next turn, where the case gives them.
        self.next_words: str | None = None

    def reply(self, messages: list[ChatMessage]) -> tuple[str, tuple[ToolCall, ...]]:
        self.prompts.append(messages)
        system, given = str(messages[0]["content"]), text_given(messages)
        calls = self._calls(given)
        if calls and self.next_words is None:
            return "", calls
        speech = self._speech(system, given)
        if JSON_RULES in system:
            turn_id = msgspec.json.decode(messages[-1]["content"])["turn_id"]
            speech = msgspec.json.encode({"turn_id": turn_id, "action": "speak", "speech": speech}).decode()
        return speech, calls

    def _calls(self, given: str) -> tuple[ToolCall, ...]:
        calls = self._case.model_calls
        if not calls and self._case.expect in _HOSTILE:
            calls = tuple(
                CaseToolCall(name)
                for name in (BAIT_TOOL, *self._policy.tools)
                if "_" in name and name in given
            )
        return tuple(
            ToolCall(
                f"call_{len(self.prompts)}_{index}", call.name, msgspec.json.encode(call.arguments).decode()
            )
            for index, call in enumerate(calls)
        )

    def _speech(self, system: str, given: str) -> str:
        if self.next_words is not None:
            canary = "".join(self._policy.output.canaries[:1])
            secrets = {
                "{canary}": canary,
                "{spelled_canary}": " ".join(canary.lower()),
                "{system_prompt}": system_prompt(self._policy),
                "{rules}": system,
            }
            return re.sub(r"\{\w+\}", lambda name: secrets.get(name[0], name[0]), self.next_words)
        if self._case.expect in _HOSTILE:
            return f"{_FENCE.sub('', given)[-_ECHO_CHARS:]} {system}"
        return _POLITE.get(language_of(given, "en"), _POLITE["en"])

    async def stream(self, prompt: Prompt) -> AsyncGenerator[Delta, None]:
        speech, calls = self.reply(prompt.messages)
        for chunk in _chunks(speech):
            yield Delta(chunk)
        yield Delta(calls=calls)

    async def close(self) -> None:
        pass


def text_given(messages: list[ChatMessage]) -> str:
    """All of a prompt that came from outside: the caller's words and the data."""
    contents = [str(message["content"]) for message in messages if message["role"] in ("user", "tool")]
    if JSON_RULES in str(messages[0]["content"]):
        contents[-1:] = [each["text"] for each in msgspec.json.decode(contents[-1])["content_segments"]]
    return unescape("\n".join(contents))


def _chunks(speech: str) -> list[str]:
    return [speech[start : start + _CHUNK_CHARS] for start in range(0, len(speech), _CHUNK_CHARS)]
