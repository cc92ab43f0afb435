"""A finished value that the caller corrects, after a read-back or after hearing that it didn't work."""

import re
from collections.abc import Sequence

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.dictation.continuing import is_quantity
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.mending.formatted import as_figures
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.runs import NumberRun, read_numbers, run_of

# The value as it now is, and which of the earlier ones it replaces. A new code or card may replace none.
_Correction = tuple[Span, int | None]
_RETRACTION = "numbers.CORRECTIONS pii.RETRACTIONS"
_CODES = Kind.CVV, Kind.OTP, Kind.SECRET
_READ_BACK, _MOST_WORDS, _MOST_SLIPS = 4, 8, 2


def correction_in(context: Context, given: Sequence[tuple[str, str]]) -> _Correction | None:
    """`given` has the kind and value of what the speaker gave, latest first."""
    figures = as_figures(context)
    if not figures.runs:
        return None
    is_setback = context.asks("pii.SETBACKS")
    is_retracted = context.vocabulary[_RETRACTION].search(context.folded) is not None
    if not (is_setback or is_retracted) or figures.words_besides(*figures.runs) > _MOST_WORDS:
        return None
    runs = [run for run in figures.runs if len(run.digits) > 1 or not is_quantity(run, figures)]
    runs = [run for run in runs if not (figures.unit_follows(run.end) or _is_amount(run, figures))]
    if not runs:
        return None
    echoes = [run.digits for run in read_numbers(context.question, context.vocabulary)]
    for index, (kind, value) in enumerate(given):
        if not (record_of(kind, context.custom).is_number and re.fullmatch(r"\+?[0-9]+X?", value)):
            continue
        # What the agent said of this value, which is then what the caller corrects.
        echo = next((echo for echo in echoes if len(echo) >= _READ_BACK and echo in value), "")
        is_echoed = bool(echo) or f"[{kind.lower()}_" in context.question
        if _may_be_about(kind, runs, figures, is_echoed=is_echoed):
            is_due = is_echoed or (is_setback and (not index or kind in _CODES))
            if found := _corrected(kind, value, runs, figures, is_echoed=is_echoed, is_due=is_due):
                return found[0], index if found[1] else None
    return None


def _is_amount(run: NumberRun, context: Context) -> bool:
    return context.folded[run.start - 1 : run.start] == "$" or (run.size <= 2 and is_quantity(run, context))


def _may_be_about(kind: str, runs: list[NumberRun], context: Context, *, is_echoed: bool) -> bool:
    """Whether neither the caller's words nor the question name something else."""
    own = [
        cue for cue in context.before(runs[0].start) if cue.distance <= 1 and (cue.firm or cue.kind == OTHER)
    ]
    named = {cue.kind for cue in own if cue.kind != ENDING}
    if not (named or is_echoed):
        named = {cue.kind for cue in context.asked if cue.firm and cue.kind != ENDING}
        if context.asks("pii.NEW_QUESTIONS"):
            return False
    # A card is declined for its code too.
    return not named or kind in named or (kind == Kind.CVV and named <= {Kind.CARD, Kind.OTP})


def _corrected(
    kind: str, value: str, runs: list[NumberRun], context: Context, *, is_echoed: bool, is_due: bool
) -> tuple[Span, bool] | None:
    """The new value, and whether the old one was a slip of it."""
    sign, old = "+" * value.startswith("+"), value.lstrip("+")
    # In "0124, not 0123", the digits that the value has already are the wrong ones.
    said = [digits for run in runs for digits in _restatements(run, len(old))]
    fresh = [digits for digits in said if digits not in old or len(digits) == 1]
    if not fresh:
        return None
    start, end, digits = runs[0].start, runs[-1].end, max(fresh, key=len)
    if len(digits) >= len(old):
        is_slip = len(digits) == len(old) and _slips(old, digits) <= (
            _MOST_SLIPS if is_due or len(old) > 4 else 1
        )
        is_slip = is_slip or (sorted(old) == sorted(digits))
        is_new_code = is_due and kind in _CODES and len(digits) == len(old)
        is_alone = len(runs) == 1 or all(each in old or each in digits for each in said)
        return (
            (Span(kind, start, end, sign + digits), is_slip)
            if is_alone and (is_slip or is_new_code)
            else None
        )
    is_named_end = context.vocabulary["pii.ENDING_CUES"].search(context.folded) is not None
    if not (is_echoed or (is_named_end and (is_due or len(digits) > 2)) or _resembles(old, digits, context)):
        return None
    if len(digits) > _READ_BACK + _MOST_SLIPS and not _resembles(old, digits, context, needs_words=False):
        return None
    place = (
        len(old) - len(digits)
        if is_named_end
        else _place_of(digits, old, is_echoed and context.asks("pii.ENDING_CUES"))
    )
    if place is None or len(fresh) > 1:
        return Span(kind, start, end, digits, is_unsure=True), True
    mended = sign + old[:place] + digits + old[place + len(digits) :]
    is_unsure = kind == Kind.CARD and not Kind.CARD.is_whole(mended)
    return Span(kind, start, end, mended, is_unsure), mended != value


def _restatements(run: NumberRun, length: int) -> list[str]:
    """A run's digits, or those of the whole value with which it ends, as in "0161, 137 5555 0161"."""
    tails = (run_of(run.parts[count:]).digits for count in range(1, run.size) if run.parts[count].digits)
    is_longer = len(run.digits) > length
    whole = next((tail for tail in tails if len(tail) == length), "") if is_longer else ""
    return [whole if whole and run.digits[:-length] in whole else run.digits]


def _slips(old: str, new: str) -> int:
    return sum(map(str.__ne__, old, new))


def _resembles(old: str, digits: str, context: Context, *, needs_words: bool = True) -> bool:
    """Whether a turn of little but a few digits is much like some stretch of the value."""
    if len(digits) < 3 or (needs_words and context.words_besides(*context.runs) > 2):
        return False
    stretches = (old[: len(digits)], old[-len(digits) :])
    return any(
        _slips(each, digits) <= len(digits) // 3 or sorted(each) == sorted(digits) for each in stretches
    )


def _place_of(digits: str, old: str, is_about_end: bool) -> int | None:
    """Where the digits belong: at the ending that was read back, or at the one stretch most like them."""
    last = len(old) - len(digits)
    slips = [_slips(old[place:], digits) for place in range(last + 1)]
    if is_about_end and len(digits) == _READ_BACK and slips[last] <= min(slips) + 1:
        return last
    if len(digits) < 3:
        return last if sorted(old[last:]) == sorted(digits) and len(digits) == 2 else None
    if sorted(old[last:]) == sorted(digits):
        return last
    is_clear = slips.count(min(slips)) == 1 and 2 * min(slips) <= len(digits)
    return slips.index(min(slips)) if is_clear else None
