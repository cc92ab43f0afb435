"""Masking a prompt that a framework wrote for itself, such as a request for a summary."""

import re
from collections.abc import Callable, Iterable

from earguard.core.envelope import Task
from earguard.core.messages import Message
from earguard.core.pii import TOKEN, Dictation, Search
from earguard.core.policy import Policy
from earguard.core.text.digest import digest
from earguard.core.turns.session.state import State

_LEFT_OUT = "[left out]"


class Masker:
    """Such a prompt quotes the conversation in a layout of its own, where "737" has lost its question.

    So each text of the conversation is masked in its place first, and then wherever a prompt quotes it.
    The session's state is only read.
    """

    def __init__(self, policy: Policy, state: State, conversation: Iterable[Message]) -> None:
        self._search, self._state, self._vault = Search.of(policy), state, state.vault
        self._dictation: Dictation | None = None
        self._masked: dict[str, str] = {}
        asked = ""
        for message in conversation:
            if message.role == "user":
                self._note(message.text, self._hear(message.text, asked))
            elif message.role == "assistant":
                asked = message.text or asked
            for call in message.tool_calls or ():
                self._note(call.function.arguments, self._hide(call.function.arguments))
            if message.role == "tool":
                self._note(message.text, self._hide(message.text))
        quotations = "|".join(map(re.escape, sorted(self._masked, key=len, reverse=True)))
        self._quotation = re.compile(rf"(?<![\w\[])(?:{quotations})(?![\w\]])", re.ASCII)

    def mask(self, text: str, *, public: bool = False) -> str:
        """In a `public` text, contacts that no caller gave are the business's own, and stay."""
        if self._masked:
            text = self._quotation.sub(lambda found: self._masked[found[0]], text)
        return TOKEN.sub(self._shown, self._hide(text, public))

    def _hear(self, words: str, asked: str) -> str:
        if decision := self._state.decisions.get(digest(words)):
            memory = speaker.memory if (speaker := self._state.speakers.get("")) else None
            self._dictation = memory.dictation if memory else None
            if decision.task is not Task.DIALOGUE:
                # A summary would bring quarantined words back as the agent's own.
                return _LEFT_OUT
            return words if decision.text is None else decision.text
        heard = self._vault.hear(words, owner="", asked=asked, dictation=self._dictation, search=self._search)
        self._vault, self._dictation = heard.vault, heard.dictation
        return heard.text

    def _hide(self, text: str, public: bool = False) -> str:
        hidden = self._vault.hide(text, public=public, search=self._search)
        self._vault = hidden.vault
        return hidden.text

    def _note(self, text: str, masked: str) -> None:
        if masked != text and text.strip():
            self._masked[text.strip()] = masked.strip()

    def _shown(self, token: re.Match[str]) -> str:
        entry = self._vault.get(token[0])
        if entry and entry.public:
            return entry.written or entry.value
        # The session may give this number to another value, and a tool would then get that one.
        return f"[{entry.kind}]" if entry and not self._state.vault.get(token[0]) else token[0]


def masked_values(value: object, mask: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {key: masked_values(item, mask) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [masked_values(item, mask) for item in value]
    if isinstance(value, str | int) and (masked := mask(str(value))) != str(value):
        return masked
    return value
