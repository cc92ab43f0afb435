"""Words beside a number that may be more of its digits: "for", "to", "fournine"."""

import re

from earguard.core.pii.context import Context, has_han
from earguard.core.pii.kinds import Kind, is_whole
from earguard.core.pii.kinds.card import CARD, SHORTEST_CARD
from earguard.core.pii.kinds.national_id import RESIDENT_NUMBER
from earguard.core.pii.kinds.phone import LOCAL_DIGITS
from earguard.core.pii.mending.sounds import Sounds
from earguard.core.pii.numbers.value import value_of
from earguard.core.pii.spans import Span
from earguard.core.text.characters import HAN
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import SOUNDALIKE

_MOST_WORDS, _MOST_TRIED, _REACH = 10, 2, 24
# The one before is matched in reversed text.
_NEXT_WORD = re.compile(rf" ([a-z]{{1,23}})(?![a-z'])|([{HAN}])")


def homophones_around(start: int, end: int, context: Context) -> tuple[list[Part], list[Part]]:
    """Those before a stretch of the text, and those after it."""
    text, digits_in = context.text, context.vocabulary[Sounds].misheard_digits
    before: list[Part] = []
    after: list[Part] = []
    while word := _NEXT_WORD.match(text[max(context.floor, start - _REACH) : start][::-1]):
        if len(before) == _MOST_WORDS or not (digits := digits_in(heard := word[0].lstrip()[::-1])):
            break
        start -= word.end()
        before.insert(0, Part(start, start + len(heard), digits, SOUNDALIKE))
    while (word := _NEXT_WORD.match(text, end)) and len(after) < _MOST_WORDS:
        if not (digits := digits_in(heard := word[0].lstrip())):
            break
        end = word.end()
        after.append(Part(end - len(heard), end, digits, SOUNDALIKE))
    return before, after


def completed(run: NumberRun, context: Context) -> Span | None:
    """The run with the "for" or "to" beside it, if those are the digits that make it whole."""
    before, after = homophones_around(run.start, run.end, context)
    choices = [
        [*before[len(before) - taken :], *run.parts, *after[:added]]
        for taken in range(len(before) + 1)
        for added in range(len(after) + 1)
        if 0 < taken + added <= _MOST_TRIED
    ]
    best = None
    # "To" and "for" stand beside numbers all the time. Their Chinese counterparts seldom do.
    for parts in sorted(choices, key=len, reverse=has_han(context.text[run.start])):
        if not (span := value_of(run_of(parts), context)):
            continue
        if not is_whole(span.kind, span.value):
            best = best or (span if _is_better(span, run, context) else None)
        elif (
            span.kind == Kind.CARD
            or len(span.value) == 6
            or (not run.is_written and (span.kind, len(span.value)) != (Kind.OTP, 4))
        ):
            return span
    return best


def _is_better(span: Span, run: NumberRun, context: Context) -> bool:
    """Whether a value that still isn't whole is more like one than the run alone."""
    if span.kind == Kind.NATIONAL_ID:
        return RESIDENT_NUMBER.fullmatch(span.value) is not None
    if span.kind == Kind.CARD:
        return CARD.may_begin(span.value) and not CARD.may_begin(run.digits)
    kinds = [cue.kind for cue in (*context.before(run.start), *context.asked)]
    is_expected = Kind.PHONE in kinds or (not kinds and "0" in run.digits)
    return is_expected and not run.is_written and (span.kind, len(span.value)) == (Kind.PHONE, LOCAL_DIGITS)


def with_garbled_edges(span: Span, context: Context) -> Span:
    """A spoken value together with the garbled digits beside it."""
    before, after = homophones_around(span.start, span.end, context)
    before = before if _is_garbled(before) else []
    after = after if _is_garbled(after) or (after and _closes_utterance(span, after, context.text)) else []
    start, end = before[0].start if before else span.start, after[-1].end if after else span.end
    value = "".join([*(part.digits for part in before), span.value, *(part.digits for part in after)])
    if span.kind == Kind.PHONE and len(value) >= SHORTEST_CARD and CARD.may_begin(value):
        return Span(Kind.CARD, start, end, value)
    return Span(span.kind, start, end, span.value)


def _closes_utterance(span: Span, after: list[Part], text: str) -> bool:
    """Nothing but a digit would end an utterance like "... oh one for"."""
    ends_text = not has_han(text[after[0].start]) and not text[after[-1].end :].strip(" .")
    return ends_text and len(span.value) != LOCAL_DIGITS and not is_whole(span.kind, span.value)


def _is_garbled(parts: list[Part]) -> bool:
    """Digits run together, or more such words than "to note" and the like."""
    return len(parts) > 2 or any(len(part.digits) > 1 for part in parts)
