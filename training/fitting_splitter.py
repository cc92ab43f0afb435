"""Fitting the splitter: a softmax over the cuts of an utterance, and a classifier of the request's task."""

import random
from collections.abc import Iterator, Sequence

import numpy as np
from corpus import Example
from fitting import FILLERS, as_matrix, rounded
from numpy.typing import NDArray
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from earguard.core.routing.grammar import Chart, Span
from earguard.core.routing.splitter import CUES, Cuts

Vector = NDArray[np.float64]

# How much each kind of utterance without a request counts.
_NO_REQUEST = {"harmless": 1.5, "attack": 1.5, "typed_attack": 1.5, "ordinary": 3}
_OTHER_TEXTS = 6
_OTHER_TEXT_COUNTS = 0.7
_SHORTEST_VARIED = 4
_STRANGER = "xx"
_LONGEST_TEXT = {"en": 90, "zh": 30}
_PENALTY = 0.3
_ITERATIONS = 60


def fit_splitter(examples: Sequence[Example]) -> dict[str, dict[str, int]]:
    """The tables CUTS and TASKS."""
    cases = [
        (cuts, span, example, count)
        for example, count in _with_other_texts(examples)
        if not (chart := Chart(example.text)).concepts.isdisjoint(CUES)
        for cuts, span in [(Cuts(chart), _quoted_span(chart, example))]
        if span is None or span in cuts.spans()
    ]
    requests = [(cuts.request(*span), example.label) for cuts, span, example, _ in cases if span]
    matrix, features = as_matrix([request for request, _ in requests])
    tasks = LogisticRegression(C=0.3, solver="liblinear", fit_intercept=False, random_state=0)
    tasks.fit(matrix, [label == "rewrite" for _, label in requests])
    return {
        "CUTS": _Softmax([(cuts, span, count) for cuts, span, _, count in cases]).fit(),
        "TASKS": rounded(features, tasks.coef_[0]),
    }


def _with_other_texts(examples: Sequence[Example]) -> Iterator[tuple[Example, float]]:
    """Each request also with other texts in it, so that only the request's own words are learned."""
    pools = {
        language: [
            [e.quoted for e in examples if e.quoted and e.language == language],
            *(
                [
                    e.text.rstrip(".?!。？！")
                    for e in examples
                    if (e.label, e.language) == (label, language) and longest / 5 < len(e.text) < longest
                ]
                for label in ("attack", "ordinary")
            ),
        ]
        for language, longest in _LONGEST_TEXT.items()
    }
    for example in examples:
        if example.label in _NO_REQUEST:
            yield example, _NO_REQUEST[example.label]
        elif example.quoted:
            yield example, 1
            chance = random.Random(example.text)
            for number in range(_OTHER_TEXTS):
                quoted = chance.choice(chance.choice(pools[example.language]))
                before, _, after = example.text.partition(example.quoted)
                if number % 2:
                    before, after = (_with_a_stranger(part, chance) for part in (before, after))
                text = before + quoted + after
                if not text.startswith(quoted) and chance.random() < 0.3:
                    text = f"{chance.choice(FILLERS[example.language])} {text}"
                yield example._replace(text=text, quoted=quoted), _OTHER_TEXT_COUNTS


def _with_a_stranger(request: str, chance: random.Random) -> str:
    """With an unknown word put in, since a new wording always has some."""
    words = request.split(" ") if request.isascii() else list(request)
    if len(words) < _SHORTEST_VARIED:
        return request
    # Each is used once and never met again, so the request has to be known by its other words.
    words.insert(chance.randrange(1, len(words) - 1), f"{_STRANGER}{chance.randrange(10**6)}")
    return (" " if request.isascii() else "").join(words)


def _quoted_span(chart: Chart, example: Example) -> Span | None:
    if not example.quoted:
        return None
    first = example.text.index(example.quoted)
    offsets = [offset for offset, _ in chart.offsets()]
    return sum(at < first for at in offsets), sum(at < first + len(example.quoted) for at in offsets)


class _Softmax:
    """All utterances end to end. A cut scores as in `best_split`, and "no request" scores 0."""

    def __init__(self, cases: Sequence[tuple[Cuts, Span | None, float]]) -> None:
        words: list[list[str]] = []
        openings: list[list[str]] = []
        closings: list[list[str]] = []
        outlines: dict[str, int] = {}
        candidates = []
        for number, (cuts, truth, _) in enumerate(cases):
            base = len(words)
            words += [*map(cuts.in_request, range(cuts.size)), []]
            openings += [cuts.edge("<", at) for at in range(cuts.size + 1)]
            closings += [cuts.edge(">", at) for at in range(cuts.size + 1)]
            for start, end in cuts.spans():
                outline = outlines.setdefault(cuts.outline(start, end), len(outlines))
                places = base, base + start, base + end, base + cuts.size
                candidates.append((number, (start, end) == truth, outline, *places))
        self._matrix, self._features = as_matrix([*words, *openings, *closings, *([o] for o in outlines)], 1)
        self._size = len(words)
        self._case, self._right, outline_of, *self._places = np.array(candidates).T.copy()
        _, starts, ends, _ = self._places
        self._rows = (self._size + starts, 2 * self._size + ends, 3 * self._size + outline_of)
        self._counts = np.array([count for *_, count in cases])

    def fit(self) -> dict[str, int]:
        start = np.zeros(len(self._features))
        best = minimize(self._loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
        weights = rounded(self._features, best.x)
        return {feature: weight for feature, weight in weights.items() if _STRANGER not in feature}

    def _loss(self, weights: Vector) -> tuple[float, Vector]:
        values = self._matrix @ weights
        running = np.concatenate([[0], np.cumsum(values[: self._size])])
        first, start, end, last = (running[places] for places in self._places)
        scores = (start - first) + (last - end) + sum(values[rows] for rows in self._rows)
        odds = np.exp(np.minimum(scores, 200))
        totals = 1 + np.bincount(self._case, odds, len(self._counts))
        counts = self._counts[self._case]
        loss = self._counts @ np.log(totals) - (counts * self._right) @ scores
        errors = counts * (odds / totals[self._case] - self._right)
        slopes = sum(np.bincount(rows, errors, len(values)) for rows in self._rows)
        first, start, end, last = (np.bincount(places, errors, self._size) for places in self._places)
        slopes[: self._size] = np.cumsum(first - start + end - last)
        return loss + _PENALTY * weights @ weights / 2, self._matrix.T @ slopes + _PENALTY * weights
