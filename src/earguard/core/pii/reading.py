"""A text and its numbers, read once for everything that follows values from turn to turn."""

from earguard.core.pii.ordinary import without_ordinary
from earguard.core.private import Private
from earguard.core.text.folding import fold
from earguard.core.text.number_words import OPENER
from earguard.core.text.numbers import NumberRun, read_folded


class Reading(Private, frozen=True):
    text: str
    folded: str
    # The folded text without its prices, dates and times, and the numbers that are left.
    figures: str
    runs: list[NumberRun]


def read(text: str) -> Reading:
    folded = fold(text)
    if not OPENER.search(folded):
        return Reading(text, folded, folded, [])
    return read_figures(text, folded)


def read_figures(text: str, folded: str) -> Reading:
    """`read`, for a text that probably has a number."""
    figures = without_ordinary(folded)
    return Reading(text, folded, figures, read_folded(figures))
