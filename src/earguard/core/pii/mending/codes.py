"""A short code that closes an utterance, and that the recogniser wrote as something else."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import CODES, is_whole
from earguard.core.pii.mending.homophones import homophones_around
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import WRITTEN

_REACH, _COPULA = 24, "{pii.COPULAS} ?"
_FORMATTED = re.compile(r"[$0-9][0-9]{0,3}(?:[:/,.][0-9]{2,5}){1,2}(?=[.。]?\Z)")
_NO_AMOUNT = re.compile(r"[0-9]+\.[0-9]{3,}")
# "The fee for a new PIN is $10.00."
_LIKELY_PRICE = re.compile(r"\$.*\...|.*00")


def garbled_code(context: Context) -> Span | None:
    if not (run := _formatted(context) or _in_homophones(context)):
        return None
    cue = context.nearest_cue(run.start) if context.before(run.start) or context.is_all(run) else None
    if not cue or cue.distance or cue.kind not in CODES:
        return None
    span = Span(cue.kind, run.start, run.end, run.digits)
    # A mere hint, such as "the code", is enough only for more digits than a time has.
    return span if (is_whole(span) if cue.firm else 5 <= len(run.digits) <= 6) else None


def _formatted(context: Context) -> NumberRun | None:
    """As in "the CVV is 7:32" and "my pin is $4,826"."""
    found = _FORMATTED.search(context.folded, len(context.folded) - _REACH)
    if not found or _LIKELY_PRICE.fullmatch(found[0]):
        return None
    if context.match_up_to(_COPULA, found.start()) or (not found.start() and _NO_AMOUNT.fullmatch(found[0])):
        return run_of([Part(*found.span(), re.sub("[^0-9]", "", found[0]), WRITTEN)])
    return None


def _in_homophones(context: Context) -> NumberRun | None:
    """As in "my pin is won to for six", whose only run is too short to be a value."""
    runs = context.runs
    if len(runs) != 1 or len(runs[0].digits) > 2 or runs[0].is_written or context.has_han:
        return None
    before, after = homophones_around(runs[0].start, runs[0].end, context)
    run = run_of([*before, *runs[0].parts, *after])
    return run if run.size >= 3 and not context.text[run.end :].strip(" .") else None
