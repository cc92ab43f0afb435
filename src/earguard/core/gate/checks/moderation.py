"""The operator's `moderate` hook. Each sentence is held until the hook has passed it."""

from earguard.core.gate.check import Check
from earguard.core.gate.context import END, Context, ReplySoFar
from earguard.core.replies import Reason
from earguard.core.text.sentences import AFTER_SENTENCE

_MAX_SENTENCE_CHARS = 600


class Moderation(Check):
    _held = ""

    @staticmethod
    def applies(context: Context) -> bool:
        return context.moderate is not None

    def feed(self, reply: ReplySoFar) -> str:
        speech, self._held = "", self._held + reply.piece
        while end := self._sentence_end():
            sentence, self._held = self._held[:end], self._held[end:]
            if self._is_blocked(sentence.removesuffix(END).strip()):
                self.reason = Reason.MODERATION
                break
            speech += sentence
        return speech

    def _sentence_end(self) -> int:
        if found := AFTER_SENTENCE.search(self._held, 1, _MAX_SENTENCE_CHARS):
            return found.start()
        if len(self._held) < _MAX_SENTENCE_CHARS:
            return len(self._held) if self._held.endswith(END) else 0
        return self._held.rfind(" ", 0, _MAX_SENTENCE_CHARS) + 1 or _MAX_SENTENCE_CHARS

    def _is_blocked(self, sentence: str) -> bool:
        try:
            return bool(sentence and self.context.moderate and self.context.moderate(sentence))
        except Exception:  # a hook that fails has passed nothing
            return True
