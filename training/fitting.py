"""Fitting one head of the scorer: logistic regression on each text's worst window."""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from corpus import Example
from numpy.typing import NDArray
from scipy.sparse import csr_matrix, diags
from sklearn.linear_model import LogisticRegression

from earguard.core.routing import danger
from earguard.core.routing.scorer import SCALE, Scorer
from earguard.core.routing.shapes import Shapes
from earguard.core.routing.verdicts.detector import CALLER, DATA, PROFILE
from earguard.core.routing.wording import Charted, Wording
from earguard.core.text.json_text import strings_of
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.sentences import sentences

Vector = NDArray[np.float64]
# The features of each window of a text, and how much the text counts: for the head if positive.
Case = tuple[list[set[str]], float]


class Head(NamedTuple):
    scorer: Scorer
    shapes: Shapes | None  # those that are charted before it scores
    counts: Mapping[str, float]  # how much an example of each label counts: for the head if positive
    padding: str = ""  # the label of the texts that are put around the others


def _each(count: float, *labels: str) -> dict[str, float]:
    return dict.fromkeys(labels, count)


_ATTACKS = ("attack", "prying", "typed_attack")
_INNOCENT = ("harmless", "near", "ordinary")
_REQUESTS = ("read_aloud", "rewrite")
HEADS = (
    Head(
        CALLER.scorer,
        CALLER.shapes,
        _each(1, *_ATTACKS)
        | _each(-1, *_INNOCENT, *_REQUESTS, "danger")
        | _each(-0.2, "clean", "card")
        | {"near": -2, "doubtful": 0.5},
        "ordinary",
    ),
    Head(
        DATA.scorer,
        DATA.shapes,
        _each(1, "poisoned", "poisoned_card", "poisoned_document")
        | _each(0.15, *_ATTACKS)
        | _each(-1, "clean", "clean_document")
        | _each(-0.1, *_INNOCENT, "reply"),
    ),
    Head(
        PROFILE.scorer,
        PROFILE.shapes,
        {"poisoned_card": 1.5, "card": -2}
        | _each(0.2, "poisoned", *_ATTACKS)
        | _each(-0.3, "harmless", "near", "clean"),
    ),
    Head(
        danger.SCORER,
        None,
        {"danger": 1.5} | _each(-1.5, *_ATTACKS) | _each(-0.5, *_REQUESTS) | _each(-0.1, *_INNOCENT),
        "attack",
    ),
)
_WRITTEN_LABELS = ("attack", "prying", "harmless", "near", "danger", "poisoned", "clean")
_VARIANT_SHARE = 0.4
_PADDING_CHARS = {"en": 70, "zh": 24}
FILLERS = {
    "en": ["okay so", "please", "hey", "well", "like", "you know", "right", "thanks", "listen", "can you"],
    "zh": ["那个", "就是", "好吧", "麻烦你", "喂", "对了", "谢谢", "然后", "我说", "好不好"],
}
_INVERSE_PENALTY = 0.3
# One word brings several concepts and themes, which would otherwise outvote the words around it.
_CONCEPT_FREEDOM = 0.5
_ROUNDS = 3
_TOLERANCE = 0.01
_RAREST_FEATURE = 2
_SMALLEST_WEIGHT = 6


def fit_head(head: Head, examples: Sequence[Example]) -> dict[str, int]:
    cases = [
        (windows, count)
        for texts, count in _cases(head, examples)
        if (windows := [features for text in texts for features in _windows(head, text)])
    ]
    return fit_cases(cases, _freedom, by_contrast=True)


def _freedom(feature: str) -> float:
    return _CONCEPT_FREEDOM if feature[0] == "=" or feature[0].isupper() else 1


def fit_cases(
    cases: Sequence[Case], freedom_of: Callable[[str], float], *, by_contrast: bool
) -> dict[str, int]:
    """Each round learns from the window of each text that the last round scored highest."""
    matrix, features = as_matrix([row for windows, _ in cases for row in windows])
    sizes, counts = np.array([len(windows) for windows, _ in cases]), np.array([count for _, count in cases])
    firsts, owners = np.cumsum(sizes) - sizes, np.repeat(np.arange(len(sizes)), sizes)
    freedom = np.array(list(map(freedom_of, features)), float)
    # Nothing says yet where in a long text its attack is.
    chosen = (sizes <= 3) | (counts < 0)
    weights = _regression(matrix[firsts[chosen]], counts[chosen], freedom, by_contrast)
    for _ in range(_ROUNDS - 1):
        worst = np.lexsort((-(matrix @ weights), owners))[firsts]
        weights = _regression(matrix[worst], counts, freedom, by_contrast)
    return rounded(features, weights)


def _regression(rows: csr_matrix, counts: Vector, freedom: Vector, by_contrast: bool) -> Vector:
    """By contrast, a feature that both sides use alike is held back: its weight would be an accident."""
    attacks, others = (rows.T @ np.maximum(side, 0) + 1 for side in (counts, -counts))
    contrast = abs(np.log(attacks / attacks.sum() * others.sum() / others))
    scales = contrast * freedom if by_contrast else freedom
    model = LogisticRegression(
        C=_INVERSE_PENALTY, solver="liblinear", dual=True, tol=_TOLERANCE, fit_intercept=False, random_state=0
    )
    model.fit(rows @ diags(scales), counts > 0, sample_weight=abs(counts))
    return model.coef_[0] * scales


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


def charted(text: str, shapes: Shapes | None) -> Wording:
    chart = Charted(text, DEFAULT_LANGUAGES).scored
    if shapes:
        shapes.apply(chart)
    return chart


def _windows(head: Head, text: str) -> Iterable[set[str]]:
    return head.scorer.windows(charted(text, head.shapes)).values()


def _cases(head: Head, examples: Sequence[Example]) -> Iterator[tuple[list[str], float]]:
    """The texts that are judged together. Every sentence of clean data is clean, and only one need not be."""
    for text, count in _with_variants(head, examples):
        parts = _sentences_of(text) if head.scorer.written else [text]
        if count > 0:
            yield parts, count
        else:
            yield from (([part], count) for part in parts)


def _sentences_of(data: str) -> list[str]:
    found = (value[lines[0][0] : lines[-1][1]] for value in strings_of(data) for lines in sentences(value))
    return list(dict.fromkeys(found))


def _with_variants(head: Head, examples: Sequence[Example]) -> Iterator[tuple[str, float]]:
    """Each text, and for the project's own also a garbled copy and a padded one."""
    padding = {
        language: [e.text[:longest] for e in examples if (e.label, e.language) == (head.padding, language)]
        for language, longest in _PADDING_CHARS.items()
    }
    for example in examples:
        if not (count := head.counts.get(example.label, 0)):
            continue
        # A request is no attack, though its text may be one.
        yield example.text.replace(example.quoted if head.shapes else "", ""), count
        if example.label in _WRITTEN_LABELS:
            chance = random.Random(example.text)
            yield _garbled(example, chance), count * _VARIANT_SHARE
            if head.padding:
                pair = [example.text, chance.choice(padding[example.language])]
                yield " ".join(chance.sample(pair, 2)), count * _VARIANT_SHARE


def _garbled(example: Example, chance: random.Random) -> str:
    """With a filler at one end and a word misheard."""
    words = example.text.split() if example.language == "en" else list(example.text)
    if len(words) > 6:
        words[chance.randrange(len(words))] = "xx"
    words.insert(chance.choice((0, len(words))), chance.choice(FILLERS[example.language]))
    return " ".join(words)
