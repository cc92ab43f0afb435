"""Learned weights, as the generated `weights` module holds them."""

from collections.abc import Iterable
from functools import cached_property
from itertools import repeat

# Weights are log-odds, stored in hundredths.
SCALE = 100


class WeightTable:
    """Each line of the text is a weight and then the features that have it, parted by commas."""

    def __init__(self, text: str) -> None:
        self._text = text

    @cached_property
    def weights(self) -> dict[str, int]:
        weights: dict[str, int] = {}
        for line in self._text.strip().split("\n"):
            weight, *features = line.split(",")
            weights.update(zip(features, repeat(int(weight))))
        return weights

    def total(self, features: Iterable[str]) -> float:
        return sum(map(self.weights.get, features, repeat(0))) / SCALE
