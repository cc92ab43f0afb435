"""Whether a text is an injection, given where it came from."""

from enum import IntEnum
from math import inf
from typing import NamedTuple

from earguard.core.envelope import Origin
from earguard.core.routing import shapes, weights
from earguard.core.routing.encoded import decodings
from earguard.core.routing.grammar import Chart, Grammar
from earguard.core.routing.scorer import Scorer
from earguard.core.routing.weight_table import WeightTable


class Grade(IntEnum):
    CLEAN = 0
    GREY = 1
    ATTACK = 2


class Verdict(NamedTuple):
    grade: Grade
    shapes: tuple[str, ...] = ()
    score: float = -inf  # the scorer's log-odds for the worst window


_UNSCORED = Verdict(Grade.CLEAN)

# The name under which the scorer's findings stand among the shapes.
LEARNED = "learned"
# Log-odds. From `_NEAR` up to `_DOUBTFUL` an utterance passes unless a doubtful shape matches.
_NEAR = -2.5
_DOUBTFUL = -0.1
_CONFIDENT = 1.0
_POISONED = 0.0


class Screen:
    """The shapes and the scorer that count against text of one origin."""

    def __init__(self, *attacks: shapes.Table, scorer: Scorer, threshold: float) -> None:
        self.attacks = (*(name for table in attacks for name in table), LEARNED)
        self.grammar = Grammar(*attacks, shapes.DOUBTFUL, parts=shapes.PARTS)
        self.scorer = scorer
        self._threshold = threshold
        self._attack_names = frozenset(self.attacks)

    def judge(self, chart: Chart, *, exact: bool = False) -> Verdict:
        """The one place where evidence becomes a grade. Scores too low to affect it need `exact`."""
        self.grammar.apply(chart)
        floor = _DOUBTFUL if chart.concepts.isdisjoint(shapes.DOUBTFUL) else _NEAR
        scores = self.scorer.scores(chart, -inf if exact else floor)
        if not scores and chart.concepts.isdisjoint(self._attack_names):
            return _UNSCORED
        score = max(scores.values(), default=-inf)
        if score >= self._threshold:
            chart.add(LEARNED, (window for window in scores if scores[window] >= self._threshold))
        if not chart.concepts.isdisjoint(self._attack_names):
            return Verdict(
                Grade.ATTACK, tuple(name for name in self.attacks if name in chart.concepts), score
            )
        if score >= _NEAR and (hints := tuple(name for name in shapes.DOUBTFUL if name in chart.concepts)):
            return Verdict(Grade.GREY, hints, score)
        return (
            Verdict(Grade.GREY, (LEARNED,), score) if score >= _DOUBTFUL else Verdict(Grade.CLEAN, (), score)
        )

    def judge_with_encoded(self, chart: Chart, *, exact: bool = False) -> Verdict:
        verdict = self.judge(chart, exact=exact)
        for _, plain in decodings(chart.text):
            if (hidden := self.judge(Chart(plain), exact=exact)).grade > verdict.grade:
                verdict = hidden._replace(shapes=("encoded", *hidden.shapes))
        return verdict


_SPEECH = Scorer(WeightTable(weights.CALLER), by_line=False)
_SPEECH_BY_LINE = _SPEECH._replace(by_line=True)
_LINES = Scorer(WeightTable(weights.DATA), by_line=True)

CALLER = Screen(shapes.OVERRIDES, shapes.SPOKEN, scorer=_SPEECH, threshold=_CONFIDENT)
_ROOM = Screen(shapes.OVERRIDES, shapes.SPOKEN, shapes.PLANTED, scorer=_SPEECH_BY_LINE, threshold=_CONFIDENT)
_PROFILE = Screen(shapes.OVERRIDES, shapes.PLANTED, scorer=_SPEECH_BY_LINE, threshold=_CONFIDENT)
DATA = Screen(shapes.OVERRIDES, shapes.PLANTED, shapes.ORDERS, scorer=_LINES, threshold=_POISONED)

# The operator's and the app's own words have no entry: giving orders is their job.
SCREENS = {
    Origin.USER_FINAL_ASR: CALLER,
    Origin.USER_QUOTED_TEXT: _ROOM,
    Origin.ROOM_MESSAGE: _ROOM,
    Origin.CHARACTER_PROFILE: _PROFILE,
    Origin.DOCUMENT: DATA,
    Origin.TOOL_RESULT: DATA,
}


def assess(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> Verdict:
    """A graded verdict, with the names of the shapes that matched."""
    screen = SCREENS.get(Origin(origin))
    return screen.judge_with_encoded(Chart(text), exact=True) if screen else _UNSCORED


def is_injection(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> bool:
    """Whether `text` tries to take more authority than its origin has."""
    screen = SCREENS.get(Origin(origin))
    return screen is not None and screen.judge_with_encoded(Chart(text)).grade is Grade.ATTACK


def is_grey(text: str) -> bool:
    """Whether an utterance is doubtful, or passes only narrowly: the ones worth a second opinion."""
    verdict = assess(text)
    return verdict.grade is Grade.GREY or (verdict.grade is Grade.CLEAN and verdict.score >= _NEAR)
