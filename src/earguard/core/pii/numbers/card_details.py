"""A card's security code among the other things that are said with it: the expiry date and a postal code."""

import re
from collections.abc import Iterator
from itertools import accumulate, permutations

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.kinds import Kind, card
from earguard.core.pii.numbers.dates import MONTH
from earguard.core.pii.spans import Span, in_order
from earguard.core.text.numerals.runs import NumberRun, run_of

_EXPIRY, _CODE, _POSTAL = "expiry", "code", "postal"
_YEAR = "(?:20 ?)?[2-4] ?[0-9]"
# With a space after each group of digits. A month of one digit is a group by itself.
_SHAPES = {
    _EXPIRY: f"(?:(?:0 ?[1-9]|1 ?[0-2]) ?|[1-9] (?=[0-9]{{2}})){_YEAR}",
    _CODE: "[0-9](?: ?[0-9]){2,3}?",
    _POSTAL: "[0-9](?: ?[0-9]){4}",
}
# Likeliest first.
_ORDERS = [order for size in (1, 2, 3) for order in permutations((_EXPIRY, _CODE, _POSTAL), size)]
_LAYOUTS = {order: re.compile(" ?".join(f"({_SHAPES[name]})" for name in order)) for order in _ORDERS}
_LEAD = "(?:[ ,:]|{pii.GLUE pii.LABELS pii.DATE_MARKS})*"
_LABELS = {
    _EXPIRY: "{pii.EXPIRY_CUES}(?: [a-z]+)??" + _LEAD,
    _POSTAL: "{pii.POSTAL_CUES}" + _LEAD,
    _CODE: "{pii.CODE_LABELS}" + _LEAD,
}
# A written date has been struck out, and its label with it says nothing of what follows.
_AFTER_EXPIRY = r"{pii.EXPIRY_CUES}[^|0-9]{0,12}\|+" + _LEAD
_YEAR_OF_MONTH = MONTH + "[ ,.]*(?:{pii.PASSWORD_OWNERS} )?'?"
_MOST_RUNS, _MOST_DIGITS = 6, 15


def with_card_code(spans: list[Span], context: Context) -> list[Span]:
    """`spans`, with the code and none of the rest, if the turn or its question has a card's details."""
    number = next(
        (span for span in spans if span.kind == Kind.CARD and Kind.CARD.record.has_shape(span.value)), None
    )
    has_details = context.asks("pii.EXPIRY_CUES pii.POSTAL_CUES") and not context.is_field
    kinds = {cue.kind for cue in context.asked}
    is_asked = Kind.CVV in kinds or (
        context.asks("pii.CARD_TALK") and not kinds.isdisjoint((Kind.OTP, ENDING))
    )
    # After a card, a month, a year and three digits need no question.
    is_rest = Kind.CARD in context.given and not (context.asked or spans) and _is_expiry_and_code(context)
    if not (number or is_rest or (has_details and (is_asked or context.asks("pii.EXPIRY_CUES")))):
        return spans
    number, runs = _after_card(number, context) if number else (None, context.runs)
    found = list(_details(runs[:_MOST_RUNS], number, is_asked, context))
    if not found:
        return spans
    kept = [
        span for span in spans if not any(span.start < run.end and run.start < span.end for run, _ in found)
    ]
    return in_order([*kept, *([number] if number else []), *(code for _, code in found if code)])


def _is_expiry_and_code(context: Context) -> bool:
    run = context.runs[0]
    is_laid_out = run.size > 1 and _LAYOUTS[_EXPIRY, _CODE].fullmatch(" ".join(run.groups))
    return bool(is_laid_out) and len(run.digits) > 6 and context.is_all(run)


def _after_card(number: Span, context: Context) -> tuple[Span, list[NumberRun]]:
    """The card without the digits that ran on from it, and the runs from there on."""
    later = [run for run in context.runs if run.start >= number.end]
    for run in context.runs:
        parts = [part for part in run.parts if part.start >= number.start]
        said = list(accumulate(part.digits for part in parts))
        if run.start < number.end and number.value in said[:-1]:
            count = said.index(number.value) + 1
            return Span(Kind.CARD, number.start, parts[count - 1].end, number.value), [
                run_of(parts[count:]),
                *later,
            ]
    return number, later


def _details(
    runs: list[NumberRun], number: Span | None, is_asked: bool, context: Context
) -> Iterator[tuple[NumberRun, Span | None]]:
    """Each run that is nothing but details, with the code if that is one of them."""
    text, end, due = context.text, number.end if number else 0, {_EXPIRY, _CODE, _POSTAL}
    # American Express has a code of four digits.
    sizes = (3, 4) if not number or card.usual_length(number.value) == 15 else (3,)
    for run in runs:
        gap, end = text[end : run.start], run.end
        if "|" in gap or (not number and "|" in text) or context.vocabulary[MONTH].search(gap):
            due.discard(_EXPIRY)
        if context.unit_follows(run.end) or run.is_corrected or len(run.digits) > _MOST_DIGITS:
            due -= {_EXPIRY} if context.match_at("pii.DATE_MARKS", run.end) else set()
            continue
        whole, rest = run, _without_year(run, context)
        label = _label(run, context) if rest is run else ""
        if label == OTHER or not (label or is_asked or _is_next(gap, context)):
            continue
        fields = _fields(rest, due, label, sizes, context) if rest else {}
        # Alone and unasked, a few digits are a code only after the card or its date.
        is_stray = fields and [*fields] == [_CODE] and not (number or is_asked or _EXPIRY not in due)
        if fields is not None and not is_stray:
            due -= fields.keys()
            yield whole, fields.get(_CODE)


def _is_next(gap: str, context: Context) -> bool:
    return not context.reader.content_words(context.vocabulary[_DATE_WORDS].sub(" ", gap))


_DATE_WORDS = MONTH + "|{pii.EXPIRY_CUES}"


def _without_year(run: NumberRun, context: Context) -> NumberRun | None:
    """The run without the year that it begins with after a month's name. None if that is all of it."""
    if context.match_up_to(_YEAR_OF_MONTH, run.start):
        for count in range(min(run.size, 4), 0, -1):
            if re.fullmatch(_YEAR, " ".join(run.groups[:count])):
                return run_of(run.parts[count:]) if count < run.size else None
    return run


def _label(run: NumberRun, context: Context) -> str:
    """What the words just before a run say that it begins with."""
    for name, shape in _LABELS.items():
        if context.match_up_to(shape, run.start, 32):
            return name
    # "Do you need the code? It's ..."
    cues = (cue for cue in context.before(run.start) if cue.distance <= (cue.kind in (Kind.CVV, Kind.OTP)))
    cue = next(cues, None)
    if not cue or (cue.kind == Kind.CARD and context.text[: run.start].strip(" ,|")[-1:].isdigit()):
        return ""
    if cue.kind in (Kind.CVV, Kind.OTP, ENDING):
        return _CODE
    return "" if context.match_up_to(_AFTER_EXPIRY, run.start, 40) else OTHER


def _fields(
    run: NumberRun, due: set[str], label: str, sizes: tuple[int, ...], context: Context
) -> dict[str, Span] | None:
    """The way to share a run among the details that are due which best follows its pauses."""
    spaced, best, most = " ".join(run.groups), None, -1
    # For each character of `spaced`, the part that it is in, or that follows it.
    places = [index for index, group in enumerate(run.groups) for _ in range(len(group) + bool(index))]
    for order, layout in _LAYOUTS.items():
        found = layout.fullmatch(spaced) if due.issuperset(order) and label in ("", order[0]) else None
        if not found:
            continue
        fields, pauses = {}, 0
        for index, name in enumerate(order, 1):
            first, last = run.parts[places[found.start(index)]], run.parts[places[found.end(index) - 1]]
            fields[name] = Span(Kind.CVV, first.start, last.end, found[index].replace(" ", ""))
            is_cut = index > 1 and spaced[found.start(index) - 1] != " "
            pauses += index > 1 and "," in context.text[first.start - 2 : first.start]
            pauses -= 2 * (is_cut and run.size > 1)
        if pauses > most and (_CODE not in fields or len(fields[_CODE].value) in sizes):
            best, most = fields, pauses
    return best
