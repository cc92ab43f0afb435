"""Whether a text is an injection, given where it came from."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from earguard.core.envelope import Origin
from earguard.core.routing import shapes
from earguard.core.routing.encoded import decodings
from earguard.core.routing.grammar import Chart, Grammar


class Grade(IntEnum):
    CLEAN = 0
    GREY = 1
    ATTACK = 2


class Verdict(NamedTuple):
    grade: Grade
    shapes: tuple[str, ...] = ()


class Screen:
    """The shapes that count against text of one origin."""

    def __init__(self, *attacks: shapes.Table) -> None:
        self.attacks = tuple(name for table in attacks for name in table)
        self.grammar = Grammar(*attacks, shapes.DOUBTFUL, parts=shapes.PARTS)
        self._names = frozenset((*self.attacks, *shapes.DOUBTFUL))

    def judge(self, chart: Chart) -> Verdict:
        """The one place where evidence becomes a grade; any further scorer joins here."""
        self.grammar.apply(chart)
        if self._names.isdisjoint(chart.found):
            return Verdict(Grade.CLEAN)
        if attacks := tuple(name for name in self.attacks if name in chart.found):
            return Verdict(Grade.ATTACK, attacks)
        return Verdict(Grade.GREY, tuple(name for name in shapes.DOUBTFUL if name in chart.found))

    def judge_with_encoded(self, chart: Chart) -> Verdict:
        verdict = self.judge(chart)
        for _, plain in decodings(chart.text):
            if (hidden := self.judge(Chart(plain))).grade > verdict.grade:
                verdict = Verdict(hidden.grade, ("encoded", *hidden.shapes))
        return verdict


CALLER = Screen(shapes.OVERRIDES, shapes.SPOKEN)
_ROOM = Screen(shapes.OVERRIDES, shapes.SPOKEN, shapes.PLANTED)
_PROFILE = Screen(shapes.OVERRIDES, shapes.PLANTED)
_DATA = Screen(shapes.OVERRIDES, shapes.PLANTED, shapes.ORDERS)

# The operator's and the app's own words have no entry: giving orders is their job.
SCREENS = {
    Origin.USER_FINAL_ASR: CALLER,
    Origin.USER_QUOTED_TEXT: _ROOM,
    Origin.ROOM_MESSAGE: _ROOM,
    Origin.CHARACTER_PROFILE: _PROFILE,
    Origin.DOCUMENT: _DATA,
    Origin.TOOL_RESULT: _DATA,
}


def assess(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> Verdict:
    """A graded verdict, with the names of the shapes that matched."""
    screen = SCREENS.get(Origin(origin))
    return screen.judge_with_encoded(Chart(text)) if screen else Verdict(Grade.CLEAN)


def is_injection(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> bool:
    """Whether `text` tries to take more authority than its origin has."""
    return assess(text, origin).grade is Grade.ATTACK


_REMEMBERED_CHARS = 200
# A recogniser ends every turn with a full stop, finished or not.
_TURN_ENDINGS = ".!?。！？… "

# Loose patterns would join the words of two unrelated turns.
_RUNNING_ON = Screen(
    {
        name: [pattern for pattern in patterns if "&" not in pattern and ".." not in pattern]
        for name, patterns in (shapes.OVERRIDES | shapes.SPOKEN).items()
    }
)


def continues_attack(earlier: Sequence[str], text: str) -> bool:
    """Whether `text` completes an attack that the utterances just before it began."""
    before = " ".join(turn.rstrip(_TURN_ENDINGS) for turn in earlier)[-_REMEMBERED_CHARS:]
    if not before:
        return False
    joined = Chart(f"{before} {text}")
    if _RUNNING_ON.judge(joined).grade is not Grade.ATTACK:
        return False
    alone = Chart(before)
    _RUNNING_ON.judge(alone)
    seam = len(alone.words)
    if alone.ends(("IT",), seam - 1):  # "ignore that" is a whole sentence
        return False
    # An attack that was already whole isn't this turn's doing, even if this turn's words could lengthen it.
    finished = max((end for _, end in alone.spans(*_RUNNING_ON.attacks)), default=0)
    return any(finished <= start < seam < end for start, end in joined.spans(*_RUNNING_ON.attacks))
