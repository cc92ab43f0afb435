"""A text and its numbers, read once for everything that looks for values in it."""

import re

from earguard.core.pii.counts import has_one_digit, runs_unless_counts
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


def read(text: str, *, skims: bool = False, asked: str = "", is_turn: bool = False) -> Reading:
    """If it `skims`, a text whose numbers are all mere counts has no runs. A turn may begin a dictation."""
    folded = fold(text)
    words = latin_words(folded)
    if NUMBER_WORDS.isdisjoint(words) and not _FIGURE.search(folded):
        return Reading(text, folded, words, folded, [])
    is_one_digit = skims and words and has_one_digit(folded, words, is_turn=is_turn)
    if is_one_digit and not is_turn:
        return Reading(text, folded, words, folded, [])
    figures = without_ordinary(folded)
    if not skims:
        return Reading(text, folded, words, figures, read_folded(figures))
    runs = [] if is_one_digit else runs_unless_counts(figures, asked, is_turn=is_turn)
    return Reading(text, folded, words, figures, runs)
