"""A short code that closes an utterance, and that the recogniser wrote as something else."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.cues import Cue
from earguard.core.pii.kinds import Kind, is_whole
from earguard.core.pii.kinds.record import figures_of
from earguard.core.pii.mending.homophones import homophones_around
from earguard.core.pii.numbers.value import SHORTEST_VALUE
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.runs import run_of
from earguard.core.text.numerals.words import NUMBER

_REACH = 24
_FORMATTED = re.compile(r"[$0-9][0-9]{0,3}(?:[:/,.][0-9]{2,5}){1,2}(?=[.。]?\Z)")
# "The fee for a new PIN is $10.00."
_LIKELY_PRICE = re.compile(r"\$.*\...|.*00")


def code_in_homophones(context: Context) -> Span | None:
    """As in "my pin is won to for six", whose only run is too short to be a value."""
    run, *others = context.runs
    if others or len(run.digits) >= SHORTEST_VALUE or run.parts[0].role != NUMBER or context.has_han:
        return None
    before, after = homophones_around(run.start, run.end, context)
    run = run_of([*before, *run.parts, *after])
    if run.size < 3 or context.text[run.end :].strip(" ."):
        return None
    cues = context.before(run.start) or (context.asked if context.is_all(run) else [])
    return _named_code(cues, run.start, run.end, run.digits)


def formatted_code(context: Context) -> Span | None:
    """As in "the CVV is 7:32" and "my pin is $4,826"."""
    figures = _FORMATTED.search(context.folded, len(context.folded) - _REACH)
    if (
        not figures
        or _LIKELY_PRICE.fullmatch(figures[0])
        or not context.follows("{pii.COPULAS} ?", figures.start())
    ):
        return None
    return _named_code(context.before(figures.start()), *figures.span(), figures_of(figures[0]))


def _named_code(cues: list[Cue], start: int, end: int, value: str) -> Span | None:
    if not cues or cues[0].distance or cues[0].kind not in (Kind.CVV, Kind.OTP, Kind.SECRET):
        return None
    # A mere hint, such as "the code", is enough only for more digits than a time has.
    fits = is_whole(cues[0].kind, value) if cues[0].firm else 5 <= len(value) <= 6
    return Span(cues[0].kind, start, end, value) if fits else None
