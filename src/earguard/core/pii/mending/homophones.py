"""Words beside a number that may be more of its digits: "for", "to", "fournine"."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import Kind, card, is_whole, national_id, phone
from earguard.core.pii.mending.sounds import Sounds
from earguard.core.pii.numbers.values import value_of
from earguard.core.pii.spans import Span
from earguard.core.text.characters import HAN, has_han
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import SOUNDALIKE

_REACH = 64
# How many words before a run and after it are tried as its digits.
_TRIED = (0, 1), (0, 2), (1, 0), (1, 1), (2, 0)
_NEXT_WORD = re.compile(rf" ?((?<= )[a-z]{{1,23}}(?![a-z'])|(?<! )[{HAN}])")


def homophones_around(start: int, end: int, context: Context) -> tuple[list[Part], list[Part]]:
    """Those before a stretch of the text, and those after it."""
    before = _in_a_row(context.text[max(context.floor, start - _REACH) : start][::-1], start, -1, context)
    return before[::-1], _in_a_row(context.text[end : end + _REACH], end, 1, context)


def _in_a_row(text: str, origin: int, step: int, context: Context) -> list[Part]:
    """`text` leads away from `origin`, so it is reversed if `step` is negative."""
    parts, position, digits_of = [], 0, context.vocabulary[Sounds].misheard_digits
    while (word := _NEXT_WORD.match(text, position)) and (digits := digits_of(word[1][::step])):
        position, (start, end) = word.end(), sorted(origin + step * edge for edge in word.span(1))
        parts.append(Part(start, end, digits, SOUNDALIKE))
    return parts


def completed(run: NumberRun, context: Context) -> Span | None:
    """The run with the "for" or "to" beside it, if those are the digits that make it whole."""
    before, after = homophones_around(run.start, run.end, context)
    if not (before or after):
        return None
    counts = [(left, right) for left, right in _TRIED if left <= len(before) and right <= len(after)]
    # "To" and "for" stand beside numbers all the time. Their Chinese counterparts seldom do.
    counts.sort(key=sum, reverse=has_han(context.text[run.start]))
    runs = (run_of([*before[len(before) - left :], *run.parts, *after[:right]]) for left, right in counts)
    spans = [span for each in runs if (span := value_of(each, context)) and _is_better(span, run, context)]
    return next(filter(is_whole, spans), spans[0]) if spans else None


def _is_better(span: Span, run: NumberRun, context: Context) -> bool:
    """Whether a span with homophones is more like a value than the run alone."""
    kind, length = span.kind, len(span.value)
    if is_whole(span):
        # Three digits and an everyday word are too little to make a code of.
        return kind == Kind.CARD or length == 6 or not (run.is_written or (kind, length) == (Kind.OTP, 4))
    if kind == Kind.NATIONAL_ID:
        return national_id.RESIDENT_NUMBER.fullmatch(span.value) is not None
    if kind == Kind.CARD:
        return Kind.CARD.may_begin(span.value) and not Kind.CARD.may_begin(run.digits)
    kinds = [cue.kind for cue in (*context.before(run.start), *context.asked)]
    is_expected = Kind.PHONE in kinds or (not kinds and "0" in run.digits)
    return is_expected and not run.is_written and (kind, length) == (Kind.PHONE, phone.LOCAL_DIGITS)


def with_garbled_edges(span: Span, context: Context) -> Span:
    """A spoken value together with the garbled digits beside it."""
    before, after = homophones_around(span.start, span.end, context)
    if not (before or after or span.kind == Kind.PHONE):
        return span
    # Nothing but a digit would end an utterance like "... oh one for".
    is_last = after and not has_han(context.text[span.end]) and not context.text[after[-1].end :].strip(" .")
    completes = is_last and len(span.value) != phone.LOCAL_DIGITS and not is_whole(span)
    before, after = before if _is_garbled(before) else [], after if completes or _is_garbled(after) else []
    whole = run_of([*before, Part(span.start, span.end, span.value, SOUNDALIKE), *after])
    if span.kind == Kind.PHONE and len(whole.digits) >= card.SHORTEST and Kind.CARD.may_begin(whole.digits):
        return Span(Kind.CARD, whole.start, whole.end, whole.digits)
    is_unsure = span.is_unsure or (bool(before or after) and not is_whole(span))
    return Span(span.kind, whole.start, whole.end, span.value, is_unsure)


def _is_garbled(parts: list[Part]) -> bool:
    """Digits run together, or more such words than "to note" and the like."""
    return len(parts) > 2 or any(len(part.digits) > 1 for part in parts)
