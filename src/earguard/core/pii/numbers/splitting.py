"""Values inside a run that holds more: a card and its code, two phones, or a phone and then an amount."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds import is_whole
from earguard.core.pii.kinds.card import CARD, LONGEST_CARD, SHORTEST_CARD, usual_length
from earguard.core.pii.kinds.phone import LOCAL_DIGITS, PHONE
from earguard.core.pii.kinds.record import figures_of
from earguard.core.pii.numbers.value import value_of
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import WRITTEN

_CODE_LENGTHS, _NUMBER_LENGTHS = (3, 4, 6), (9, 10, 11, 12, 13, 18)
_LAID_OUT = re.compile(
    r"""(?<![0-9])(?<![0-9][.-])(?:
          [0-9]{4}([ -])[0-9]{4}\1[0-9]{4}\1[0-9]{4} | [0-9]{3}-[0-9]{2,3}-[0-9]{4}
        | [0-9]{3}\)[ ]?[0-9]{3}-[0-9]{4} | 0[0-9]{2,3}-[0-9]{7,8} | [0-9]{10,19}
    )(?![.-]?[0-9])""",
    re.VERBOSE,
)


def leading_value(run: NumberRun, context: Context) -> Span | None:
    """A whole value at the start of a longer run."""
    total = length = len(run.digits)
    if run.size < 2 or run.is_corrected:
        return None
    unit_follows = context.unit_follows(run.end)
    card_lengths = () if len(run.groups[0]) == 3 else (usual_length(run.digits), LONGEST_CARD)
    for count in range(run.size - 1, 0, -1):
        length -= len(run.groups[count])
        before_amount = unit_follows and run.size - count <= 2
        is_card = length in card_lengths and length <= total - 3 and CARD.is_whole(run.digits[:length])
        if length > LONGEST_CARD or not (
            before_amount or is_card or _may_end(run, count, length, context.text)
        ):
            continue
        span = value_of(run_of(run.parts[:count]), context)
        if span and (is_whole(span.kind, span.value) or (before_amount and length == LOCAL_DIGITS)):
            # What follows a card without a break is its expiry date or its code, so it is hidden too.
            if is_card and not before_amount and total - length < 10:
                return Span(span.kind, span.start, run.end, span.value)
            # Nine digits of a misheard resident number are no social security number.
            if before_amount or length != 9 or total < 15:
                return span
    return None


def _may_end(run: NumberRun, count: int, length: int, text: str) -> bool:
    """Whether a code, phone or identity number could end after `count` parts, which hold `length` digits."""
    last, following, rest = run.parts[count - 1], run.parts[count], run.digits[length:]
    pauses = text[last.end : following.start] not in "- "
    if length in _CODE_LENGTHS:
        if len(rest) < 14:
            return pauses and PHONE.is_whole(rest)
        return CARD.is_whole(rest) or (CARD.may_begin(rest) and (pauses or len(rest) == usual_length(rest)))
    if length not in _NUMBER_LENGTHS or _may_be_one_card(run):
        return False
    # As in "415-555-0123, 2 of us" or "... for 2".
    is_break = last.role == WRITTEN and len(last.digits) >= 4 and (following.role != WRITTEN or pauses)
    return len(rest) >= LOCAL_DIGITS or is_break


def _may_be_one_card(run: NumberRun) -> bool:
    has_area_code = len(run.groups[0]) == 3 and list(map(len, run.groups[-2:])) != [4, 4]
    return (
        SHORTEST_CARD <= len(run.digits) <= LONGEST_CARD and CARD.may_begin(run.digits) and not has_area_code
    )


def after_stray_one(run: NumberRun, context: Context) -> Span | None:
    """As in "use the second one, 4111 ..."."""
    if len(run.digits) <= 10 or run.groups[0] != "1":
        return None
    is_other = any(cue.kind == OTHER and not cue.distance for cue in context.before(run.start))
    return None if is_other else _whole_value(run_of(run.parts[1:]), context)


def laid_out(start: int, end: int, context: Context) -> list[Span]:
    """Values in their usual written layouts, in a row of other figures."""
    found = (
        _whole_value(
            run_of([Part(*match.span(), figures_of(match[0]), WRITTEN)]),
            context.changed(floor=start) if match.start() > start else context,
        )
        for match in _LAID_OUT.finditer(context.text, start, end)
        if match.span() != (start, end)
    )
    return [span for span in found if span]


def _whole_value(run: NumberRun, context: Context) -> Span | None:
    span = value_of(run, context)
    return span if span and is_whole(span.kind, span.value) else None
