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
        rows = (row.split(",") for row in self._text.strip().split("\n"))
        return {feature: int(weight) for weight, *features in rows for feature in features}

    def total(self, features: Iterable[str]) -> float:
        return sum(map(self.weights.get, features, repeat(0))) / SCALE
