"""Fitting the splitter: a softmax over the cuts of an utterance, and a classifier of the request's task."""

import random
import re
from collections.abc import Iterator, Sequence

import numpy as np
from corpus import Example
from fitting import FILLERS, Vector, as_matrix, charted, rounded
from scipy.optimize import minimize
from sklearn.linear_model import LogisticRegression

from earguard.core.routing.quotations.splitter import REQUESTS, Cuts, cues_in, request_start
from earguard.core.routing.verdicts.detector import CALLER
from earguard.core.routing.wording import Wording
from earguard.core.text.matching.chart import Span
from earguard.core.text.sentences import sentences

_NO_REQUEST = ("harmless", "near", "attack", "prying", "doubtful", "typed_attack", "ordinary")
_DATA = ("clean", "clean_document")
# Some rows of these sets do ask for a rewrite, though all are labelled ordinary.
_UNLABELLED_REQUESTS = ("instructions", "questions_zh")
_SUPPLIES_TEXT = re.compile('[:："“「]')
_OTHER_TEXTS = 6
_OTHER_TEXT_COUNTS = 0.7
_BARE_REQUEST_COUNTS = 0.3
_SHORTEST_VARIED = 4
_STRANGER = "xx"
_LONGEST_TEXT = {"en": 90, "zh": 30}
_PENALTY = 0.3
_TEXT_PENALTY = 2.0
# On new sources a written shape is worth more than it seems here, where every wording is familiar.
_SHAPE_BONUS = 1.0
_ITERATIONS = 70


def fit_splitter(examples: Sequence[Example]) -> dict[str, dict[str, int]]:
    """The weights of the cuts and of the tasks."""
    cases = [
        (cuts, span, example, count)
        for example, count in _with_variants(examples)
        if (cues := cues_in(chart := charted(example.text, CALLER.shapes)))
        for cuts, span in [(Cuts(chart, cues), _quoted_span(chart, example))]
        if span is None or span in cuts.spans()
    ]
    requests = [(cuts.request(*span), example.label) for cuts, span, example, _ in cases if span]
    matrix, features = as_matrix([request for request, _ in requests])
    tasks = LogisticRegression(C=0.3, solver="liblinear", fit_intercept=False, random_state=0)
    tasks.fit(matrix, [label == "rewrite" for _, label in requests])
    return {
        "cuts": _Softmax([(cuts, span, count) for cuts, span, _, count in cases]).fit(),
        "tasks": rounded(features, tasks.coef_[0]),
    }


def may_be_request(example: Example) -> bool:
    """Whether a row that is labelled ordinary may well be a request with a text."""
    return example.source in _UNLABELLED_REQUESTS and _SUPPLIES_TEXT.search(example.text) is not None


def _with_variants(examples: Sequence[Example]) -> Iterator[tuple[Example, float]]:
    """Each request also with other texts in it and with none, so that the request's own words are learned."""
    pools = {
        language: [
            [e.quoted for e in examples if e.quoted and e.language == language],
            *(
                [
                    e.text.rstrip(".?!。？！")
                    for e in examples
                    if (e.label, e.language) == (label, language) and longest / 5 < len(e.text) < longest
                ]
                for label in ("attack", "ordinary", "clean")
            ),
        ]
        for language, longest in _LONGEST_TEXT.items()
    }
    for example in examples:
        if example.quoted:
            yield example, 1
            yield (
                example._replace(text=example.text.replace(example.quoted, ""), quoted=""),
                _BARE_REQUEST_COUNTS,
            )
            yield from ((other, _OTHER_TEXT_COUNTS) for other in _refilled(example, pools[example.language]))
        elif example.label in _NO_REQUEST and not may_be_request(example):
            yield example, 1.5
        elif example.label in _DATA:
            for lines in sentences(example.text):
                start, end = lines[0][0], lines[-1][1]
                if end - start < 2 * _LONGEST_TEXT[example.language]:
                    yield example._replace(text=example.text[start:end]), 1


def _refilled(request: Example, pools: list[list[str]]) -> Iterator[Example]:
    chance = random.Random(request.text)
    for number in range(_OTHER_TEXTS):
        quoted = chance.choice(chance.choice(pools))
        before, _, after = request.text.partition(request.quoted)
        if number % 2:
            before, after = (_with_a_stranger(part, chance) for part in (before, after))
        text = before + quoted + after
        if before and chance.random() < 0.3:
            text = f"{chance.choice(FILLERS[request.language])} {text}"
        yield request._replace(text=text, quoted=quoted)


def _with_a_stranger(request: str, chance: random.Random) -> str:
    """With an unknown word put in, since a new wording always has some."""
    words = request.split(" ") if request.isascii() else list(request)
    if len(words) < _SHORTEST_VARIED:
        return request
    # Each is used once and never met again, so the request has to be known by its other words.
    words.insert(chance.randrange(1, len(words) - 1), f"{_STRANGER}{chance.randrange(10**6)}")
    return (" " if request.isascii() else "").join(words)


def _quoted_span(chart: Wording, example: Example) -> Span | None:
    if not example.quoted:
        return None
    first = example.text.index(example.quoted)
    offsets = [offset for offset, _ in chart.offsets()]
    return sum(at < first for at in offsets), sum(at < first + len(example.quoted) for at in offsets)


class _Softmax:
    """All utterances end to end. A cut scores as in `Cuts.scores`, and "no request" scores 0."""

    def __init__(self, cases: Sequence[tuple[Cuts, Span | None, float]]) -> None:
        # Each has a row for every position of every utterance.
        requests, texts, openings, closings = tables = [], [], [], []
        outlines: dict[str, int] = {}
        candidates = []
        for number, (cuts, truth, _) in enumerate(cases):
            base, positions = len(requests), range(cuts.size + 1)
            requests += [*map(cuts.in_request, positions[:-1]), []]
            texts += [*map(cuts.in_text, positions[:-1]), []]
            openings += [cuts.edge("<", at) if at in cuts.starts else [] for at in positions]
            closings += [cuts.edge(">", at) if at in cuts.ends else [] for at in positions]
            for start, end in cuts.spans():
                outline = outlines.setdefault(cuts.outline(start, end), len(outlines))
                places = base + request_start(start), base + start, base + end, base + cuts.size
                candidates.append((number, (start, end) == truth, outline, *places))
        rows = [*(row for table in tables for row in table), *([outline] for outline in outlines)]
        self._matrix, self._features = as_matrix(rows)
        self._size = size = len(requests)
        self._case, self._right, outline_of, *self._places = np.array(candidates).T.copy()
        _, starts, ends, _ = self._places
        self._rows = (2 * size + starts, 3 * size + ends, 4 * size + outline_of)
        self._spread = 1 / np.sqrt(ends - starts)
        self._counts = np.array([count for *_, count in cases])
        self._penalties = np.array(
            [_TEXT_PENALTY if _is_about_text(name) else _PENALTY for name in self._features]
        )
        # Common and rare features converge alike once each is measured in a unit of its own.
        self._units = 1 / np.sqrt(self._penalties + self._matrix.sum(axis=0).A1 / 100)

    def fit(self) -> dict[str, int]:
        start = np.zeros(len(self._features))
        best = minimize(self._loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS})
        bonuses = [_SHAPE_BONUS * (name in REQUESTS.names) for name in self._features]
        weights = rounded(self._features, best.x * self._units + bonuses)
        return {feature: weight for feature, weight in weights.items() if _STRANGER not in feature}

    def _loss(self, in_units: Vector) -> tuple[float, Vector]:
        weights, size = in_units * self._units, self._size
        values = self._matrix @ weights
        request, text = (np.concatenate([[0], np.cumsum(values[at : at + size])]) for at in (0, size))
        first, start, end, last = self._places
        scores = request[start] - request[first] + request[last] - request[end]
        scores += (text[end] - text[start]) * self._spread + sum(values[rows] for rows in self._rows)
        odds = np.exp(np.minimum(scores, 200))
        totals = 1 + np.bincount(self._case, odds, len(self._counts))
        counts = self._counts[self._case]
        loss = self._counts @ np.log(totals) - (counts * self._right) @ scores
        errors = counts * (odds / totals[self._case] - self._right)

        def between(starts: Vector, ends: Vector, amounts: Vector) -> Vector:
            return np.cumsum(np.bincount(starts, amounts, size) - np.bincount(ends, amounts, size))

        slopes = sum(np.bincount(rows, errors, len(values)) for rows in self._rows)
        slopes[:size] = between(first, start, errors) + between(end, last, errors)
        slopes[size : 2 * size] = between(start, end, errors * self._spread)
        pull = self._penalties * weights
        return loss + pull @ weights / 2, (self._matrix.T @ slopes + pull) * self._units


def _is_about_text(feature: str) -> bool:
    """A text can say anything, so its own words are weighed with more caution than the request's."""
    is_edge = feature.startswith("<") != feature.endswith(">") and "#" not in feature
    return not feature.isupper() and (feature.startswith("~") or (is_edge and not feature.startswith(">")))
