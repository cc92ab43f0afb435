"""Joining runs of digits that a garbled word or an aside has split."""

import re
from collections.abc import Iterator

from earguard.core.languages import gather
from earguard.core.pii import shapes
from earguard.core.pii.cues import OTHER, Context, content_words, is_cue
from earguard.core.pii.edges import misheard_digits
from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import BLANK, Span
from earguard.core.pii.words import COMMON_WORDS, either, listed
from earguard.core.text.number_words import SOUNDALIKE, WRITTEN
from earguard.core.text.numbers import NumberRun, run_of

_LONGEST_VALUE = 19
_LONGEST_ASIDE = 40
_FILLER = either(gather("numbers", "FILLERS"))
_GARBLED = re.compile(
    rf"[ ,.-]*(?:{_FILLER}[ ,.]+)?([a-z']{{1,24}}(?: [a-z]{{1,5}})?|[^\x00-\x7f]|\r?\n)[ ,.-]*"
)
_LOCAL_PHONE = 7
_NOISE = re.compile(r" ?[a-z]{1,12}(?: [a-z]{1,12}){0,2} ?")
_SEPARATORS = frozenset(listed("SEPARATORS"))
_LOST_ZEROS = frozenset(listed("LOST_ZEROS"))


def bridged(run: NumberRun, following: list[NumberRun], context: Context) -> Iterator[tuple[NumberRun, bool]]:
    """The run joined to one more of the next each time, and whether that is plausible even if not whole."""
    plausible = True
    for other in following:
        too_long = other.start - run.end > _LONGEST_ASIDE or len(run.digits + other.digits) > _LONGEST_VALUE
        stands_alone = len(other.digits) >= 10 and len(run.digits) < 4 and other.start - run.end > 1
        is_amount = len(run.digits) < 10 and context.unit_follows(run.end)
        if too_long or stands_alone or is_amount or context.unit_follows(other.end):
            return
        between = context.text[run.end : other.start]
        if BLANK in between:
            return
        if joined := _over_garbled_word(run, other, context.text):
            run = joined
        elif _is_aside(run, other, between, context):
            run, plausible = run_of([*run.parts, *other.parts]), False
        else:
            return
        if is_cue(between):
            return
        yield run, plausible


def with_stray_digits(span: Span, runs: list[NumberRun], context: Context) -> Span:
    """A broken value together with those of `runs` that only a few garbled words keep from it."""
    if len(span.value) <= _LOCAL_PHONE:
        return span
    start, end = span.start, span.end
    for run in reversed(runs):
        if run.end <= start and _is_noise(run.end, start, context):
            start = run.start
    for run in runs:
        if run.start >= end and _is_noise(end, run.start, context) and not context.unit_follows(run.end):
            end = run.end
    return Span(span.kind, start, end, span.value)


def _is_noise(start: int, end: int, context: Context) -> bool:
    if not _NOISE.fullmatch(context.text, start, end) or context.unit_follows(start):
        return False
    between = context.text[start:end]
    everyday = [word for word in between.split() if word in COMMON_WORDS and len(word) > 2]
    return not everyday and between.strip() not in _SEPARATORS and not is_cue(between)


def _over_garbled_word(run: NumberRun, other: NumberRun, text: str) -> NumberRun | None:
    if not (garbled := _GARBLED.fullmatch(text, run.end, other.start)):
        return None
    word, parts = garbled[1], [*run.parts, *other.parts]
    if " " in word and (word.split()[1] in _SEPARATORS or any(part[3] == WRITTEN for part in parts)):
        return None
    # Two long written numbers are two numbers, unless they are the halves of a card.
    is_letter = len(word) == 1 and "a" < word < "x"
    if not is_letter and any(len(part[2]) > 4 for part in parts) and len(run.digits + other.digits) < 14:
        return None
    digits = "0" if word in _LOST_ZEROS else "".join(map(misheard_digits, word.split()))
    heard = [(*garbled.span(1), digit, SOUNDALIKE) for digit in digits]
    joined = run_of([*run.parts, *heard, *other.parts])
    return None if (word in _SEPARATORS or " " in word) and not _is_one_number(run, other, joined) else joined


def _is_one_number(run: NumberRun, other: NumberRun, joined: NumberRun) -> bool:
    """Whether the "and" or "or" between two runs is inside a number rather than between two."""
    if len(run.digits) == len(other.digits) or run.size < 2 or _is_range(run):
        return False
    starts_dictated = all(len(part[2]) == 1 for part in run.parts[-3:])
    return starts_dictated or shapes.is_dictated(joined) or shapes.is_whole(Kind.CARD, joined.digits)


def _is_range(run: NumberRun) -> bool:
    """As in "nine to twelve"."""
    return [part[3] == SOUNDALIKE for part in run.parts] == [False, True, False]


def _is_aside(run: NumberRun, other: NumberRun, between: str, context: Context) -> bool:
    """As in "five five five, where's my glasses, oh one two three"."""
    if len(run.digits) < 3 or between.strip(" ,") in _SEPARATORS:
        return False
    words = content_words(between)
    if not words or words > 4 or other.size < 2 or not shapes.is_dictated(other):
        return not words
    # Mandarin says room and bus numbers digit by digit too, so there it takes a cue.
    return between.isascii() or any(
        cue.firm and cue.kind != OTHER for cue in [*context.before(run.start), *context.asked][:1]
    )
