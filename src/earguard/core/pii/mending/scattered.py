"""Numbers of which the recogniser garbled the introduction, or so many digits that the rest fell apart."""

import re
from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds import Kind, is_whole, record_of
from earguard.core.pii.kinds.phone import LOCAL_DIGITS
from earguard.core.pii.mending.sounds import Sounds
from earguard.core.pii.numbers.by_cues import kind_of
from earguard.core.pii.numbers.traits import is_dictated, is_series
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, read_numbers, run_of
from earguard.core.text.numerals.words import SCALE, SOUNDALIKE, number_words

_MOST_RUNS, _REACH = 8, 160
_GAP = re.compile(r"(?:[ ,.-]{0,2}[a-z]{1,24}+){1,6}[ ,.-]{0,2}")
_NOISE = re.compile(r" ?[a-z]{1,12}(?: [a-z]{1,12}){0,2} ?")
_WORD = re.compile(r"[a-z]+")
_LAST_WORD = re.compile(r" ?([a-z]{1,12})[.?]?\Z")
_PRICE_OR_YEAR = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9,]+\.[0-9]{2}|[0-9]+00|(?:19|20)[0-9]{2}")
# What is left of an IBAN's country.
_COUNTRY = "(?<![a-z])(?!{pii.COPULAS})[a-z][ .,-]{0,2}[a-z]?[ .,-]{0,2}"


def with_stray_digits(span: Span, runs: list[NumberRun], context: Context) -> Span:
    """A broken value together with those of `runs` that only a few garbled words keep from it."""
    if len(span.value) <= LOCAL_DIGITS or is_whole(span.kind, span.value):
        return span
    start, end = span.start, span.end
    for run in reversed(runs):
        if context.floor <= run.start < start and _is_noise(run.end, start, context):
            start = run.start
    for run in runs:
        if run.start >= end and _is_noise(end, run.start, context) and not context.unit_follows(run.end):
            end = run.end
    return Span(span.kind, start, end, span.value)


def _is_noise(start: int, end: int, context: Context) -> bool:
    if not (noise := _NOISE.fullmatch(context.text, start, end)) or context.unit_follows(start):
        return False
    words = context.vocabulary.words
    is_everyday = any(len(word) > 2 and word in words("pii.COMMON_WORDS") for word in noise[0].split())
    return not (
        is_everyday or noise[0].strip() in words("pii.SEPARATORS") or context.reader.has_cue(noise[0])
    )


def with_scattered_digits(spans: list[Span], runs: list[NumberRun], context: Context) -> list[Span]:
    """`spans`, or better ones, for an utterance that gives at most one value."""
    if len(spans) > 1 or len(runs) > _MOST_RUNS or context.has_han:
        return spans
    for chain in _chains(runs, context):
        if span := _over_chain(spans[0], chain) if spans else _as_one_value(chain, context):
            return [span]
    return spans


def end_of_digits(context: Context, end: int) -> int:
    """Where a broken value that was read as far as `end` really stops."""
    rest = context.changed(text=context.folded[end : end + _REACH])
    runs = [NumberRun(0, 0, "", [], []), *read_numbers(rest.text, context.vocabulary)]
    return end + next(_chains(runs, rest))[-1].end


def _chains(runs: list[NumberRun], context: Context) -> Iterator[list[NumberRun]]:
    """The runs, in groups that only misheard digits keep apart."""
    chain = runs[:1]
    for run in runs[1:]:
        if not _is_misheard(chain[-1], run, context):
            yield chain
            chain = []
        chain.append(run)
    yield chain


def _is_misheard(before: NumberRun, after: NumberRun, context: Context) -> bool:
    gap = _GAP.fullmatch(context.text, before.end, after.start)
    if not gap or context.unit_follows(before.end) or context.unit_follows(after.end):
        return False
    words, vocabulary = _WORD.findall(gap[0]), context.vocabulary
    if vocabulary.words("pii.SEPARATORS").issuperset(words) and vocabulary.words("pii.LOST_ZEROS").isdisjoint(
        words
    ):
        return False
    everyday = vocabulary.words("pii.COMMON_WORDS", "pii.UNITS")
    if any(
        len(word) > 2 and word in everyday and word not in vocabulary[number_words].meanings for word in words
    ):
        return False
    # Everyday words alone stand between numbers all the time, unless both are said digit by digit.
    if everyday.issuperset(words) and not (is_dictated(before) and is_dictated(after)):
        return False
    is_like_digits = 2 * sum(map(vocabulary[Sounds].is_like_digits, words)) > len(words)
    return is_like_digits and not context.reader.has_cue(gap[0])


def _over_chain(span: Span, chain: list[NumberRun]) -> Span | None:
    if len(span.value) < LOCAL_DIGITS or chain[0].start >= span.end or span.start >= chain[-1].end:
        return None
    outside = sum(len(run.digits) for run in chain if run.end <= span.start or run.start >= span.end)
    # A value that may be whole stays so beside a stray "or two".
    if outside <= 4 and (len(span.value) == LOCAL_DIGITS or is_whole(span.kind, span.value)):
        return None
    return Span(span.kind, min(span.start, chain[0].start), max(span.end, chain[-1].end), span.value)


def _as_one_value(chain: list[NumberRun], context: Context) -> Span | None:
    """Each garbled word counts as a digit, but the value holds only those that were heard."""
    text, start, end = context.text, chain[0].start, chain[-1].end
    heard, parts = "".join(run.digits for run in chain), [part for run in chain for part in run.parts]
    last = _LAST_WORD.match(text, end)
    if len(heard) < 2 or not (len(chain) > 1 or len(text) - end <= 1 or last):
        return None
    if any(part.role == SCALE for part in parts) or (last and context.unit_follows(end)):
        return None
    if (previous := context.follows("(?<![^ ])([a-z]+) +", start)) and _is_edge_digit(previous[1], context):
        start = previous.start()
    if last and _is_edge_digit(last[1], context):
        end = last.end(1)
    gaps = zip([start, *(run.end for run in chain)], [*(run.start for run in chain), end], strict=True)
    lost = [Part(*word.span(), "0", SOUNDALIKE) for gap in gaps for word in _WORD.finditer(text, *gap)]
    whole, kind = run_of(sorted(parts + lost)), None
    if 0 < len(lost) <= len(heard):
        # Without an introduction, it takes more than a local phone number's digits.
        in_pairs = len(heard) < 10 and all(len(part.digits) == 2 for part in parts)
        is_long = len(heard) >= LOCAL_DIGITS and len(whole.digits) > 8 and not in_pairs
        if is_long or context.nearest_cue(start).kind != OTHER:
            kind = kind_of(whole, whole.digits, context)
    if not kind and len(text) - end <= 1:
        kind = _kind_by_sound(whole, context)
    return Span(kind, start, end, heard) if kind and not (len(heard) > 4 and is_series(whole)) else None


def _is_edge_digit(word: str, context: Context) -> bool:
    vocabulary = context.vocabulary
    if word in vocabulary.words("pii.COMMON_WORDS"):
        return False
    if meaning := vocabulary[number_words].meanings.get(word):
        return meaning[0] == SOUNDALIKE
    return vocabulary[Sounds].is_like_digits(word) and not context.reader.has_cue(word)


def _kind_by_sound(run: NumberRun, context: Context) -> str | None:
    """The kind of a number that closes the utterance, if what precedes it sounds like an introduction."""
    length = len(run.digits)
    if _PRICE_OR_YEAR.fullmatch(context.text, run.start, run.end):
        return None
    country = context.follows(_COUNTRY, run.start, 6) if length >= 12 else None
    kinds = context.vocabulary[Sounds].kinds_introduced(
        context.text[: country.start() if country else run.start]
    )
    kind = next((kind for kind in kinds if length in record_of(kind).lengths), None)
    # "The coat is 1299" is a price.
    if not kind or (kind == Kind.OTP and length < 6 and not is_dictated(run)):
        return None
    return None if any(cue.kind == OTHER and not cue.distance for cue in context.before(run.start)) else kind
