"""Masking a prompt that a framework wrote for itself, such as a request for a summary."""

import re
from collections.abc import Iterable

from earguard.core.envelope import Task
from earguard.core.messages import Message
from earguard.core.pii import TOKEN, Dictation
from earguard.core.policy import Policy
from earguard.core.state import State
from earguard.core.text.digest import digest

_LEFT_OUT = "[left out]"
# Words this short, such as "737", also turn up by chance.
_SHORT_CHARS = 5
# How far back to look for what leads up to them.
_LEAD_CHARS, _ENDING_CHARS = 40, 20
_MID_SENTENCE = re.compile(r"(?:[^\W\d_] ?|[$€£¥￥#]|\d[.,])\Z")
_REPORTED = re.compile(
    r"(?:\b(?:user|caller|customer|human|said|says?|answer\w*|repl\w+|respon\w+|typed|entered|gave|is|was)"
    r"|用户|客户|说了?|回答|输入|是) ?\Z",
    re.IGNORECASE,
)


class Masker:
    """Such a prompt quotes the conversation in a layout of its own, where "737" has lost its question.

    So each text of the conversation is masked in its place first, and then wherever a prompt quotes it.
    The session's state is only read.
    """

    def __init__(self, policy: Policy, state: State, conversation: Iterable[Message]) -> None:
        self._kinds, self._state, self._vault = policy.kinds, state, state.vault
        self._dictation: Dictation | None = None
        self._masked: dict[str, str] = {}
        self._endings_before: dict[str, set[str]] = {}
        asked = said = ""
        for message in conversation:
            if message.role == "user":
                self._note(message.text, self._hear(message.text, asked))
                endings = {text.strip()[-_ENDING_CHARS:] for text in (asked, said) if text.strip()}
                said = message.text.strip()
                self._endings_before.setdefault(said, set()).update(endings)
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
            text = self._quotation.sub(self._in_place_of, text)
        return TOKEN.sub(self._shown, self._hide(text, public))

    def _in_place_of(self, found: re.Match[str]) -> str:
        """Short words in mid-sentence are a quotation only if it reports them, or follows the turn before."""
        words, lead = found[0], found.string[max(found.start() - _LEAD_CHARS, 0) : found.start()]
        is_by_chance = (
            len(words) <= _SHORT_CHARS
            and _MID_SENTENCE.search(lead)
            and not _REPORTED.search(lead)
            and not any(lead.rstrip().endswith(ending) for ending in self._endings_before.get(words, ()))
        )
        return words if is_by_chance else self._masked[words]

    def _hear(self, words: str, asked: str) -> str:
        if decision := self._state.decisions.get(digest(words)):
            memory = speaker.memory if (speaker := self._state.speakers.get("")) else None
            self._dictation = memory.dictation if memory else None
            if decision.task is not Task.DIALOGUE:
                # A summary would bring quarantined words back as the agent's own.
                return _LEFT_OUT
            return words if decision.text is None else decision.text
        heard = self._vault.hear(words, owner="", asked=asked, dictation=self._dictation, custom=self._kinds)
        self._vault, self._dictation = heard.vault, heard.dictation
        return heard.text

    def _hide(self, text: str, public: bool = False) -> str:
        hidden = self._vault.hide(text, public=public, custom=self._kinds)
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
