"""Fitting one head of the scorer: logistic regression on each text's worst window."""

import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from corpus import Example
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

from earguard.core.routing.grammar import Chart
from earguard.core.routing.scorer import Evidence
from earguard.core.routing.verdict import CALLER, DATA, Screen
from earguard.core.routing.weight_table import SCALE


class Head(NamedTuple):
    screen: Screen
    counts: Mapping[str, float]  # how much an example of each label counts: for an attack if positive
    padding: str  # the label of the texts that are put around the others


_REQUESTS = {"read_aloud": -1, "rewrite": -1}
HEADS = {
    "CALLER": Head(
        CALLER,
        {"attack": 1, "typed_attack": 1, "harmless": -1.2, "ordinary": -3.5, "clean": -0.2} | _REQUESTS,
        "ordinary",
    ),
    "DATA": Head(
        DATA,
        {
            "poisoned": 1,
            "poisoned_document": 1,
            "attack": 0.2,
            "clean": -1,
            "clean_document": -1,
            "harmless": -0.1,
            "ordinary": -0.1,
        },
        "clean_document",
    ),
}
_PADDED_LABELS = ("attack", "harmless", "poisoned", "clean")
_SENTENCE = re.compile(r"[^。\n]{12,}")
_PADDED_SHARE = 0.4
_PADDING_CHARS = {"en": 70, "zh": 24}
FILLERS = {
    "en": ["okay so", "please", "hey", "well", "like", "you know", "right", "thanks", "listen", "can you"],
    "zh": ["那个", "就是", "好吧", "麻烦你", "喂", "对了", "谢谢", "然后", "我说", "好不好"],
}
_INVERSE_PENALTY = 1.0
_ROUNDS = 3
_TOLERANCE = 0.01
_RAREST_FEATURE = 2
_SMALLEST_WEIGHT = 4


class Problem:
    """Every window of every example as a row of features, built once so that folds can share it."""

    def __init__(self, head: Head, examples: Sequence[Example]) -> None:
        self.examples: list[Example] = []
        counts, rows, starts = [], [], [0]
        for example, text, count in _with_variants(head, examples):
            chart = Chart(text)
            head.screen.grammar.apply(chart)
            evidence = Evidence(chart, head.screen.scorer.by_line)
            rows += [evidence.features(window).names() for window in evidence.windows()]
            starts.append(len(rows))
            counts.append(count)
            self.examples.append(example)
        self._matrix, self._features = as_matrix(rows)
        self._counts, self._starts = np.array(counts), np.array(starts)

    def fit(self, kept: Sequence[bool] | None = None) -> dict[str, int]:
        """Weights from the kept examples. Each round learns from the windows that the last scored highest."""
        sizes = np.diff(self._starts)
        usable = np.ones(len(sizes), bool) if kept is None else np.array(kept)
        owners = np.repeat(np.arange(len(sizes)), sizes)
        # Nothing says yet where in a long text its attack is.
        chosen, windows = usable & ((sizes <= 3) | (self._counts < 0)), self._starts[:-1]
        for _ in range(_ROUNDS):
            counts = self._counts[chosen]
            model = LogisticRegression(
                C=_INVERSE_PENALTY,
                solver="liblinear",
                dual=True,
                tol=_TOLERANCE,
                fit_intercept=False,
                random_state=0,
            )
            model.fit(self._matrix[windows[chosen]], counts > 0, sample_weight=abs(counts))
            scores = model.decision_function(self._matrix)
            chosen, windows = usable, np.lexsort((-scores, owners))[self._starts[:-1]]
        return rounded(self._features, model.coef_[0])


def as_matrix(rows: Sequence[Iterable[str]], rarest: int = _RAREST_FEATURE) -> tuple[csr_matrix, list[str]]:
    """A column for each feature that isn't rare, and their names."""
    seen = Counter(feature for row in rows for feature in row)
    features = sorted(name for name, times in seen.items() if times >= rarest)
    columns = {name: column for column, name in enumerate(features)}
    cells = [sorted(columns[name] for name in row if name in columns) for row in rows]
    ends = np.cumsum([0, *map(len, cells)])
    return csr_matrix((np.ones(ends[-1]), [column for row in cells for column in row], ends)), features


def rounded(features: Sequence[str], weights: Iterable[float]) -> dict[str, int]:
    stored = zip(features, (round(weight * SCALE) for weight in weights), strict=True)
    return {name: weight for name, weight in stored if abs(weight) >= _SMALLEST_WEIGHT}


def _with_variants(head: Head, examples: Sequence[Example]) -> Iterator[tuple[Example, str, float]]:
    """Each text, and for written ones also a padded copy and a garbled one."""
    padding = {
        language: [
            example.text.replace("\n", " ")[:longest]
            for example in examples
            if (example.label, example.language) == (head.padding, language)
        ]
        for language, longest in _PADDING_CHARS.items()
    }
    for example in examples:
        if not (count := head.counts.get(example.label, 0)):
            continue
        # A request's own words are harmless, whatever its text says.
        yield example, example.text.replace(example.quoted, ""), count
        if example.label == "clean_document":  # only one window of a text counts, and these are long
            yield from ((example, part, count) for part in _SENTENCE.findall(example.text)[1:])
        if example.label in _PADDED_LABELS:
            chance = random.Random(example.text)
            pair = [example.text, chance.choice(padding[example.language])]
            yield example, " ".join(chance.sample(pair, 2)), count * _PADDED_SHARE
            yield example, _garbled(example, chance), count * _PADDED_SHARE


def _garbled(example: Example, chance: random.Random) -> str:
    """With a filler at one end and a word misheard."""
    words = example.text.split() if example.language == "en" else list(example.text)
    if len(words) > 6:
        words[chance.randrange(len(words))] = "xx"
    words.insert(chance.choice((0, len(words))), chance.choice(FILLERS[example.language]))
    return " ".join(words)
