"""One run as one value: which reading of it is meant, and the signs and letters that belong to it."""

from itertools import pairwise

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import Kind, is_whole, record_of
from earguard.core.pii.kinds.phone import LOCAL_DIGITS
from earguard.core.pii.numbers.by_cues import kind_of
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.corrections import readings_of
from earguard.core.text.numerals.runs import NumberRun
from earguard.core.text.numerals.words import NUMBER

SHORTEST_VALUE = 3
PLUS = r"\(?(?<![0-9]){pii.PLUS_SIGNS} ?\(?"
CHECK_LETTER = "[ ,-]?{pii.CHECK_LETTERS}"
# Where only the check letter is missing, it may come after a pause.
_LAST_LETTER = "(?:[ ,-]|{numbers.FILLERS pii.SPELLING_ASIDES}){0,5}{pii.CHECK_LETTERS}"
_EXTENSION = " ?{pii.EXTENSIONS} ?([0-9]{1,6})(?![0-9])"


def value_of(run: NumberRun, context: Context) -> Span | None:
    """Of several readings, as after a self-correction, the one that is whole wins."""
    text, start, end, length = context.text, run.start, run.end, len(run.digits)
    if length < SHORTEST_VALUE and not (context.custom or run.is_corrected):
        return None
    prefix = suffix = ""
    if length > LOCAL_DIGITS and (plus := context.follows(PLUS, start, 8)):
        prefix, start = "+", plus.start()
    check_letter = context.vocabulary[_LAST_LETTER if length == 17 else CHECK_LETTER]
    if length >= 15 and (letter := check_letter.match(text, end)):
        suffix, end = "X", letter.end()
    # Nobody dials the zero of "+44 (0)20".
    parts = [part for part in run.parts if not (prefix and text[part.start - 1 : part.end + 1] == "(0)")]
    best, readings = None, readings_of(parts)
    for reading in readings:
        if kind := kind_of(run, value := prefix + reading + suffix, context):
            span = _with_affixes(Span(kind, start, end, value), context)
            is_local = kind == Kind.PHONE and len(reading) == LOCAL_DIGITS and reading[0] not in "01"
            if (is_local and value == readings[0]) or is_whole(kind, span.value):
                return span
            best = best or span
    return best


def with_amount_filled(span: Span, run: NumberRun) -> Span:
    """After "five hundred", a "three" is one more digit, or else makes 503 if that makes the value whole."""
    for index, (amount, rest) in enumerate(pairwise(run.parts)):
        room = len(rest.digits)
        if rest.role == NUMBER and rest.digits != "0" and amount.digits[1:].endswith("0" * max(2, room)):
            value = "".join([*run.groups[:index], amount.digits[:-room], *run.groups[index + 1 :]])
            if span.value == run.digits and is_whole(span.kind, value):
                return Span(span.kind, span.start, span.end, value)
    return span


def _with_affixes(span: Span, context: Context) -> Span:
    """With a phone's bracket and extension, or the letters that open a value of another kind."""
    text, start, end, value = context.text, span.start, span.end, span.value
    if span.kind != Kind.PHONE:
        opening = record_of(span.kind, context.custom).opening_letters
        if opening and (letters := context.follows(opening, start, 6)):
            return Span(span.kind, letters.start(), end, letters[0].upper() + value)
        return Span(span.kind, start, end, value.removeprefix("+"))
    if ")" in text[start:end]:
        start -= start > context.floor and text[start - 1] == "("
    elif text[start] == "(":
        start += 1
    if extension := context.vocabulary[_EXTENSION].match(text, end):
        end, value = extension.end(), f"{value}x{extension[1]}"
    return Span(span.kind, start, end, value)
