"""Masking a prompt that earguard didn't build, such as a summary's or a classifier's."""

import json
import re
from collections.abc import Callable, Iterator

from earguard.core.envelope import Task
from earguard.core.events import Request
from earguard.core.history.exchanges import Exchange, History
from earguard.core.messages import Message
from earguard.core.pii.dictation import Dictation
from earguard.core.policy import Policy
from earguard.core.screen import Screener
from earguard.core.state import State
from earguard.core.text.digest import digest

_LEFT_OUT = "(left out)"
_TOKEN = re.compile(r"\[(\w+)_\d+\]")
# How Pipecat writes a message into a prompt: as it is, in a printed list, or in JSON.
_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    lambda text: repr(text)[1:-1],
    lambda text: json.dumps(text)[1:-1],
)


def without_numbers(text: str) -> str:
    """`[PHONE]` for `[PHONE_1]`, which no session can reveal."""
    return _TOKEN.sub(r"[\1]", text)


class Masker:
    """Where a text quotes the history, it gets what the call's own model was shown. The rest is masked.

    Patterns alone won't do: "one two three" is a security code only because of the question before it.
    """

    def __init__(self, policy: Policy, state: State, history: tuple[Message, ...]) -> None:
        self._policy, self._decisions = policy, state.decisions
        self._screener = Screener(policy, state.vault, state.screened, state.came_whole)
        self._dictation: Dictation | None = None
        self._asked = ""
        self._saved = state.vault
        self._shown = {
            spell(raw): spell(shown)
            for raw, shown in self._read(History(Request((Message("system", ""), *history))))
            for spell in _SPELLINGS
            if raw.strip() and raw != shown
        }
        quotations = "|".join(map(re.escape, sorted(self._shown, key=len, reverse=True)))
        self._quotation = re.compile(rf"(?<!\w)(?:{quotations})(?!\w)", re.ASCII) if quotations else None

    def mask(self, text: str, asked: str | None = None) -> str:
        """`text` may answer `asked`, or else the agent's last words."""
        text = self._hear(self.without_quotations(text), self._asked if asked is None else asked)
        return _TOKEN.sub(self._if_saved, text)

    def without_quotations(self, text: str) -> str:
        return self._quotation.sub(lambda match: self._shown[match[0]], text) if self._quotation else text

    def _if_saved(self, token: re.Match[str]) -> str:
        """The session may give an unsaved token's number to another value, which a tool would then get."""
        return token[0] if self._saved.get(token[0]) else without_numbers(token[0])

    def _hear(self, text: str, asked: str) -> str:
        heard = self._screener.vault.hear(
            text, owner=None, asked=asked, dictation=self._dictation, custom=self._policy.kinds
        )
        self._screener.vault, self._dictation = heard.vault, heard.dictation
        return heard.text

    def _read(self, history: History) -> Iterator[tuple[str, str]]:
        for exchange in (*history.earlier, history.live):
            yield from self._read_exchange(exchange)
            self._asked = exchange.agent_said or self._asked

    def _read_exchange(self, exchange: Exchange) -> Iterator[tuple[str, str]]:
        words, task = exchange.words or "", Task.DIALOGUE
        if decision := self._decisions.get(digest(words)):
            task = decision.task
            yield words, (decision.text or words) if task is Task.DIALOGUE else _LEFT_OUT
        elif words:
            yield words, self._hear(words, self._asked)
        results = [result for reply in exchange.replies for result in reply.results]
        for segment in (*exchange.segments, *results):
            yield segment.text, self._screener.segment(segment).text
        if task in (Task.READ_ALOUD, Task.REWRITE):
            yield from ((reply.text, _LEFT_OUT) for reply in exchange.replies)


def masked_values(value: object, mask: Callable[[str], str]) -> object:
    if isinstance(value, dict):
        return {key: masked_values(item, mask) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [masked_values(item, mask) for item in value]
    if isinstance(value, str | int) and (masked := mask(str(value))) != str(value):
        return masked
    return value
