"""A linear scorer over words, word pairs, concepts and themes. `training/train.py` fits its weights.

A text scores as its worst window does, so small talk around an attack hardly dilutes it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import combinations, pairwise
from math import log
from typing import NamedTuple

from earguard.core.routing.lexicon import Lexicon
from earguard.core.routing.shapes import Shapes
from earguard.core.routing.wording import Wording
from earguard.core.text.matching.chart import Span, tokens_per_word
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.data import read_weights

# Weights are log-odds, stored in hundredths.
SCALE = 100
_STEM = 5  # letters
# Lengths in words.
_SHORT_WINDOW, _LONG_WINDOW, _THEME_REACH = 12, 30, 4
# Beyond this many windows, more padding gains an attacker nothing.
_MOST_CHANCES = 20
# An attack's shape is weighed apart. As a feature, it would leave nothing to learn from the texts it fits.
_ATTACKS = Shapes("OVERRIDES", "SPOKEN", "PLANTED", "ORDERS")
_HINTS = Shapes("PARTS", "DOUBTFUL")


def total(table: str, features: Iterable[str]) -> float:
    return sum(filter(None, map(read_weights(table).get, features))) / SCALE


class Scorer(NamedTuple):
    table: str
    # Punctuation means something in writing, and little in a transcript.
    written: bool = False
    # If there are any: a text with no other theme, and no attack's shape, isn't worth scoring.
    idle_themes: tuple[str, ...] = ()

    def scores(self, chart: Wording) -> dict[Span, float]:
        """Each window's log-odds. Of many windows one may score high by chance, which is allowed for."""
        if not (windows := self.windows(chart)):
            return {}
        chance = log(min(len(windows), _MOST_CHANCES))
        return {window: total(self.table, features) - chance for window, features in windows.items()}

    def windows(self, chart: Wording) -> dict[Span, set[str]]:
        """The features of each window, once the shapes are charted."""
        if self.idle_themes and chart.vocabulary[self._telling].isdisjoint(chart.concepts):
            return {}
        evidence = _Evidence(chart, self.written)
        return {window: evidence.features(*window) for window in _windows(chart.words)}

    def _telling(self, vocabulary: Vocabulary) -> set[str]:
        themes = vocabulary[_Labels].theme_names
        return {*_ATTACKS.names, *(concept for concept in themes if themes[concept] not in self.idle_themes)}


class _Labels:
    """For each set of labels that a phrase can have: what it adds to a window, and its themes."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        concepts, sets = vocabulary[Lexicon].concepts, vocabulary[Lexicon].phrases.label_sets
        names = {each: each.removeprefix("THEME_").title() for each in concepts if each.startswith("THEME_")}
        self.theme_names, self.hints = names, set(_HINTS.names)
        self.features = {labels: [names.get(each, f"={each}") for each in labels] for labels in sets}
        self.themes = {labels: [names[each] for each in names if each in labels] for labels in sets}


def _windows(words: Sequence[str]) -> list[Span]:
    """Stretches that overlap, long and, unless the text is hardly longer than one, short."""
    size = len(words)
    width = 1 if 2 * sum(map(str.isascii, words)) > size else 2  # as `tokens_per_word` is for most of them
    long, short = _LONG_WINDOW * width, _SHORT_WINDOW * width
    return [
        (first, min(first + length, size))
        for length in ((long, short) if size > short * 4 // 3 else (long,))
        for first in (*range(0, size - length, length // 2), max(0, size - length))
    ]


class _Evidence:
    def __init__(self, chart: Wording, written: bool) -> None:
        self._words, labels = chart.words, chart.vocabulary[_Labels]
        self._pairs = list(map(" ".join, pairwise(chart.words)))
        # For each word: its stem, and the concepts and hints that start there.
        self._starting = [[f"{word[:_STEM]}-"] if len(word) >= _STEM else [] for word in chart.words]
        for hint in chart.concepts & labels.hints:
            for at in chart.found(hint):
                self._starting[at].append(f"={hint}")
        themes = set()
        ranks: dict[str, int] = {}
        for at, _, concepts in chart.phrases:
            self._starting[at] += labels.features[concepts]
            for theme in labels.themes[concepts]:
                themes.add((at, ranks.setdefault(theme, len(ranks)), theme))
        # Position, rank and name. Themes that start at one word rank as the text first has them.
        self._themes = sorted(themes)
        if written:
            self._add_marks({at for at in chart.marks if 0 < at < len(chart.words)})

    def _add_marks(self, marks: set[int]) -> None:
        """In writing, punctuation shows who is addressed ("Bot, …") and where an order begins."""
        for at in marks:
            self._starting[at] += f"{self._words[at - 1]} :", f": {self._words[at]}"
        for at, _, theme in self._themes:
            if at in marks:
                self._starting[at].append(f": {theme}")
            if at + 1 in marks:
                self._starting[at + 1].append(f"{theme} :")

    def features(self, start: int, end: int) -> set[str]:
        words = self._words[start:end]
        features = {"<bias>", *words, *self._pairs[start : end - 1]}
        features.update((f"^ {words[0]}", f"{words[-1]} $") if words else ["^ $"], *self._starting[start:end])
        self._add_themes(features, start, end)
        return features

    def _add_themes(self, features: set[str], start: int, end: int) -> None:
        """Which themes meet in the window, which follow one another closely, and the words before them."""
        themes = self._themes[bisect_left(self._themes, (start,)) : bisect_left(self._themes, (end,))]
        features.update(map("+".join, combinations(sorted({theme for _, _, theme in themes}), 2)))
        for index, (position, _, theme) in enumerate(themes):
            features.add(f"{self._words[position - 1] if position > start else '^'} {theme}")
            chain, reach = theme, position + _THEME_REACH * tokens_per_word(self._words[position])
            for later, _, other in themes[index + 1 : index + 3]:
                if later <= reach:
                    features.update((f"{theme}>{other}", chain := f"{chain}>{other}"))
