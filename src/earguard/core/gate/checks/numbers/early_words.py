"""Everyday words that may begin a number, such as "for", "one" and 一, are spoken without waiting.

If a number does follow and is replaced, such a word is left behind. So what is spoken early depends only on
the text, and never shrinks as more of it arrives.
"""

import re

from earguard.core.gate.checks.numbers.private_digits import PrivateNumber
from earguard.core.gate.context import ReplySoFar
from earguard.core.gate.prefilter import beginnings_of, or_cut_off
from earguard.core.text.matching.matcher import Matcher
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_LEAD, _LEAD_CHARS = r"{gate.NUMBER_LEADS}:? ?\Z", 24
_WORD = re.compile(r"[a-z]+|\S")


class EarlyWords:
    """Get it as `vocabulary[EarlyWords]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._meanings = vocabulary, vocabulary[number_words].meanings
        openers, everyday = vocabulary[number_words].openers, vocabulary.words("gate.EVERYDAY_NUMBER_WORDS")
        # The number words that each is or starts. One such as 万一 only starts with one.
        self._starts = {word: [each for each in openers if each.startswith(word)] for word in everyday}
        # "For" is no number until it has become "forty".
        self._lookalikes = {word for word in everyday if self._starts[word] and word not in openers}
        self._next_number = Matcher(f"[0-9]|{or_cut_off(openers)}")

    def end(self, reply: ReplySoFar, start: int, private: list[PrivateNumber]) -> int:
        """How much of a number doesn't wait: an everyday word, and what follows it up to a digit."""
        word = next(iter(self._words_at(reply, start, private)), "")
        if not word or word in self._lookalikes:
            return start + len(word)
        found = self._next_number.search(reply.folded, start + len(word))
        second = found.start() if found else len(reply.folded)
        for between in _WORD.finditer(reply.folded, start + len(word), second):
            # It may be a misheard digit, as "to" may, so nothing after it is early.
            if self._meanings.get(between[0], (0, ""))[1]:
                return between.end()
        lookalikes = self._lookalikes.intersection(self._words_at(reply, second, private))
        return second + max(map(len, lookalikes), default=0)

    def _words_at(self, reply: ReplySoFar, start: int, private: list[PrivateNumber]) -> list[str]:
        """The everyday words at `start` with which no private number may begin, longest first."""
        found = self._vocabulary["{~gate.EVERYDAY_NUMBER_WORDS}"].match(reply.folded, start)
        if not found or self._vocabulary[_LEAD].search(reply.before(start, _LEAD_CHARS)):
            return []
        words = (word for word in reversed(beginnings_of(found[0])) if word in self._starts)
        return [word for word in words if not any(self._may_begin(word, number) for number in private)]

    def _may_begin(self, word: str, number: PrivateNumber) -> bool:
        meanings = (self._meanings[each] for each in self._starts[word] or word[0])
        is_passed_over = number.is_phone and word in self._lookalikes
        return not is_passed_over and any(map(number.is_told_by_first_word, meanings))
