"""Whether a turn corrects a value, and which."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace as changed

from earguard.core.pii.context import Context
from earguard.core.pii.corrections.birth_dates import corrected_birth_date
from earguard.core.pii.corrections.emails import corrected_email, is_disputed
from earguard.core.pii.corrections.numbers import area_code_for, corrected_number, restated
from earguard.core.pii.corrections.wording import RETRACTION, Wording
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import CODES, Kind, is_whole, record_of
from earguard.core.pii.kinds.email import AT_SIGN
from earguard.core.pii.numbers.traits import is_given_plainly
from earguard.core.pii.spans import Span

# A correction is short, which also bounds the work.
_LONGEST, _MOST_CUTS = 240, 3
_SHORTEST_START, _REACH = 4, 16
_DISPUTE = "pii.DISPUTES pii.MISCOUNTS"
_APOLOGY = "numbers.CORRECTIONS pii.AREA_CODES"
_TAKING_BACK = f"{_APOLOGY} pii.PLACES.first pii.PLACES.last pii.PLACES.elsewhere"


class Correction(NamedTuple):
    # Its value is the whole value as it now is.
    span: Span
    # The place among the earlier values of the one that was wrong. A new code replaces none.
    replaces: int | None = None


def correction_in(context: Context, given: Sequence[tuple[str, str]]) -> Correction | None:
    """`given` has the kind and value of what the speaker gave before, latest first."""
    if len(context.folded) > _LONGEST:
        return None
    retraction = context.vocabulary[RETRACTION].search(context.folded)
    if retraction and (span := _in_same_breath(context)):
        return Correction(span)
    if not (given and (retraction or context.runs or ":" in context.folded)):
        return None
    wording = Wording(context)
    for index, (kind, value) in enumerate(given):
        span, is_slip = _corrected(kind, value, wording, is_latest=not index)
        if span:
            return Correction(span, index if is_slip else None)
    return None


def disputed_in(context: Context, given: Sequence[tuple[str, str]]) -> int | None:
    """The place in `given` of the value that the agent checked, if the answer is that it is wrong."""
    is_short = len(context.folded) <= _LONGEST
    for index, (kind, value) in enumerate(given) if is_short else ():
        if kind == Kind.EMAIL and is_disputed(value, context):
            return index
    if not (is_short and context.asks("pii.CHECKS") and context.vocabulary[_DISPUTE].search(context.folded)):
        return None
    wording = Wording(context)
    if not wording.is_bare_dispute:
        return None
    return next((index for index, (kind, value) in enumerate(given) if wording.echo_of(kind, value)), None)


def _corrected(kind: str, value: str, wording: Wording, *, is_latest: bool) -> tuple[Span | None, bool]:
    if kind == Kind.EMAIL:
        return corrected_email(value, wording.context, is_latest=is_latest), True
    if kind == Kind.BIRTH_DATE:
        return corrected_birth_date(value, wording, is_latest=is_latest), True
    if not record_of(kind, wording.context.custom).is_number:
        return None, False
    return corrected_number(kind, value, wording, is_latest=is_latest)


def _in_same_breath(context: Context) -> Span | None:
    """As in "415 555 0123, sorry, the last digit is 4"."""
    text = context.folded
    cuts = context.vocabulary[_TAKING_BACK].finditer(text, len(text) - len(text.lstrip()) + _SHORTEST_START)
    return next(filter(None, (_corrected_at(cut, context) for cut in islice(cuts, _MOST_CUTS))), None)


def _corrected_at(taken_back: re.Match[str], context: Context) -> Span | None:
    text = context.folded
    # Most turns with a "no" in them have nothing that could be a value before it.
    is_after_digits = any(run.start < taken_back.start() <= run.end + _REACH for run in context.runs)
    if not (is_after_digits or context.vocabulary[AT_SIGN].search(text, 0, taken_back.start())):
        return None
    rest = Span("", taken_back.start(), len(text))
    found = find_in(context.without([rest]))
    if not found or context.reader.content_words(text[found[-1].end : rest.start]):
        return None
    first, later = found[-1], context.unasked().without([Span("", 0, rest.start)])
    wording = Wording(later, is_same_breath=True)
    is_added_to = first.kind == Kind.EMAIL or area_code_for(first.value, wording)
    # The reader of numbers follows a correction that is nothing but digits.
    is_apart = not any(run.start < rest.start < run.end for run in context.runs)
    is_told = wording.is_explained or ((is_apart or wording.other_words) and _is_new_code(first, wording))
    # With no word of apology, "it ends in 801" may only be the rest of it.
    if not context.vocabulary[_APOLOGY].match(taken_back[0]):
        is_told = bool(wording.wrong) or wording.is_restated
    record = record_of(first.kind)
    is_finished = record.has_shape(first.value) or (wording.wrong and record.may_be_finished(first.value))
    if not (is_added_to or ((is_whole(first) or is_finished) and is_told)):
        return None
    span, _ = _corrected(first.kind, first.value, wording, is_latest=True)
    return span and changed(span, start=first.start)


def _is_new_code(first: Span, wording: Wording) -> bool:
    """As in "4471, no, I changed it, it's 9023"."""
    is_as_long = [len(restated(digits, len(first.value))) for digits in wording.right] == [len(first.value)]
    is_last = is_as_long and wording.context.words_after(wording.runs[-1].end) == 0
    is_last = is_last or (is_as_long and is_given_plainly(wording.runs[-1], wording.context))
    return first.kind in CODES and is_last
