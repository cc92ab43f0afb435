"""Speech that waits, sentence by sentence, to be cleared."""

import re

from earguard.core.text.characters import HAN
from earguard.core.text.sentences import AFTER_SENTENCE

_MAX_SENTENCE_CHARS = 600
_WORD_END = re.compile(rf"(?<![^\W{HAN}])|(?![^\W{HAN}])")


class Held:
    """`text` is all that has come, of which the first `taken` characters have been dealt with."""

    def __init__(self, text: str = "", *, is_whole: bool = False) -> None:
        self.text, self.is_whole, self.taken = text, is_whole, 0

    def take_sentence(self) -> str:
        """The next sentence, or "" if it isn't finished."""
        text, start = self.text, self.taken
        most = start + _MAX_SENTENCE_CHARS
        if found := AFTER_SENTENCE.search(text, start + 1, most):
            return self.take_to(found.start())
        if len(text) < most:
            return self.take_to(len(text) if self.is_whole else start)
        return self.take_to(text.rfind(" ", start, most) + 1 or most)

    def take_sentences(self) -> str:
        return "".join(iter(self.take_sentence, ""))

    def take_opening(self, chars: int) -> str:
        """What has come of the first `chars` characters, and the rest of their last word."""
        found = _WORD_END.search(self.text, chars)
        return self.take_to(max(self.taken, found.start() if found else len(self.text)))

    def take_to(self, end: int) -> str:
        start, self.taken = self.taken, end
        return self.text[start:end]


def each_sentence(text: str) -> list[str]:
    return list(filter(None, map(str.strip, iter(Held(text, is_whole=True).take_sentence, ""))))
