"""A text and its numbers, read once for everything that looks for values in it."""

import re

from earguard.core.pii.ordinary import without_ordinary
from earguard.core.pii.words import latin_words
from earguard.core.private import Private
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENERS
from earguard.core.text.numbers import NumberRun, read_folded

NUMBER_WORDS = frozenset(word.encode() for word in OPENERS if word.isascii())
_FIGURE = re.compile(f"[0-9{NUMERALS}]")


class Reading(Private, frozen=True):
    text: str
    folded: str
    words: list[bytes]
    # The folded text without its prices, dates and times, and the numbers that are left.
    figures: str
    runs: list[NumberRun]


def read(text: str) -> Reading:
    folded = fold(text)
    words = latin_words(folded)
    if _FIGURE.search(folded) or not NUMBER_WORDS.isdisjoint(words):
        return with_numbers(text, folded, words)
    return Reading(text, folded, words, folded, [])


def with_numbers(text: str, folded: str, words: list[bytes]) -> Reading:
    """The rest of `read`, for a text that may have a number."""
    figures = without_ordinary(folded)
    return Reading(text, folded, words, figures, read_folded(figures))
