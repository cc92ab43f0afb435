"""Finding the kinds that are numbers: where each one starts and ends, and what its value is."""

from earguard.core.pii.context import Context, has_han
from earguard.core.pii.kinds import Kind, is_whole
from earguard.core.pii.kinds.card import CARD, LONGEST_CARD
from earguard.core.pii.kinds.national_id import RESIDENT_OPENING
from earguard.core.pii.kinds.phone import NATIONAL_DIGITS
from earguard.core.pii.mending.codes import code_in_homophones, formatted_code
from earguard.core.pii.mending.gaps import MOST_GAPS, joined_over_gaps, with_birth_dates_joined
from earguard.core.pii.mending.homophones import completed, with_garbled_edges
from earguard.core.pii.mending.scattered import with_scattered_digits, with_stray_digits
from earguard.core.pii.numbers.splitting import after_stray_one, laid_out, leading_value
from earguard.core.pii.numbers.value import value_of, with_amount_filled
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import CORRECTION, SOUNDALIKE

_MOST_PARTS = 48


def find_numbers(context: Context) -> list[Span]:
    spans = _values_among(context) if context.runs else []
    code = formatted_code(context)
    return [*spans, code] if code and not (spans and spans[-1].end > code.start) else spans


def _values_among(whole: Context) -> list[Span]:
    if code := code_in_homophones(whole):
        return [code]
    spans: list[Span] = []
    runs, context = with_birth_dates_joined(whole), whole
    for index, run in enumerate(runs, 1):
        if run.start < context.floor:
            continue
        found = _values_from(run, runs[index : index + MOST_GAPS], context)
        if len(found) == 1:
            found = [
                with_stray_digits(found[0], runs[max(0, index - MOST_GAPS) : index + MOST_GAPS], context)
            ]
        if found:
            spans += found
            context = context.following(found[-1])
    return with_scattered_digits(spans, runs, whole)


def _values_from(run: NumberRun, following: list[NumberRun], context: Context) -> list[Span]:
    """The values in a run, or the one that it makes with the runs that follow."""
    found = _values_in(run, context) if len(run.digits) > 1 or context.custom else []
    if not (found and is_whole(found[-1].kind, found[-1].value)):
        for longer, is_plausible in joined_over_gaps(run, following, context):
            if span := value_of(longer, context):
                if is_whole(span.kind, span.value):
                    found = [span]
                    break
                found = [span] if is_plausible else found
    return [with_garbled_edges(found[0], context)] if len(found) == 1 and not run.is_written else found


def _values_in(run: NumberRun, context: Context) -> list[Span]:
    """A run is usually one value or none, but may be several, or a value and then an amount."""
    spans: list[Span] = []
    for index, part in enumerate(run.parts):
        if spans and (part.start < context.floor or part.role in (SOUNDALIKE, CORRECTION)):
            continue
        rest = (
            run if run.size <= _MOST_PARTS and not index else run_of(run.parts[index : index + _MOST_PARTS])
        )
        if not (span := _first_value(rest, context)):
            return spans + laid_out(part.start, run.end, context)
        spans.append(span)
        if span.end >= run.end:
            break
        context = context.following(span)
    return spans


def _first_value(run: NumberRun, context: Context) -> Span | None:
    """The value that a run is or begins with."""
    span = value_of(run, context)
    if span and is_whole(span.kind, span.value) and not _is_code_and_card(span):
        # A Chinese mobile without its 1 has the shape of an American number.
        may_lack_digit = len(span.value) == NATIONAL_DIGITS and has_han(context.text[run.start])
        return (completed(run, context) if may_lack_digit else None) or span
    # A resident number's start may pass for a phone or a card, but its birth date shows that it is one value.
    if (
        span
        and span.kind == Kind.NATIONAL_ID
        and len(span.value) <= 20
        and RESIDENT_OPENING.match(span.value)
    ):
        return completed(run, context) or span
    return (
        leading_value(run, context)
        or completed(run, context)
        or (with_amount_filled(span, run) if span else after_stray_one(run, context))
    )


def _is_code_and_card(span: Span) -> bool:
    """Together they make nineteen digits, which pass Luhn one time in ten."""
    return span.kind == Kind.CARD and len(span.value) == LONGEST_CARD and not CARD.may_begin(span.value)
