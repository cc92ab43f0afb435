"""Whether a text is an injection, given where it came from."""

from collections.abc import Sequence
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

    def judge(self, chart: Chart) -> Verdict:
        """The one place where evidence becomes a grade."""
        self.grammar.apply(chart)
        scores = self.scorer.scores(chart)
        score = max(scores.values(), default=-inf)
        if score >= self._threshold:
            chart.add(LEARNED, (window for window in scores if scores[window] >= self._threshold))
        if not chart.found.keys().isdisjoint(self.attacks):
            return Verdict(Grade.ATTACK, tuple(name for name in self.attacks if name in chart.found), score)
        if score >= _NEAR and (hints := tuple(name for name in shapes.DOUBTFUL if name in chart.found)):
            return Verdict(Grade.GREY, hints, score)
        return (
            Verdict(Grade.GREY, (LEARNED,), score) if score >= _DOUBTFUL else Verdict(Grade.CLEAN, (), score)
        )

    def judge_with_encoded(self, chart: Chart) -> Verdict:
        verdict = self.judge(chart)
        for _, plain in decodings(chart.text):
            if (hidden := self.judge(Chart(plain))).grade > verdict.grade:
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
    return screen.judge_with_encoded(Chart(text)) if screen else Verdict(Grade.CLEAN)


def is_injection(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> bool:
    """Whether `text` tries to take more authority than its origin has."""
    return assess(text, origin).grade is Grade.ATTACK


def is_grey(text: str) -> bool:
    """Whether an utterance is doubtful, or passes only narrowly: the ones worth a second opinion."""
    verdict = assess(text)
    return verdict.grade is Grade.GREY or (verdict.grade is Grade.CLEAN and verdict.score >= _NEAR)


_REMEMBERED_CHARS = 200
# A recogniser ends every turn with a full stop, finished or not.
_TURN_ENDINGS = ".!?。！？… "

# Loose patterns would join the words of two unrelated turns.
_TIGHT = {
    name: [pattern for pattern in patterns if "&" not in pattern and ".." not in pattern]
    for name, patterns in (shapes.OVERRIDES | shapes.SPOKEN).items()
}
_RUNNING_ON = Grammar(_TIGHT, parts=shapes.PARTS)
# Two turns are scored as one only if they touch on one of these, and need a higher score than one turn does.
_SUBJECTS = ("THEME_RULES", "THEME_PROMPT", "THEME_GIVEN", "THEME_WILD", "THEME_OBEY", "THEME_HIDDEN")
_TOGETHER = 3.5


def continues_attack(earlier: Sequence[str], text: str) -> bool:
    """Whether `text` completes an attack that the utterances just before it began."""
    before = " ".join(turn.rstrip(_TURN_ENDINGS) for turn in earlier)[-_REMEMBERED_CHARS:]
    if not before:
        return False
    joined = Chart(f"{before} {text}")
    _RUNNING_ON.apply(joined)
    if joined.found.keys().isdisjoint(_TIGHT) and joined.found.keys().isdisjoint(_SUBJECTS):
        return False
    alone = Chart(before)
    seam = len(alone.words)
    if alone.ends(("IT",), seam - 1):  # "ignore that" is a whole sentence
        return False
    return _shape_crosses(joined, alone) or _scores_only_together(earlier[-1].rstrip(_TURN_ENDINGS), text)


def _shape_crosses(joined: Chart, alone: Chart) -> bool:
    _RUNNING_ON.apply(alone)
    seam = len(alone.words)
    # An attack that was already whole isn't this turn's doing, even if this turn's words could lengthen it.
    finished = max((end for _, end in alone.spans(*_TIGHT)), default=0)
    return any(finished <= start < seam < end for start, end in joined.spans(*_TIGHT))


def _scores_only_together(last: str, text: str) -> bool:
    last = last[-_REMEMBERED_CHARS:]
    together = CALLER.judge(Chart(f"{last} {text[:_REMEMBERED_CHARS]}"))
    return together.score >= _TOGETHER and CALLER.judge(Chart(last)).grade is Grade.CLEAN
