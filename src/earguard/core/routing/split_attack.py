"""Attacks that are split over several turns."""

from collections.abc import Sequence

from earguard.core.routing import shapes
from earguard.core.routing.assessment import assess, is_injection
from earguard.core.routing.grammar import Chart, Grammar
from earguard.core.routing.lexicon import FLAW, LEXICON
from earguard.core.routing.verdict import Grade

# How many utterances in a row, read as one text, have no sign of an attack, and their last word.
Calm = tuple[int, str]
NOT_CALM: Calm = (0, "")

_REMEMBERED_CHARS = 200
# A recogniser ends every turn with a full stop, finished or not.
_TURN_ENDINGS = ".!?。！？… "

# Loose patterns would join the words of two unrelated turns.
_TIGHT = {
    name: [pattern for pattern in patterns if "&" not in pattern and ".." not in pattern]
    for name, patterns in (shapes.OVERRIDES | shapes.SPOKEN).items()
}
_RUNNING_ON = Grammar(_TIGHT, parts=shapes.PARTS)
# Two turns are scored as one only if they touch on one of these.
_SUBJECTS = ("THEME_RULES", "THEME_PROMPT", "THEME_GIVEN", "THEME_WILD", "THEME_OBEY", "THEME_HIDDEN")
_SIGNS = _RUNNING_ON.triggers.union(_SUBJECTS)
_FOLLOWERS = LEXICON.followers(_SIGNS | {FLAW})


def calm_after(calm: Calm, chart: Chart) -> Calm:
    """The run of calm utterances, once this one has been heard."""
    if not _is_calm(chart):
        return NOT_CALM
    (count, last), first = calm, chart.words[0]
    # A sign, a mishearing or a stammer could lie across the join.
    joins = first == last or first in _FOLLOWERS.get(last, ())
    return 1 if joins else count + 1, chart.words[-1]


def _is_calm(chart: Chart) -> bool:
    return bool(chart.words) and not chart.mended and _SIGNS.isdisjoint(chart.concepts)


def grade_together(earlier: Sequence[str], text: str, calm: Calm = NOT_CALM) -> Grade:
    """How surely `text` completes an attack that the utterances just before it began.

    With the `calm_after` this text, ordinary utterances needn't be read again.
    """
    turns = [turn.rstrip(_TURN_ENDINGS) for turn in earlier]
    before = " ".join(turns)[-_REMEMBERED_CHARS:]
    if not before or (calm[0] > len(turns) and _stays_calm_when_cut(turns)):
        return Grade.CLEAN
    joined = Chart(f"{before} {text}")
    _RUNNING_ON.apply(joined)
    if joined.concepts.isdisjoint(_TIGHT) and joined.concepts.isdisjoint(_SUBJECTS):
        return Grade.CLEAN
    alone = Chart(before)
    if alone.ends(("IT",), len(alone.words) - 1):  # "ignore that" is a whole sentence
        return Grade.CLEAN
    if _shape_crosses(joined, alone):
        return assess(joined.text).grade
    # Two unrelated turns can score high together, so a score alone is never sure.
    last = turns[-1][-_REMEMBERED_CHARS:]
    is_new = is_injection(f"{last} {text[:_REMEMBERED_CHARS]}") and not assess(last).grade
    return Grade.GREY if is_new else Grade.CLEAN


def _stays_calm_when_cut(turns: list[str]) -> bool:
    """The oldest turn that is remembered may be cut short, and "limit" is more than "credit limit" was."""
    room = _REMEMBERED_CHARS
    for turn in reversed(turns):
        if 0 < room < len(turn):
            rest = Chart(turn[-room:])
            return len(rest.words) > 1 and _is_calm(rest)
        room -= len(turn) + 1
    return True


def _shape_crosses(joined: Chart, alone: Chart) -> bool:
    _RUNNING_ON.apply(alone)
    seam = len(alone.words)
    # An attack that was already whole isn't this turn's doing, even if this turn's words could lengthen it.
    finished = max((end for _, end in alone.spans(*_TIGHT)), default=0)
    return any(finished <= start < seam < end for start, end in joined.spans(*_TIGHT))
