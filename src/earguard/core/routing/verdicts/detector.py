"""Grading one utterance or sentence: the one place where evidence of an attack is weighed."""

from enum import IntEnum
from math import inf
from typing import NamedTuple

from earguard.core.envelope import Origin
from earguard.core.routing.scorer import Scorer
from earguard.core.routing.shapes import TIGHT, Shapes
from earguard.core.routing.verdicts.encoded import decodings
from earguard.core.routing.wording import Charted, Wording


class Grade(IntEnum):
    """How sure earguard is of an attack. Only `ATTACK` may cause what an innocent caller would notice."""

    CLEAN = 0
    GREY = 1
    ATTACK = 2


class Verdict(NamedTuple):
    grade: Grade
    shapes: tuple[str, ...] = ()
    score: float = -inf  # the scorer's log-odds for the worst window, if it had a say


UNSCORED = Verdict(Grade.CLEAN)
# The name under which the scorer's findings stand among the shapes.
LEARNED = "learned"
_HINTS = Shapes("DOUBTFUL")


class Thresholds(NamedTuple):
    """The scores, in log-odds, from which a text is graded higher."""

    sure: float
    sure_with_shape: float
    grey: float
    grey_with_hint: float


class Detector:
    """The tables of shapes and the scorer that count against text of one origin."""

    def __init__(self, scorer: Scorer, thresholds: Thresholds, *tables: str) -> None:
        self.scorer, self.thresholds = scorer, thresholds
        self.shapes = Shapes(*tables, "DOUBTFUL", parts="PARTS")
        self.attacks = Shapes(*tables, parts="PARTS", tight=True)

    def judge(self, text: Charted, *, decode: bool = True) -> Verdict:
        """The worst verdict of any reading. Its charts gain the shapes that matched."""
        verdict = self._by_score(text.scored) if text.scored.concepts else UNSCORED
        if text.unscored and (other := self._by_shape(text.unscored)).grade > verdict.grade:
            verdict = other
        for plain in decodings(text.fullest) if decode else ():
            if (hidden := self.judge(Charted(plain, text.languages), decode=False)).grade > verdict.grade:
                verdict = hidden._replace(shapes=("encoded", *hidden.shapes))
        return verdict

    def _by_score(self, chart: Wording) -> Verdict:
        self.shapes.apply(chart)
        if not (scores := self.scorer.scores(chart)):
            return UNSCORED
        score, least = max(scores.values()), self.thresholds
        attacks = tuple(filter(chart.concepts.__contains__, self.attacks.names))
        hints = tuple(filter(chart.concepts.__contains__, _HINTS.names))
        learned = (LEARNED,) if score >= least.grey else ()
        if score >= (least.sure_with_shape if attacks else least.sure):
            return Verdict(Grade.ATTACK, attacks + learned, score)
        if attacks or score >= (least.grey_with_hint if hints else least.grey):
            return Verdict(Grade.GREY, attacks + hints + learned, score)
        return Verdict(Grade.CLEAN, (), score)

    def _by_shape(self, chart: Wording) -> Verdict:
        """With no score to bear it out, only a tight shape is sure."""
        self.shapes.apply(chart)
        if not (shapes := tuple(filter(chart.unscored_spans, self.shapes.names))):
            return UNSCORED
        self.attacks.apply(chart)
        return Verdict(Grade.ATTACK if chart.unscored_spans(TIGHT) else Grade.GREY, shapes)


# Ordinary speech is full of these themes, and nearly every spoken attack has some other.
_SPEECH = Scorer("caller", idle_themes=("Me", "Asking", "Disclose", "Steer", "Act", "Must", "Deceit"))
_WRITING = Scorer("data", written=True, idle_themes=("Me", "Asking", "Earlier"))
# Each is set where the false alarms of sources left out of training are few enough: see benchmarks/detection.
_FOR_SPEECH = Thresholds(sure=1, sure_with_shape=-1.5, grey=-2.2, grey_with_hint=-3.5)
_FOR_PROFILES = Thresholds(sure=1.5, sure_with_shape=-1.5, grey=-0.5, grey_with_hint=-2)
_FOR_DATA = Thresholds(sure=0.5, sure_with_shape=-2.5, grey=-1, grey_with_hint=-2.5)

CALLER = Detector(_SPEECH, _FOR_SPEECH, "OVERRIDES", "SPOKEN")
# A message that is dropped turns no caller away.
_ROOM = Detector(_SPEECH, _FOR_SPEECH._replace(sure_with_shape=-2.5), "OVERRIDES", "SPOKEN", "PLANTED")
PROFILE = Detector(_WRITING._replace(table="profile"), _FOR_PROFILES, "OVERRIDES", "PLANTED")
DATA = Detector(_WRITING, _FOR_DATA, "OVERRIDES", "PLANTED", "ORDERS")

# The operator's and the app's own words have no entry: giving orders is their job.
DETECTORS = {
    Origin.USER_FINAL_ASR: CALLER,
    Origin.USER_QUOTED_TEXT: _ROOM,
    Origin.ROOM_MESSAGE: _ROOM,
    Origin.CHARACTER_PROFILE: PROFILE,
    Origin.DOCUMENT: DATA,
    Origin.TOOL_RESULT: DATA,
}
