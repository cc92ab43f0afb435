"""Learned weights, as the generated `weights` module holds them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

# Weights are log-odds, stored in hundredths.
SCALE = 100

_NO_GAINS: dict[str, int] = {}


class Features(NamedTuple):
    """Features of one part, and those of two parts, side by side and not yet joined."""

    singles: set[str]
    firsts: list[str]
    seconds: list[str]

    def names(self) -> set[str]:
        return self.singles.union(map(" ".join, zip(self.firsts, self.seconds, strict=True)))


class _Index(NamedTuple):
    """The weights again, as `ceiling` looks them up."""

    weights: dict[str, int]
    singles: dict[str, int]
    gains: dict[str, dict[str, int]]  # the pairs whose weights are positive, by first part and then second


class WeightTable:
    """Each line of the text is a weight and then the features that have it, parted by commas."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._index = _Index({}, {}, {})

    @cached_property
    def weights(self) -> dict[str, int]:
        weights: dict[str, int] = {}
        for line in self._text.strip().split("\n"):
            weight, *features = line.split(",")
            weights.update(zip(features, repeat(int(weight))))
        return weights

    def total(self, features: Iterable[str]) -> float:
        return sum(map(self.weights.get, features, repeat(0))) / SCALE

    def ceiling(self, features: Features) -> float:
        """No less than the total of their names, and quicker: no pair is joined, or counts against."""
        if self._index.weights is not self.weights:  # they are replaced to measure other weights
            self._index = _indexed(self.weights)
        _, singles, gains = self._index
        rows = map(gains.get, features.firsts, repeat(_NO_GAINS))
        gained: int = sum(map(dict.get, rows, features.seconds, repeat(0)))
        return (sum(map(singles.get, features.singles, repeat(0))) + gained) / SCALE


def _indexed(weights: dict[str, int]) -> _Index:
    index = _Index(weights, {}, {})
    parts: dict[str, str] = {}
    for feature, weight in weights.items():
        if " " not in feature:
            index.singles[feature] = weight
        elif weight > 0:
            first, second = feature.split(" ")
            index.gains.setdefault(first, {})[parts.setdefault(second, second)] = weight
    return index
