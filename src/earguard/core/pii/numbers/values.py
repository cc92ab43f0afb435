"""The value that a run of digits is, or those in a run that holds more, such as a card and its code."""

import re
from collections.abc import Iterator
from itertools import accumulate, pairwise

from earguard.core.pii.context import PLAIN_ANSWER, Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds import CODES, Kind, card, is_whole, phone, record_of
from earguard.core.pii.numbers.by_cues import kind_of
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.corrections import readings_of
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import NUMBER, WRITTEN, ZERO, number_words

_PLUS = r"(?<![0-9]){pii.PLUS_SIGNS} ?\(?"
CHECK_LETTER = "[ ,-]?{pii.CHECK_LETTERS}"
# Where only the check letter is missing, it may come after a pause.
_BEFORE_LETTER = "{numbers.FILLERS pii.SPELLING_ASIDES letters.AT_THE_END letters.AROUND}"
LAST_LETTER = "(?:[ ,。-]|" + _BEFORE_LETTER + "){0,8}{pii.CHECK_LETTERS}"
_EXTENSION = " ?{pii.EXTENSIONS} ?([0-9]{1,6})(?![0-9])"
_MOST_LEADING_PARTS, _MOBILE_DIGITS = 7, 11
_FLAT_AND_MOBILE = re.compile("[1-9][0-9]{2,3}" + phone.CHINESE_MOBILE)
_CODE_LENGTHS, _NUMBER_LENGTHS = (3, 4, 6), (9, 10, 11, 12, 13, 18)
_LAID_OUT = re.compile(
    r"(?<![0-9])(?<![0-9][.-])(?:[0-9]{4}([ -])[0-9]{4}\1[0-9]{4}\1[0-9]{4}|[0-9]{3}-[0-9]{2,3}-[0-9]{4}"
    r"|[0-9]{3}\) ?[0-9]{3}-[0-9]{4}|0[0-9]{2,3}-[0-9]{7,8}|[0-9]{10,19})(?![.-]?[0-9])"
)


def value_of(run: NumberRun, context: Context) -> Span | None:
    """Of several readings, as after a self-correction, the one that is whole wins."""
    text, start, end, length = context.text, run.start, run.end, len(run.digits)
    if length < 3 and not (context.custom or run.is_corrected):
        return None
    if code := _code_said_twice(run, context) or _code_after_oh(run, context):
        return code
    prefix = suffix = ""
    if length > phone.LOCAL_DIGITS and (plus := context.match_up_to(_PLUS, start, 8)):
        prefix, start = "+", plus.start()
    letter = context.match_at(LAST_LETTER if length == 17 else CHECK_LETTER, end)
    if letter and (length >= 15 or (length in (3, 5) and _is_about_id(run, context))):
        suffix, end = "X", letter.end()
    # Nobody dials the zero of "+44 (0)20".
    parts = [part for part in run.parts if text[part.start - 1 : part.end + 1] != "(0)"] if prefix else None
    best, readings = None, readings_of(parts or run.parts) if prefix or run.is_corrected else [run.digits]
    for reading in readings:
        if kind := kind_of(run, value := prefix + reading + suffix, context):
            span = _with_affixes(Span(kind, start, end, value), context)
            is_local = kind == Kind.PHONE and len(reading) == phone.LOCAL_DIGITS and reading[0] not in "01"
            if (is_local and value == readings[0]) or is_whole(span):
                return span
            best = best or span
    return best


def _code_said_twice(run: NumberRun, context: Context) -> Span | None:
    """As in "314, that's three one four"."""
    half = run.digits[: len(run.digits) // 2]
    if run.digits != 2 * half or half not in accumulate(run.groups):
        return None
    cue = context.nearest_cue(run.start)
    is_code = cue.firm and cue.kind in CODES and record_of(cue.kind).is_whole(half)
    return Span(cue.kind, run.start, run.end, half) if is_code and cue.distance <= 1 else None


def _code_after_oh(run: NumberRun, context: Context) -> Span | None:
    """In "oh 481", a recogniser that writes figures would have written a zero as one."""
    if run.size != 2 or (run.parts[0].role, run.parts[1].role) != (ZERO, WRITTEN):
        return None
    rest = run_of(run.parts[1:])
    kind = kind_of(run, run.digits, context)
    is_code = kind in CODES and record_of(kind).is_whole(rest.digits)
    # It may yet be the first of American Express's four.
    is_unsure = kind == Kind.CVV and context.latest.kind == Kind.CARD and len(context.latest.value) == 15
    return Span(kind, run.start, run.end, rest.digits, is_unsure) if kind and is_code else None


def _is_about_id(run: NumberRun, context: Context) -> bool:
    return any(cue.kind == Kind.NATIONAL_ID for cue in context.before(run.start) or context.asked)


def with_amount_filled(span: Span, run: NumberRun, context: Context) -> Span:
    """After "five hundred", a "three" is one more digit, or else makes 503 if that makes the value whole."""
    for index, (amount, rest) in enumerate(pairwise(run.parts)):
        room, is_spoken = len(rest.digits), amount.role != WRITTEN and rest.role == NUMBER
        if is_spoken and rest.digits != "0" and amount.digits[1:].endswith("0" * max(2, room)):
            filled = amount.digits[:-room] + rest.digits
            # 一百五 is 150.
            if context.text[amount.end - 1] in context.vocabulary[number_words].shortened_scales:
                filled = (amount.digits.rstrip("0") + rest.digits).ljust(len(amount.digits), "0")
            value = "".join([*run.groups[:index], filled, *run.groups[index + 2 :]])
            if span.value == run.digits and record_of(span.kind).is_whole(value):
                return Span(span.kind, span.start, span.end, value)
    return span


def _with_affixes(span: Span, context: Context) -> Span:
    """With a phone's bracket and extension."""
    text, start, end, value = context.text, span.start, span.end, span.value
    if span.kind != Kind.PHONE:
        return Span(span.kind, start, end, value.removeprefix("+"))
    if ")" in text[start:end]:
        start -= start > context.floor and text[start - 1] == "("
    if extension := context.match_at(_EXTENSION, end):
        end, value = extension.end(), f"{value}x{extension[1]}"
    return Span(span.kind, start, end, value)


def leading_value(run: NumberRun, context: Context) -> Span | None:
    """A whole value at the start of a longer run."""
    if run.size == 1 or run.is_corrected:
        return None
    total = length = len(run.digits)
    unit_follows = context.unit_follows(run.end)
    card_lengths = () if len(run.groups[0]) == 3 else (card.usual_length(run.digits), card.LONGEST)
    for count in range(run.size - 1, 0, -1):
        length -= len(run.groups[count])
        before_amount = unit_follows and run.size - count <= 2 and length <= card.LONGEST
        is_card = length in card_lengths and length <= total - 3 and Kind.CARD.is_whole(run.digits[:length])
        may_end = before_amount or is_card or _may_end(run, count, length, context.text)
        span = value_of(run_of(run.parts[:count]), context) if may_end else None
        if span and (is_whole(span) or (before_amount and length == phone.LOCAL_DIGITS)):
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
        is_card = Kind.CARD.may_begin(rest) and (pauses or len(rest) == card.usual_length(rest))
        return pauses and Kind.PHONE.is_whole(rest) if len(rest) < 14 else is_card or Kind.CARD.is_whole(rest)
    has_area_code = len(run.groups[0]) == 3 and list(map(len, run.groups[-2:])) != [4, 4]
    is_like_card = card.SHORTEST <= len(run.digits) <= card.LONGEST and Kind.CARD.may_begin(run.digits)
    if length not in _NUMBER_LENGTHS or (is_like_card and not has_area_code):
        return False
    # As in "415-555-0123, 2 of us" or "... for 2".
    is_break = last.role == WRITTEN and len(last.digits) >= 4 and (following.role != WRITTEN or pauses)
    return len(rest) >= phone.LOCAL_DIGITS or is_break


def trailing_value(run: NumberRun, context: Context) -> Span | None:
    """A whole value after a few other digits, as in "use the second one, 4111 ..."."""
    if len(run.digits) <= 10 or run.is_corrected or context.is_other(run.start):
        return None
    # A recogniser runs a flat's number into the mobile after it.
    if run.size == 1 and context.has_han and context.asks_several and _FLAT_AND_MOBILE.fullmatch(run.digits):
        mobile = run_of([Part(run.end - _MOBILE_DIGITS, run.end, run.digits[-_MOBILE_DIGITS:], WRITTEN)])
        is_asked = run.is_written and any(cue.kind == Kind.PHONE for cue in context.asked)
        return (
            Span(Kind.PHONE, mobile.start, run.end, mobile.digits)
            if is_asked and context.asks(PLAIN_ANSWER)
            else None
        )
    for count, (last, first) in enumerate(pairwise(run.parts[:_MOST_LEADING_PARTS]), 1):
        lead, rest = "".join(run.groups[:count]), run_of(run.parts[count:])
        # Fewer than three digits, or a zero, may open a country's code.
        fewest = 1 if any(cue.kind == OTHER for cue in context.asked) else 3
        is_apart = "," in context.text[last.end : first.start] and fewest <= len(lead) <= 6
        is_apart = is_apart and (
            lead in rest.digits or (lead[0] != "0" and count == 1 and len(run.digits) > 9 + fewest)
        )
        span = value_of(rest, context) if is_apart or lead == "1" else None
        if span and is_whole(span) and not (span.kind == Kind.PHONE and _may_be_card(run.digits)):
            # A false start is part of the value, and is hidden with it.
            is_false_start = is_apart and len(lead) > 2 and lead in span.value
            return Span(span.kind, run.start, span.end, span.value) if is_false_start else span
    return None


def _may_be_card(digits: str) -> bool:
    return abs(len(digits) - card.usual_length(digits)) <= 1 and Kind.CARD.may_begin(digits)


def _is_long_and_misheard(span: Span) -> bool:
    return len(span.value) >= card.SHORTEST and record_of(span.kind).has_shape(span.value)


def laid_out(start: int, end: int, context: Context) -> Iterator[Span]:
    """Values in their usual written layouts, in a row of other figures."""
    for match in _LAID_OUT.finditer(context.text, start, end):
        run = run_of([Part(*match.span(), re.sub("[^0-9]", "", match[0]), WRITTEN)])
        # What introduces the row says nothing of its later values.
        span = value_of(run, context.changed(floor=start) if run.start > start else context)
        if span and (is_whole(span) or _is_long_and_misheard(span)) and match.span() != (start, end):
            yield span
