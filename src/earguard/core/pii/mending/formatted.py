"""Digits that a recogniser wrote as a time or a price: "4:15" for a CVV, "555 01:26" for a phone."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import Kind, is_whole
from earguard.core.pii.spans import Span, in_order, overlapping, replace

_FORMATTED = re.compile(
    r"(?<![0-9:])(?:[0-9]{1,2}(?::[0-9]{2}){1,2}|\$[0-9]{1,4}(?:[.,][0-9]{2,3})?)(?![0-9:])"
)
_HOURS = re.compile("[0-9]:[03]0 ?[-~] ?[0-9]{1,2}:[03]0")
_MARKS = str.maketrans(":$.,", "    ")
# Seven digits in this layout are a whole number, and what follows them is a time.
_LOCAL_PHONE = re.compile(r"(?<![0-9])[0-9]{3}-[0-9]{4} \Z")
# "At 4:15" and "for $20" are what they seem.
_AS_IT_SEEMS = "{pii.QUANTIFIERS pii.PREPOSITIONS pii.AMOUNT_CUES pii.PASSWORD_OWNERS} ?{pii.COPULAS}? ?"


def as_figures(context: Context) -> Context:
    """With its times and prices read as digits, or the same context if it has none that may be."""
    edits = [(Span("", *place.span()), place[0].translate(_MARKS)) for place in _places(context)]
    return context.read_as(replace(context.text, edits)) if edits else context


def _places(context: Context) -> list[re.Match[str]]:
    folded = context.folded
    if context.is_field or not (":" in folded or "$" in folded):
        return []
    return [place for place in _FORMATTED.finditer(folded) if _may_be_digits(place, context)]


def _may_be_digits(place: re.Match[str], context: Context) -> bool:
    start, end = place.span()
    is_measure = context.unit_follows(end) or context.match_up_to(_AS_IT_SEEMS, start)
    # Within a date or another figure, as in 2027-01-02T10:30.
    is_inside = context.text[max(start - 2, 0) : start].strip(" t") == "|" and ":" in place[0][3:]
    is_round = place[0].endswith(".00") or _HOURS.search(context.folded, max(start - 7, 0), end + 7)
    return not (is_measure or is_inside or is_round or _LOCAL_PHONE.search(context.text, start - 9, start))


def with_formatted_values(spans: list[Span], as_digits: list[Span], context: Context) -> list[Span]:
    """`spans`, and each whole value that takes a time or a price to make, where one is expected."""
    made = []
    for span in as_digits:
        marked = context.folded[span.start - (context.folded[span.start - 1 : span.start] == "$") : span.end]
        if ":" not in marked and "$" not in marked:
            continue
        start = span.end - len(marked)
        if _is_expected(span, start, overlapping(spans, span), context):
            made.append(Span(span.kind, start, span.end, span.value))
    return in_order([*made, *(span for span in spans if not overlapping(made, span))])


def _is_expected(span: Span, start: int, overlapped: list[Span], context: Context) -> bool:
    length, cue = len(span.value), context.nearest_cue(start)
    if any(is_whole(other) and other.kind not in (Kind.CVV, Kind.OTP) for other in overlapped):
        return False
    if length > 6:
        return is_whole(span) and (
            bool(overlapped) or (cue.firm and cue.kind == span.kind) or span.kind == Kind.CARD
        )
    # A short code is all of an answer, or comes straight after its cue.
    is_answer = not (context.words_besides(span) or context.asks("pii.TIME_QUESTIONS"))
    # "The fee for a new PIN is $12.50."
    is_price = context.folded[start] == "$" and "." in context.folded[start : span.end]
    is_cued = bool(context.before(start)) and not (cue.distance or is_price)
    # A mere hint, such as "the code", isn't enough for a time and nothing more.
    is_more = not _FORMATTED.fullmatch(context.folded, start, span.end)
    is_named = (
        cue.firm
        or length > 4
        or any((each.firm or is_more) and each.kind == span.kind for each in context.asked)
    )
    return (is_whole(span) or span.kind == Kind.NATIONAL_ID) and (is_answer or is_cued) and is_named
