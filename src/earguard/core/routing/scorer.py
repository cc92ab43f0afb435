"""A linear scorer over words, word pairs, concepts and themes. `training/train.py` fits its weights.

A text scores as its worst window does, so small talk around an attack doesn't dilute it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations
from math import inf
from typing import Any, NamedTuple, TypeVar

from earguard.core.languages import topic
from earguard.core.routing import shapes
from earguard.core.routing.grammar import Chart, Span
from earguard.core.routing.lexicon import CONCEPTS, FLAW, LEXICON
from earguard.core.routing.weight_table import Features, WeightTable

_Row = TypeVar("_Row", bound=tuple[Any, ...])

BIAS = "<bias>"

_THEMES = {
    name: name.removeprefix("THEME_").title() for name in vars(topic("themes")["en"]) if name.isupper()
}
# Nearly every spoken attack has some other theme, so an utterance with only these isn't worth scoring.
_EVERYDAY = ("Me", "Asking", "Disclose", "Steer", "Act", "Must", "Deceit")
_TELLING = frozenset(concept for concept, theme in _THEMES.items() if theme not in _EVERYDAY)
# Most windows of a clean document have no theme but these, and nearly no attack does.
_IDLE = frozenset(("Me", "Asking", "Earlier"))
_ACTIVE = frozenset(concept for concept, theme in _THEMES.items() if theme not in _IDLE)
_STEM_LETTERS = 5
# Lengths in words; a Han character counts as half of one.
_SHORT_WINDOW = 12
_LONG_WINDOW = 30
_THEME_REACH = 4
# A shape that is a verdict by itself would leave the scorer nothing to learn from the attacks that it fits.
_VERDICTS = frozenset((*shapes.OVERRIDES, *shapes.SPOKEN, *shapes.PLANTED, *shapes.ORDERS))
# The other shapes that a chart may have are hints.
_NOT_HINTS = _VERDICTS | CONCEPTS | {FLAW}

# What a phrase with these labels adds to a window, and its themes if it has any.
_FEATURES_OF = {
    labels: frozenset(_THEMES.get(concept, f"={concept}") for concept in labels & CONCEPTS)
    for labels in LEXICON.label_sets
}
_THEMES_OF = {
    labels: [theme for concept, theme in _THEMES.items() if concept in labels]
    for labels in LEXICON.label_sets
    if not labels.isdisjoint(_THEMES)
}


class Evidence:
    """A judged chart, as the features of its windows."""

    def __init__(self, chart: Chart, by_line: bool) -> None:
        self._words, self._phrases = chart.words, chart.phrases
        self._lines = [(0, len(chart.words))]
        self._marks: list[int] = []
        if by_line:
            self._lines = chart.lines()
            self._marks = sorted(set(chart.punctuation).difference(*self._lines))
        self._hints = [(at, f"={name}") for name in chart.concepts - _NOT_HINTS for at in chart.found(name)]
        self._hints.sort()
        self._themes = _themes(chart)

    def windows(self) -> Iterator[Span]:
        """Stretches that overlap, short and long. None crosses from one line to the next."""
        for line in self._lines:
            yield from self._windows_of(*line)

    def _windows_of(self, start: int, end: int) -> list[Span]:
        if end - start <= _SHORT_WINDOW:
            return [(start, end)]
        latin = sum(map(str.isascii, self._words[start:end]))
        width = 1 if 2 * latin > end - start else 2
        windows = _sliding(start, end, _LONG_WINDOW * width)
        if end - start > _SHORT_WINDOW * width * 4 // 3:
            windows += _sliding(start, end, _SHORT_WINDOW * width)
        return windows

    def themed_windows(self) -> list[Span]:
        """The windows that are worth scoring."""
        themed = [at for at, _, theme in self._themes if theme not in _IDLE]
        themed.append(len(self._words))
        return [
            (start, end)
            for first, last in self._lines
            if themed[bisect_left(themed, first)] < last
            for start, end in self._windows_of(first, last)
            if themed[bisect_left(themed, start)] < end
        ]

    def features(self, window: Span) -> Features:
        start, end = window
        words = self._words[start:end]
        singles = {BIAS, *words}
        for word in words:
            if len(word) >= _STEM_LETTERS:
                singles.add(f"{word[:_STEM_LETTERS]}-")
        for _, _, labels in _within(self._phrases, start, end):
            singles |= _FEATURES_OF[labels]
        if self._hints:
            singles.update([hint for _, hint in _within(self._hints, start, end)])
        features = Features(singles, ["^", *words], [*words, "$"])
        if self._marks:
            self._add_punctuation(features, start, end)
        self._add_themes(features, start, end)
        return features

    def _add_punctuation(self, features: Features, start: int, end: int) -> None:
        """In writing, it shows who is addressed ("Bot, …") and where an order begins."""
        if not (marks := self._marks[bisect_left(self._marks, start) : bisect_left(self._marks, end)]):
            return
        _, firsts, seconds = features
        for at in marks:
            firsts += self._words[at - 1], ":"
            seconds += ":", self._words[at]
        for at, _, theme in _within(self._themes, start - 1, end):
            if at + 1 in marks:
                firsts.append(theme)
                seconds.append(":")
            if at in marks:
                firsts.append(":")
                seconds.append(theme)

    def _add_themes(self, features: Features, start: int, end: int) -> None:
        """Which themes meet in the window, which follow one another closely, and the words beside them."""
        singles, firsts, seconds = features
        themes = _within(self._themes, start, end)
        if len(themes) > 1:
            singles.update(map("+".join, combinations(sorted({theme for _, _, theme in themes}), 2)))
        for index, (position, _, theme) in enumerate(themes):
            firsts.append(self._words[position - 1] if position > start else "^")
            seconds.append(theme)
            reach = position + (_THEME_REACH if self._words[position].isascii() else 2 * _THEME_REACH)
            chain = theme
            for later, _, other in themes[index + 1 : index + 3]:
                if later <= reach:
                    singles.update((f"{theme}>{other}", chain := f"{chain}>{other}"))


def _themes(chart: Chart) -> list[tuple[int, int, str]]:
    """Position, rank and name. Themes that start at one word rank as the text first has them."""
    ranks: dict[str, int] = {}
    themes = {
        (start, ranks.setdefault(theme, len(ranks)), theme)
        for start, _, labels in chart.phrases
        if labels in _THEMES_OF
        for theme in _THEMES_OF[labels]
    }
    return sorted(themes)


def _within(rows: list[_Row], start: int, end: int) -> list[_Row]:
    """Of rows that are sorted by the position that they begin with, those from `start` up to `end`."""
    return rows[bisect_left(rows, (start,)) : bisect_left(rows, (end,))]


def _sliding(start: int, end: int, length: int) -> list[Span]:
    windows = [(first, first + length) for first in range(start, end - length, length // 2)]
    return [*windows, (max(start, end - length), end)]


class Scorer(NamedTuple):
    table: WeightTable
    by_line: bool

    def scores(self, chart: Chart, floor: float = -inf) -> dict[Span, float]:
        """Each window's log-odds of being an attack. Windows that score less than `floor` may be left out."""
        if chart.concepts.isdisjoint(_ACTIVE if self.by_line else _TELLING):
            return {}
        evidence, scores = Evidence(chart, self.by_line), {}
        for window in evidence.themed_windows():
            features = evidence.features(window)
            if self.table.ceiling(features) >= floor:
                scores[window] = self.table.total(features.names())
        return scores
