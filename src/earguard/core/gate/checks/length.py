"""The length limit. The sentence that reaches it may end, and what follows is kept for "Shall I go on?"."""

import re

from earguard.core.gate.check import Check
from earguard.core.gate.context import END, Context, ReplySoFar
from earguard.core.replies import Reason
from earguard.core.text.sentences import AFTER_SENTENCE

_AFTER_WORD = re.compile(r"\s|(?<=[，、；])")
_MAX_OVERRUN_CHARS = 200
_MAX_WORD_CHARS = 40
_REST_FACTOR = 10


class LengthLimit(Check):
    _text = ""
    _cut: int | None = None

    @staticmethod
    def applies(context: Context) -> bool:
        return context.has_limit

    def feed(self, reply: ReplySoFar) -> str:
        start, limit = len(self._text), self.settings.rules.max_speech_chars
        self._text += reply.piece.removesuffix(END)
        if len(self._text) <= limit:
            return reply.piece
        self._cut = cut = self._cut or self._find_cut(start, limit)
        if cut and len(self._text) > (end := cut + _REST_FACTOR * limit):
            # Of a rest that has grown too long, whole sentences are kept.
            ends = [found.start() for found in AFTER_SENTENCE.finditer(self._text, cut + 1, end)]
            self._text, self.reason = self._text[: ends[-1] if ends else end], Reason.OUTPUT_TOO_LONG
        return self._text[start:cut]

    def details(self) -> dict[str, str]:
        return {"rest": self._text[self._cut :].strip()} if self._cut else {}

    def _find_cut(self, start: int, limit: int) -> int | None:
        word_limit = limit + _MAX_OVERRUN_CHARS
        hard_limit = word_limit + _MAX_WORD_CHARS
        found = AFTER_SENTENCE.search(self._text, max(start, limit), word_limit)
        if not found and len(self._text) > word_limit:
            found = _AFTER_WORD.search(self._text, max(start, word_limit), hard_limit)
        if found:
            return found.start()
        return hard_limit if len(self._text) > hard_limit else None
