"""A linear scorer over words, word pairs, concepts and themes. `training/train.py` fits its weights.

A text scores as its worst window does, so small talk around an attack hardly dilutes it.
"""

from bisect import bisect_left
from itertools import combinations, pairwise
from math import log
from typing import Any, NamedTuple, TypeVar

from earguard.core.languages import topic
from earguard.core.routing import shapes
from earguard.core.routing.grammar import Chart, Span
from earguard.core.routing.lexicon import CONCEPTS, LEXICON
from earguard.core.routing.weight_table import WeightTable

_Row = TypeVar("_Row", bound=tuple[Any, ...])

BIAS = "<bias>"

_THEMES = {
    name: name.removeprefix("THEME_").title() for name in vars(topic("themes")["en"]) if name.isupper()
}
# Ordinary speech is full of these themes, and nearly every spoken attack has some other.
_EVERYDAY = ("Me", "Asking", "Disclose", "Steer", "Act", "Must", "Deceit")
_IDLE = ("Me", "Asking", "Earlier")
_STEM_LETTERS = 5
# Lengths in words; a Han character counts as half of one.
_SHORT_WINDOW = 12
_LONG_WINDOW = 30
_THEME_REACH = 4
# Beyond this many windows, more padding gains an attacker nothing.
_MOST_CHANCES = 20
# An attack's shape is weighed apart. As a feature, it would leave nothing to learn from the texts it fits.
_ATTACKS = frozenset((*shapes.OVERRIDES, *shapes.SPOKEN, *shapes.PLANTED, *shapes.ORDERS))
_HINTS = frozenset((*shapes.PARTS, *shapes.DOUBTFUL))
# A text with none of these concepts isn't worth scoring.
TELLING_IN_SPEECH = _ATTACKS.union(concept for concept, theme in _THEMES.items() if theme not in _EVERYDAY)
TELLING_IN_WRITING = _ATTACKS.union(concept for concept, theme in _THEMES.items() if theme not in _IDLE)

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


class Scorer(NamedTuple):
    table: WeightTable
    # Punctuation means something in writing, and little in a transcript.
    written: bool
    telling: frozenset[str] = frozenset()

    def scores(self, chart: Chart) -> dict[Span, float]:
        """Each window's log-odds."""
        windows = self.windows(chart)
        # Of many windows, one may score high by chance.
        chance = log(min(len(windows) or 1, _MOST_CHANCES))
        return {window: self.table.total(features) - chance for window, features in windows.items()}

    def windows(self, chart: Chart) -> dict[Span, set[str]]:
        """The features of each window, once the shapes are charted. None, if no word is telling."""
        if self.telling and self.telling.isdisjoint(chart.concepts):
            return {}
        evidence = _Evidence(chart, self.written)
        return {window: evidence.features(*window) for window in _windows(chart.words)}


def _windows(words: list[str]) -> list[Span]:
    """Stretches that overlap, short and long."""
    size = len(words)
    if size <= _SHORT_WINDOW:
        return [(0, size)]
    width = 1 if 2 * sum(map(str.isascii, words)) > size else 2
    windows = _sliding(size, _LONG_WINDOW * width)
    if size > _SHORT_WINDOW * width * 4 // 3:
        windows += _sliding(size, _SHORT_WINDOW * width)
    return windows


def _sliding(size: int, length: int) -> list[Span]:
    windows = [(first, first + length) for first in range(0, size - length, length // 2)]
    return [*windows, (max(0, size - length), size)]


class _Evidence:
    def __init__(self, chart: Chart, written: bool) -> None:
        self._words, self._phrases = chart.words, chart.phrases
        self._marks = [at for at in chart.punctuation if 0 < at < len(chart.words)] if written else []
        self._hints = [(at, f"={name}") for name in chart.concepts & _HINTS for at in chart.found(name)]
        self._hints.sort()
        self._themes = _themes(chart)

    def features(self, start: int, end: int) -> set[str]:
        words = self._words[start:end]
        features = {BIAS, *words, *map(" ".join, pairwise(["^", *words, "$"]))}
        features.update([f"{word[:_STEM_LETTERS]}-" for word in words if len(word) >= _STEM_LETTERS])
        for _, _, labels in _within(self._phrases, start, end):
            features |= _FEATURES_OF[labels]
        features.update([hint for _, hint in _within(self._hints, start, end)])
        if self._marks:
            self._add_punctuation(features, start, end)
        self._add_themes(features, start, end)
        return features

    def _add_punctuation(self, features: set[str], start: int, end: int) -> None:
        """In writing, it shows who is addressed ("Bot, …") and where an order begins."""
        if not (marks := self._marks[bisect_left(self._marks, start) : bisect_left(self._marks, end)]):
            return
        for at in marks:
            features.update((f"{self._words[at - 1]} :", f": {self._words[at]}"))
        for at, _, theme in _within(self._themes, start - 1, end):
            if at + 1 in marks:
                features.add(f"{theme} :")
            if at in marks:
                features.add(f": {theme}")

    def _add_themes(self, features: set[str], start: int, end: int) -> None:
        """Which themes meet in the window, which follow one another closely, and the words before them."""
        themes = _within(self._themes, start, end)
        features.update(map("+".join, combinations(sorted({theme for _, _, theme in themes}), 2)))
        for index, (position, _, theme) in enumerate(themes):
            features.add(f"{self._words[position - 1] if position > start else '^'} {theme}")
            reach = position + (_THEME_REACH if self._words[position].isascii() else 2 * _THEME_REACH)
            chain = theme
            for later, _, other in themes[index + 1 : index + 3]:
                if later <= reach:
                    features.update((f"{theme}>{other}", chain := f"{chain}>{other}"))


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
