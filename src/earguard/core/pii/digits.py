"""Finding the kinds that are numbers: where each one starts and ends, and what its value is."""

import re

from earguard.core.pii import shapes
from earguard.core.pii.birth_dates import with_birth_dates_joined
from earguard.core.pii.bridges import bridged, with_stray_digits
from earguard.core.pii.counts import is_count, runs_unless_counts
from earguard.core.pii.cues import OTHER, Context, context_of
from earguard.core.pii.edges import widenings, with_garbled_edges
from earguard.core.pii.garbled_codes import code_in_homophones, formatted_code
from earguard.core.pii.garbled_numbers import with_garbled_numbers
from earguard.core.pii.judging import SHORTEST_VALUE, judged
from earguard.core.pii.kinds import Custom, Kind
from earguard.core.pii.ordinary import without_ordinary
from earguard.core.pii.reading import Reading
from earguard.core.pii.spans import Span
from earguard.core.text.number_parts import Part
from earguard.core.text.number_words import CORRECTION, SOUNDALIKE, WRITTEN
from earguard.core.text.numbers import NumberRun, read_folded, run_of

_LONGEST_VALUE = 19
_CODE_LENGTHS, _NUMBER_LENGTHS = (3, 4, 6), (9, 10, 11, 12, 13, 18)
_MOST_PARTS = 48
_MOST_BRIDGES = 3
_NO_OPENING = (SOUNDALIKE, CORRECTION)

# Values in their usual written layouts, for when they stand in a row of other figures.
_LAID_OUT = re.compile(
    r"""(?<![0-9])(?<![0-9][.-])(?:
          [0-9]{4}([ -])[0-9]{4}\1[0-9]{4}\1[0-9]{4} | [0-9]{3}-[0-9]{2,3}-[0-9]{4}
        | [0-9]{3}\)[ ]?[0-9]{3}-[0-9]{4} | 0[0-9]{2,3}-[0-9]{7,8} | [0-9]{10,19}
    )(?![.-]?[0-9])""",
    re.VERBOSE,
)


def find_numbers(text: str, said: Reading | None, asked: str, custom: Custom) -> list[Span]:
    """The personal numbers in a folded text, which `said` may have read already."""
    if said and said.folded is text:
        figures, runs = said.figures, said.runs
    else:
        figures = without_ordinary(text)
        runs = read_folded(figures) if custom else runs_unless_counts(figures, asked)
    spans = _numbers_in(figures, runs, asked, custom) if runs else []
    is_end_hidden = spans and spans[-1].end >= len(text) - 1
    if not is_end_hidden and (code := formatted_code(text)) and not (spans and spans[-1].end > code.start):
        spans.append(code)
    return spans


def _numbers_in(text: str, runs: list[NumberRun], asked: str, custom: Custom) -> list[Span]:
    if len(runs) > 1:
        return _values_among(runs, context_of(text, asked, custom))
    run = runs[0]
    if len(run.digits) < SHORTEST_VALUE:
        if code := code_in_homophones(run, text, asked):
            return [code]
        if len(run.digits) == 1 and not custom:
            return []
    context = context_of(text, asked, custom)
    return _values_from(run, [], context, 0) or with_garbled_numbers([], runs, context)


def _values_among(runs: list[NumberRun], context: Context) -> list[Span]:
    if not context.text.isascii():
        runs = with_birth_dates_joined(runs, context.text)
    spans: list[Span] = []
    for index, run in enumerate(runs, 1):
        floor = spans[-1].end if spans else 0
        if run.start < floor:
            continue
        # A lone digit is at most the start of a value, and not even that before a unit.
        is_lone = len(run.digits) == 1 and not context.custom
        if is_lone and (index == len(runs) or context.unit_follows(run.end)):
            continue
        if 1 < len(run.digits) <= 4 and not context.custom and is_count(run, context.text, context.question):
            continue
        found = _values_from(run, runs[index : index + _MOST_BRIDGES], context, floor)
        if len(found) == 1 and not shapes.is_whole(found[0].kind, found[0].value):
            near = runs[max(0, index - _MOST_BRIDGES) : index + _MOST_BRIDGES]
            found = [with_stray_digits(found[0], [other for other in near if other.start >= floor], context)]
        if found:
            spans += found
            context.last_kind = found[-1].kind
    return with_garbled_numbers(spans, runs, context)


def _values_from(run: NumberRun, following: list[NumberRun], context: Context, floor: int) -> list[Span]:
    """The values in a run, or the one that it makes with the runs that follow."""
    found = _values_in(run, context, floor)
    if following and not (found and shapes.is_whole(found[-1].kind, found[-1].value)):
        for longer, plausible in bridged(run, following, context):
            if span := judged(longer, context, floor):
                is_whole = shapes.is_whole(span.kind, span.value)
                found = [span] if is_whole or plausible else found
                if is_whole:
                    break
    if not run.is_written and len(found) == 1:
        found[0] = with_garbled_edges(found[0], context.text, floor)
    return found


def _values_in(run: NumberRun, context: Context, floor: int) -> list[Span]:
    """A run is usually one value or none, but may be several, or a value and then an amount."""
    if len(run.digits) < 2 and not context.custom:
        return []
    spans: list[Span] = []
    head, done = run if run.size <= _MOST_PARTS else run_of(run.parts[:_MOST_PARTS]), 0
    while found := _first_value(head, context, floor):
        span, used = found
        spans.append(span)
        context.last_kind = span.kind
        if used == run.size:
            return spans
        floor, done = span.end, done + used
        while done < run.size and (run.parts[done][0] < floor or run.parts[done][3] in _NO_OPENING):
            done += 1
        if done == run.size:
            return spans
        head = run_of(run.parts[done : done + _MOST_PARTS])
    is_long = run.end - head.start > len("13800138000")
    return spans + _laid_out(head.start, run.end, context) if is_long else spans


def _first_value(run: NumberRun, context: Context, floor: int) -> tuple[Span, int] | None:
    """The value that a run is or begins with, and how many parts it takes."""
    span = judged(run, context, floor)
    if span and shapes.is_whole(span.kind, span.value) and not (len(span.value) == 19 and _is_odd_card(span)):
        # A Chinese mobile without its 1 has the shape of an American number.
        if len(span.value) == 10 and not context.text[run.start].isascii():
            span = _widened(run, context, floor) or span
    elif span and span.kind == Kind.NATIONAL_ID and _is_misheard_resident_id(span.value):
        span = _widened(run, context, floor) or span
    elif cut := _cut(run, context, floor):
        return cut
    else:
        span = _widened(run, context, floor) or span or _after_stray_digit(run, context, floor)
    return (span, run.size) if span else None


def _is_odd_card(span: Span) -> bool:
    """A code and then a card make nineteen digits, which pass Luhn one time in ten."""
    return span.kind == Kind.CARD and not shapes.starts_like_card(span.value)


def _is_misheard_resident_id(value: str) -> bool:
    """Its start may pass for a phone or a card, but the birth date shows that it is one number."""
    return len(value) <= 20 and shapes.starts_like_resident_id(value)


def _cut(run: NumberRun, context: Context, floor: int) -> tuple[Span, int] | None:
    """A whole value at the start of a longer run, and how many parts it takes."""
    total = len(run.digits)
    if total < 4 or run.size < 2 or run.is_corrected:
        return None
    unit_follows = context.unit_follows(run.end)
    if total < 10 and not unit_follows:
        return None
    groups, length = run.groups, total
    endings = _CODE_LENGTHS if _may_be_one_card(run) else _CODE_LENGTHS + _NUMBER_LENGTHS
    card_lengths = () if len(groups[0]) == 3 else (shapes.card_length(run.digits), _LONGEST_VALUE)
    lengths = endings + card_lengths
    for count in range(run.size - 1, 0, -1):
        length -= len(groups[count])
        if length not in lengths and not unit_follows:
            continue
        amount = unit_follows and run.size - count <= 2
        card = (
            length in card_lengths and length <= total - 3 and shapes.is_whole(Kind.CARD, run.digits[:length])
        )
        may_end = amount or card or (length in endings and _may_end_after(count, length, run, context.text))
        if length > _LONGEST_VALUE or not may_end:
            continue
        span = judged(run_of(run.parts[:count]), context, floor)
        if not span or not (shapes.is_whole(span.kind, span.value) or (amount and length == 7)):
            continue
        # What follows a card without a break is its expiry date or its code, so it is hidden too.
        if card and not amount and total - length < 10:
            return Span(span.kind, span.start, run.end, span.value), run.size
        # Nine digits of a misheard resident number are no social security number.
        if amount or length != 9 or total < 15:
            return span, count
    return None


def _may_end_after(count: int, length: int, run: NumberRun, text: str) -> bool:
    """Whether a code, phone or identity number could end after `count` parts, with more to follow."""
    if length in _CODE_LENGTHS:
        return len(run.digits) - length >= 10 and _is_code_and_more(count, length, run, text)
    return len(run.digits) - length >= 7 or _is_break(run.parts[count - 1], run.parts[count], text)


def _is_code_and_more(count: int, length: int, run: NumberRun, text: str) -> bool:
    rest = run.digits[length:]
    if len(rest) < 14:
        return shapes.is_whole(Kind.PHONE, rest) and _pauses_after(count, run, text)
    if shapes.is_whole(Kind.CARD, rest):
        return True
    return shapes.starts_like_card(rest) and (
        len(rest) == shapes.card_length(rest) or _pauses_after(count, run, text)
    )


def _pauses_after(count: int, run: NumberRun, text: str) -> bool:
    return not run.plain.isalnum() and text[run.parts[count - 1][1] : run.parts[count][0]] not in "- "


def _may_be_one_card(run: NumberRun) -> bool:
    return (
        13 <= len(run.digits) <= _LONGEST_VALUE
        and (len(run.groups[0]) != 3 or list(map(len, run.groups[-2:])) == [4, 4])
        and shapes.starts_like_card(run.digits)
    )


def _is_break(before: Part, after: Part, text: str) -> bool:
    """Whether a written number has plainly ended, as in "415-555-0123, 2 of us" or "... for 2"."""
    return (
        before[3] == WRITTEN
        and len(before[2]) >= 4
        and (after[3] != WRITTEN or text[before[1] : after[0]] not in "- ")
    )


def _widened(run: NumberRun, context: Context, floor: int) -> Span | None:
    """The run with the "for" or "to" beside it, if those are the digits that make it whole."""
    spoken = not run.is_written
    best = None
    for parts in widenings(run, context.text, floor):
        if not (span := judged(run_of(parts), context, floor)):
            continue
        kind, length = span.kind, len(span.value)
        if shapes.is_whole(kind, span.value):
            # Three digits and an everyday word are too little to make a code of.
            if (spoken and (kind, length) != (Kind.OTP, 4)) or kind == Kind.CARD or length == 6:
                return span
        elif kind == Kind.NATIONAL_ID and shapes.looks_like_resident_id(span.value):
            best = best or span
        elif kind == Kind.CARD:
            if shapes.starts_like_card(span.value) and not shapes.starts_like_card(run.digits):
                best = best or span
        elif spoken and (kind, length) == (Kind.PHONE, 7) and _expects_phone(run, context, floor):
            best = best or span
    return best


def _expects_phone(run: NumberRun, context: Context, floor: int) -> bool:
    cues = [*context.before(run.start, floor), *context.asked]
    return any(cue.kind == Kind.PHONE for cue in cues) or (not cues and "0" in run.digits)


def _after_stray_digit(run: NumberRun, context: Context, floor: int) -> Span | None:
    """As in "use the other one, 4111 ..."."""
    if len(run.digits) > 10 and run.groups[0] == "1":
        if any(cue.kind == OTHER and not cue.distance for cue in context.before(run.start, floor)):
            return None
        span = judged(run_of(run.parts[1:]), context, floor)
        return span if span and shapes.is_whole(span.kind, span.value) else None
    return None


def _laid_out(start: int, end: int, context: Context) -> list[Span]:
    spans = []
    for match in _LAID_OUT.finditer(context.text, start, end):
        if match.span() != (start, end):
            digits = re.sub(r"[^0-9]", "", match[0])
            run = run_of([(*match.span(), digits, WRITTEN)])
            floor = start if match.start() > start else 0
            span = judged(run, context, floor)
            if span and shapes.is_whole(span.kind, span.value):
                spans.append(span)
    return spans
