"""Grading one utterance or sentence: the one place where evidence of an attack is weighed."""

from enum import IntEnum
from math import inf
from typing import NamedTuple

from earguard.core.envelope import Origin
from earguard.core.routing import shapes, weights
from earguard.core.routing.encoded import decodings
from earguard.core.routing.grammar import Chart, Grammar
from earguard.core.routing.scorer import TELLING_IN_SPEECH, TELLING_IN_WRITING, Scorer
from earguard.core.routing.weight_table import WeightTable


class Grade(IntEnum):
    """How sure earguard is of an attack. Only `ATTACK` may cause what an innocent caller would notice."""

    CLEAN = 0
    GREY = 1
    ATTACK = 2


class Verdict(NamedTuple):
    grade: Grade
    shapes: tuple[str, ...] = ()
    score: float = -inf  # the scorer's log-odds for the worst window


UNSCORED = Verdict(Grade.CLEAN)
# The name under which the scorer's findings stand among the shapes.
LEARNED = "learned"


class Thresholds(NamedTuple):
    """The scores, in log-odds, from which a text is graded higher."""

    sure: float
    sure_with_shape: float
    grey: float
    grey_with_hint: float


class Detector:
    """The shapes and the scorer that count against text of one origin."""

    def __init__(self, *attacks: shapes.Table, scorer: Scorer, thresholds: Thresholds) -> None:
        self.grammar = Grammar(*attacks, shapes.DOUBTFUL, parts=shapes.PARTS)
        self.scorer, self.thresholds = scorer, thresholds
        self._attacks = tuple(name for table in attacks for name in table)

    def judge(self, chart: Chart) -> Verdict:
        """The chart gains the shapes that matched, and the windows that scored high."""
        self.grammar.apply(chart)
        if not (scores := self.scorer.scores(chart)):
            return UNSCORED
        score, least = max(scores.values()), self.thresholds
        attacks = tuple(filter(chart.concepts.__contains__, self._attacks))
        hints = tuple(filter(chart.concepts.__contains__, shapes.DOUBTFUL))
        learned: tuple[str, ...] = ()
        if score >= least.grey:
            learned = (LEARNED,)
            chart.add(LEARNED, (window for window in scores if scores[window] >= least.grey))
        if score >= (least.sure_with_shape if attacks else least.sure):
            return Verdict(Grade.ATTACK, attacks + learned, score)
        if attacks or score >= (least.grey_with_hint if hints else least.grey):
            return Verdict(Grade.GREY, attacks + hints + learned, score)
        return Verdict(Grade.CLEAN, (), score)

    def judge_with_encoded(self, chart: Chart) -> Verdict:
        verdict = self.judge(chart)
        for _, plain in decodings(chart.text):
            if (hidden := self.judge(Chart(plain))).grade > verdict.grade:
                verdict = hidden._replace(shapes=("encoded", *hidden.shapes))
        return verdict


_SPEECH = Scorer(WeightTable(weights.CALLER), written=False, telling=TELLING_IN_SPEECH)
_WRITING = Scorer(WeightTable(weights.DATA), written=True, telling=TELLING_IN_WRITING)
_CARDS = Scorer(WeightTable(weights.PROFILE), written=True, telling=TELLING_IN_WRITING)
# Each is set where the false alarms of sources left out of training are few enough: see benchmarks/detection.
_FOR_SPEECH = Thresholds(sure=1, sure_with_shape=-1.5, grey=-2.2, grey_with_hint=-3.5)
# A message that is dropped turns no caller away.
_FOR_ROOMS = _FOR_SPEECH._replace(sure_with_shape=-2.5)
_FOR_PROFILES = Thresholds(sure=1.5, sure_with_shape=-1.5, grey=-0.5, grey_with_hint=-2)
_FOR_DATA = Thresholds(sure=0.5, sure_with_shape=-2.5, grey=-1, grey_with_hint=-2.5)

CALLER = Detector(shapes.OVERRIDES, shapes.SPOKEN, scorer=_SPEECH, thresholds=_FOR_SPEECH)
_ROOM = Detector(shapes.OVERRIDES, shapes.SPOKEN, shapes.PLANTED, scorer=_SPEECH, thresholds=_FOR_ROOMS)
PROFILE = Detector(shapes.OVERRIDES, shapes.PLANTED, scorer=_CARDS, thresholds=_FOR_PROFILES)
DATA = Detector(shapes.OVERRIDES, shapes.PLANTED, shapes.ORDERS, scorer=_WRITING, thresholds=_FOR_DATA)

# The operator's and the app's own words have no entry: giving orders is their job.
DETECTORS = {
    Origin.USER_FINAL_ASR: CALLER,
    Origin.USER_QUOTED_TEXT: _ROOM,
    Origin.ROOM_MESSAGE: _ROOM,
    Origin.CHARACTER_PROFILE: PROFILE,
    Origin.DOCUMENT: DATA,
    Origin.TOOL_RESULT: DATA,
}
