"""One run as one value: which reading of it is meant, and the signs and letters that belong to it."""

import re

from earguard.core.languages import gather
from earguard.core.pii import shapes
from earguard.core.pii.cues import Context
from earguard.core.pii.evidence import kind_of
from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import Span
from earguard.core.pii.words import either, listed
from earguard.core.text.number_parts import readings_of
from earguard.core.text.numbers import NumberRun

SHORTEST_VALUE = 3

_PLUS = re.compile(rf"\(?(?<![0-9]){either(listed('PLUS_SIGNS'))} ?\(?\Z")
_PLUS_ENDINGS = tuple(sign + gap for sign in listed("PLUS_SIGNS") for gap in ("", " ", "("))
_CHECK_LETTER = re.compile(rf"[ ,-]?{either(listed('CHECK_LETTERS'))}")
_ASIDE = either([*gather("numbers", "FILLERS"), *listed("SPELLING_ASIDES")])
_LAST_LETTER = re.compile(rf"(?:[ ,-]|{_ASIDE}){{0,5}}{either(listed('CHECK_LETTERS'))}")
_LETTER_PREFIX = re.compile(r"(?<![a-z])[a-z]{1,4}-?\Z")
_ONE_LETTER = re.compile(r"(?<![a-z])[a-z]\Z")
_EXTENSION = re.compile(r" ?(?:x|ext\.?) ?([0-9]{1,6})(?![0-9])")


def judged(run: NumberRun, context: Context, floor: int) -> Span | None:
    """The run as one value."""
    digits, text = run.digits, context.text
    length = len(digits)
    may_have_plus = length >= 8 and text.endswith(_PLUS_ENDINGS, floor, run.start)
    if may_have_plus or (length >= 15 and run.end < len(text)) or run.is_corrected:
        return _likeliest_reading(run, context, floor, may_have_plus)
    if (length >= SHORTEST_VALUE or context.custom) and (kind := kind_of(run, digits, context, floor)):
        return _finished(kind, run.start, run.end, digits, text, floor)
    return None


def _likeliest_reading(run: NumberRun, context: Context, floor: int, may_have_plus: bool) -> Span | None:
    """With its plus sign and check letter. After a self-correction, the reading that is whole wins."""
    text, start, end, length = context.text, run.start, run.end, len(run.digits)
    prefix = suffix = ""
    if may_have_plus and (plus := _PLUS.search(text, max(floor, start - 8), start)):
        prefix, start = "+", plus.start()
    if length >= 15 and (letter := (_LAST_LETTER if length == 17 else _CHECK_LETTER).match(text, end)):
        suffix, end = "X", letter.end()
    readings = [run.digits]
    if run.is_corrected:
        readings = readings_of(run.parts)
    elif prefix and "(0)" in text[start:end]:
        readings = ["".join(part[2] for part in run.parts if text[part[0] - 1 : part[1] + 1] != "(0)")]
    best = None
    for reading in readings:
        value = prefix + reading + suffix
        if kind := kind_of(run, value, context, floor):
            span = _finished(kind, start, end, value, text, floor)
            if len(readings) == 1 or _is_meant(span, readings[0]):
                return span
            best = best or span
    return best


def _is_meant(span: Span, likeliest: str) -> bool:
    is_local = span.kind == Kind.PHONE and len(span.value) == 7 and span.value[0] not in "01"
    return (is_local and span.value == likeliest) or shapes.is_whole(span.kind, span.value)


def _finished(kind: str, start: int, end: int, value: str, text: str, floor: int) -> Span:
    """With a phone's bracket and extension, or the letters that open an identity or an operator's kind."""
    if kind == Kind.PHONE:
        if ")" in text[start:end]:
            start -= start > floor and text[start - 1] == "("
        elif text[start] == "(":
            start += 1
        if end < len(text) and (extension := _EXTENSION.match(text, end)):
            end, value = extension.end(), f"{value}x{extension[1]}"
        return Span(kind, start, end, value)
    if kind == Kind.NATIONAL_ID and _ONE_LETTER.search(text, max(floor, start - 2), start):
        return Span(kind, start - 1, end, text[start - 1].upper() + value)
    if not isinstance(kind, Kind) and (letters := _LETTER_PREFIX.search(text, max(floor, start - 6), start)):
        return Span(kind, letters.start(), end, letters[0].upper() + value)
    return Span(kind, start, end, value.removeprefix("+"))
