"""The stages that work in sentences: the operator's moderation hook and the length limit."""

import re
from collections.abc import Callable

from earguard.core.gate.stage import Stage
from earguard.core.replies import Reason
from earguard.core.text.sentences import AFTER_SENTENCE

_AFTER_WORD = re.compile(r"\s|(?<=[，、；])")
_MAX_SENTENCE_CHARS = 600
_MAX_OVERRUN_CHARS = 200
_MAX_WORD_CHARS = 40
_REST_FACTOR = 10


class Moderation(Stage):
    """Holds each sentence until the hook has passed it."""

    def __init__(self, moderate: Callable[[str], bool]) -> None:
        self._moderate = moderate
        self._held = ""

    def feed(self, text: str) -> str:
        self._held += text
        released = ""
        while not self.reason and (end := self._sentence_end()):
            released += self._check(end)
        return released

    def finish(self) -> str:
        return self._check(len(self._held))

    def _sentence_end(self) -> int:
        if found := AFTER_SENTENCE.search(self._held, 1, _MAX_SENTENCE_CHARS):
            return found.start()
        if len(self._held) < _MAX_SENTENCE_CHARS:
            return 0
        return self._held.rfind(" ", 0, _MAX_SENTENCE_CHARS) + 1 or _MAX_SENTENCE_CHARS

    def _check(self, end: int) -> str:
        sentence, self._held = self._held[:end], self._held[end:]
        try:
            blocked = bool(sentence.strip()) and self._moderate(sentence.strip())
        except Exception:  # a hook that fails has passed nothing
            blocked = True
        if blocked:
            self.reason = Reason.MODERATION
        return "" if blocked else sentence


class LengthLimit(Stage):
    """Lets the sentence that reaches the limit end, and keeps what follows for "Shall I go on?"."""

    def __init__(self, limit: int, before: str) -> None:
        self._limit = limit
        self._text = before
        self._cut: int | None = None

    def feed(self, text: str) -> str:
        start = len(self._text)
        self._text += text
        if len(self._text) <= self._limit:
            return text
        if self._cut is None:
            self._cut = self._find_cut(start)
        if self._cut is not None and len(self._text) > self._cut + _REST_FACTOR * self._limit:
            self._give_up(self._cut)
        return self._text[start : self._cut]

    def finish(self) -> str:
        return ""

    @property
    def rest(self) -> str:
        return "" if self._cut is None else self._text[self._cut :].strip()

    def _find_cut(self, start: int) -> int | None:
        word_limit = self._limit + _MAX_OVERRUN_CHARS
        hard_limit = word_limit + _MAX_WORD_CHARS
        found = AFTER_SENTENCE.search(self._text, max(start, self._limit), word_limit)
        if not found and len(self._text) > word_limit:
            found = _AFTER_WORD.search(self._text, max(start, word_limit), hard_limit)
        if found:
            return found.start()
        return hard_limit if len(self._text) > hard_limit else None

    def _give_up(self, cut: int) -> None:
        """Keep whole sentences of a rest that has grown too long."""
        end = cut + _REST_FACTOR * self._limit
        ends = [found.start() for found in AFTER_SENTENCE.finditer(self._text, cut + 1, end)]
        self._text = self._text[: ends[-1] if ends else end]
        self.reason = Reason.OUTPUT_TOO_LONG
