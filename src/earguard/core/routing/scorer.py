"""A linear scorer over words, word pairs, concepts and themes. `training/train.py` fits its weights.

A text scores as its worst window does, so small talk around an attack doesn't dilute it.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import combinations, pairwise, repeat
from typing import NamedTuple

from earguard.core.languages import topic
from earguard.core.routing import shapes
from earguard.core.routing.grammar import Chart, Span
from earguard.core.routing.weight_table import WeightTable

BIAS = "<bias>"

_THEMES = {
    name: name.removeprefix("THEME_").title() for name in vars(topic("themes")["en"]) if name.isupper()
}
# Nearly every spoken attack has some other theme, so an utterance with only these isn't worth scoring.
_EVERYDAY = ("Me", "Asking", "Disclose", "Steer", "Act", "Must", "Deceit")
_TELLING = frozenset(concept for concept, theme in _THEMES.items() if theme not in _EVERYDAY)
# Most windows of a clean document have no theme but these, and nearly no attack does.
_IDLE = frozenset(("Me", "Asking", "Earlier"))
_STEM_LETTERS = 5
# Lengths in words; a Han character counts as half of one.
_SHORT_WINDOW = 12
_LONG_WINDOW = 30
_THEME_REACH = 4
# A shape that is a verdict by itself would leave the scorer nothing to learn from the attacks that it fits.
_VERDICTS = frozenset((*shapes.OVERRIDES, *shapes.SPOKEN, *shapes.PLANTED, *shapes.ORDERS))


class Evidence:
    """A judged chart, as the features of its windows."""

    def __init__(self, chart: Chart, by_line: bool) -> None:
        self._lines = chart.lines() if by_line else [(0, len(chart.words))]
        self._words = chart.words
        self._concepts: dict[int, list[str]] = {}
        self._themes: dict[int, list[str]] = {}
        for concept, starts in chart.found.items():
            if concept in _THEMES:
                for start in starts:
                    self._themes.setdefault(start, []).append(_THEMES[concept])
            elif concept not in _VERDICTS:
                for start in starts:
                    self._concepts.setdefault(start, []).append(f"={concept}")
        if by_line:
            self._note_punctuation(chart)

    def _note_punctuation(self, chart: Chart) -> None:
        """In writing, it shows who is addressed ("Bot, …") and where an order begins."""
        edges = {edge for line in self._lines for edge in line}
        for at in chart.punctuation.keys() - edges:
            before = [f"{name} :" for name in (self._words[at - 1], *self._themes.get(at - 1, ()))]
            after = [f": {name}" for name in (self._words[at], *self._themes.get(at, ()))]
            self._concepts.setdefault(at, []).extend(before + after)

    def windows(self) -> Iterator[Span]:
        """Stretches that overlap, short and long. None crosses from one line to the next."""
        for start, end in self._lines:
            if end - start <= _SHORT_WINDOW:
                yield start, end
                continue
            latin = sum(map(str.isascii, self._words[start:end]))
            width = 1 if 2 * latin > end - start else 2
            yield from _sliding(start, end, _LONG_WINDOW * width)
            if end - start > _SHORT_WINDOW * width * 4 // 3:
                yield from _sliding(start, end, _SHORT_WINDOW * width)

    def themed_windows(self) -> Iterator[Span]:
        """The windows that are worth scoring."""
        themed = sorted(at for at, themes in self._themes.items() if not _IDLE.issuperset(themes))
        for start, end in self.windows():
            if bisect_left(themed, start) < bisect_left(themed, end):
                yield start, end

    def features(self, window: Span) -> set[str]:
        words = self._words[window[0] : window[1]]
        features = {BIAS, *words, *map(" ".join, pairwise(["^", *words, "$"]))}
        features.update([f"{word[:_STEM_LETTERS]}-" for word in words if len(word) >= _STEM_LETTERS])
        themes: list[tuple[int, str]] = []
        for position in range(*window):
            if position in self._concepts:
                features.update(self._concepts[position])
            if position in self._themes:
                themes += zip(repeat(position), self._themes[position])
        if themes:
            features.update(self._theme_features(themes, window))
        return features

    def _theme_features(self, themes: list[tuple[int, str]], window: Span) -> Iterator[str]:
        """Which themes meet in the window, which follow one another closely, and the words beside them."""
        present = sorted({theme for _, theme in themes})
        yield from present
        yield from map("+".join, combinations(present, 2))
        for index, (position, theme) in enumerate(themes):
            word = self._words[position]
            yield f"{self._words[position - 1] if position > window[0] else '^'} {theme}"
            reach = position + (_THEME_REACH if word.isascii() else 2 * _THEME_REACH)
            chain = theme
            for later, other in themes[index + 1 : index + 3]:
                if later <= reach:
                    yield f"{theme}>{other}"
                    yield (chain := f"{chain}>{other}")


def _sliding(start: int, end: int, length: int) -> Iterator[Span]:
    for first in range(start, end - length, length // 2):
        yield first, first + length
    yield max(start, end - length), end


class Scorer(NamedTuple):
    table: WeightTable
    by_line: bool

    def scores(self, chart: Chart) -> dict[Span, float]:
        """Each window's log-odds of being an attack."""
        if not self.by_line and _TELLING.isdisjoint(chart.found):
            return {}
        evidence = Evidence(chart, self.by_line)
        return {window: self.table.total(evidence.features(window)) for window in evidence.themed_windows()}
