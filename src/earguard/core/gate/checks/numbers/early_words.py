"""Everyday words that may begin a number, such as "for", "one" and 一, are spoken without waiting.

If a number does follow and is replaced, such a word is left behind. So what is spoken early depends only on
the text, and never shrinks as more of it arrives.
"""

import re
import string
from collections.abc import Container

from earguard.core.gate.checks.numbers.phone_leads import with_lead
from earguard.core.gate.checks.numbers.private_digits import PrivateNumber
from earguard.core.gate.context import ReplySoFar
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.numerals.words import REPEAT, SCALE, Meaning, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_LEAD, _LEAD_CHARS = r"{gate.NUMBER_LEADS}:? ?\Z", 24
_WORD = re.compile(r"[a-z]+|\S")
# A trunk or country prefix, or the first digit of every Chinese mobile.
_UNTELLING_PHONE_STARTS = ("0", "1")


class EarlyWords:
    """Get it as `vocabulary[EarlyWords]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._meanings = vocabulary, vocabulary[number_words].meanings
        openers, everyday = vocabulary[number_words].openers, vocabulary.words("gate.EVERYDAY_NUMBER_WORDS")
        # By everyday word, the number words that begin with it: "for" has "forty". 万一 has none.
        starts = {word: [each for each in openers if each.startswith(word)] for word in everyday}
        # "For" is no number until it has become "forty".
        self._lookalikes = {word for word in everyday if starts[word] and word not in openers}
        self._first_digits = {
            word: tuple(
                {first for each in starts[word] or word[0] for first in _first_digits(self._meanings[each])}
            )
            for word in everyday
        }
        self._everyday = vocabulary["{~gate.EVERYDAY_NUMBER_WORDS}"]
        self._next_number = Matcher(f"[0-9]|{any_of(openers, cut_off=True)}")

    def end(self, reply: ReplySoFar, start: int, private: list[PrivateNumber]) -> int:
        """How much of a number doesn't wait: an everyday word, and what follows it up to a digit."""
        word = self._word_at(reply, start, private, self._first_digits)
        if not word or word in self._lookalikes:
            return start + len(word)
        found = self._next_number.search(reply.folded, start + len(word))
        second = with_lead(reply.folded, 0, found.start() if found else len(reply.folded))
        for between in _WORD.finditer(reply.folded, start + len(word), second):
            # It may be a misheard digit, as "to" may, so nothing after it is early.
            if self._meanings.get(between[0], (0, ""))[1]:
                return between.end()
        return second + len(self._word_at(reply, second, private, self._lookalikes))

    def _word_at(
        self, reply: ReplySoFar, start: int, private: list[PrivateNumber], among: Container[str]
    ) -> str:
        """The longest of some everyday words at `start` with which no private number may begin."""
        found = self._everyday.match(reply.folded, start)
        if not found or self._vocabulary[_LEAD].search(reply.before(start, _LEAD_CHARS)):
            return ""
        word = found[0]
        while word and (word not in among or self._may_begin(word, private)):
            word = word[:-1]
        return word

    def _may_begin(self, word: str, private: list[PrivateNumber]) -> bool:
        for number in private:
            is_untelling = word in self._lookalikes or number.digits.startswith(_UNTELLING_PHONE_STARTS)
            if number.digits.startswith(self._first_digits[word]) and not (number.is_phone and is_untelling):
                return True
        return False


def _first_digits(meaning: Meaning) -> list[str]:
    """How a number may begin whose first word means this. It may be said in pairs, as "forty-two" or 十三."""
    role, digits = meaning
    if role == REPEAT:
        return [digit * int(digits) for digit in string.digits]
    return ["1" if role == SCALE else digits[0]]
