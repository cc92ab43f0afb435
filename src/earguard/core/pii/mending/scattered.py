"""Numbers of which the recogniser garbled the introduction, or so many digits that the rest fell apart."""

import re
from bisect import bisect
from itertools import pairwise

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds import Kind, is_whole, phone, record_of
from earguard.core.pii.mending.sounds import Sounds
from earguard.core.pii.numbers.by_cues import kind_of
from earguard.core.pii.numbers.traits import is_among_letters, is_dictated, is_series
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import SCALE, SOUNDALIKE, number_words

_MOST_RUNS = 8
_GAP = re.compile(r"(?:[ ,.-]{0,2}[a-z]{1,24}+){1,6}[ ,.-]{0,2}")
_NOISE = re.compile(r" ?[a-z]{1,12}(?: [a-z]{1,12}){0,2} ?")
_WORD = re.compile(r"[a-z]+")
_LAST_WORD = re.compile(r" ?([a-z]{1,12})[.?]?\Z")
_PRICE_OR_YEAR = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9,]+\.[0-9]{2}|[0-9]+00|(?:19|20)[0-9]{2}")
# What is left of an IBAN's country.
_COUNTRY = "(?<![a-z])(?!{pii.COPULAS})[a-z][ .,-]{0,2}[a-z]?[ .,-]{0,2}"


def with_stray_digits(span: Span, context: Context, *, is_only: bool = False) -> Span:
    """A broken value with the digits that only garbled words keep from it. The only value may seem whole."""
    if len(context.runs) < 2 or len(span.value) < phone.LOCAL_DIGITS:
        return span
    is_broken = len(span.value) > phone.LOCAL_DIGITS and not is_whole(span)
    if not (is_broken or is_only):
        return span
    first = bisect(context.runs, span.start, key=lambda run: run.end)
    near = [run for run in context.runs[max(0, first - 4) : first + _MOST_RUNS] if run.start >= context.floor]
    chains = _chains(near, context, loosely=is_broken)
    runs = [run for row in chains if row[0].start < span.end and span.start < row[-1].end for run in row]
    outside = sum(len(run.digits) for run in runs if run.end <= span.start or run.start >= span.end)
    # A value that may be whole stays so beside a stray "or two".
    if outside <= (0 if is_broken else 4):
        return span
    start, end = min(span.start, runs[0].start), max(span.end, runs[-1].end)
    return Span(span.kind, start, end, span.value, is_unsure=True)


def scattered_value(context: Context) -> list[Span]:
    """For an utterance in which no run is a value by itself."""
    if len(context.runs) > _MOST_RUNS or context.has_han:
        return []
    return [span for chain in _chains(context.runs, context) if (span := _as_one_value(chain, context))][:1]


def _chains(runs: list[NumberRun], context: Context, *, loosely: bool = False) -> list[list[NumberRun]]:
    """The runs, in groups that only misheard digits keep apart or, `loosely`, a few uncommon words."""
    cuts = [at for at in range(1, len(runs)) if not _is_garbled(runs[at - 1], runs[at], context, loosely)]
    return [runs[start:end] for start, end in pairwise([0, *cuts, len(runs)]) if start < end]


def _is_garbled(before: NumberRun, after: NumberRun, context: Context, loosely: bool) -> bool:
    gap = _GAP.fullmatch(context.text, before.end, after.start)
    if not gap or context.unit_follows(before.end) or context.unit_follows(after.end):
        return False
    words, everyday = _WORD.findall(gap[0]), context.words("pii.COMMON_WORDS", "pii.UNITS")
    telling = {word for word in everyday.intersection(words) if len(word) > 2}
    is_separator = set(words) <= context.words("pii.SEPARATORS") - context.words("pii.LOST_ZEROS")
    if is_separator or telling - context.vocabulary[number_words].meanings.keys():
        return False
    is_noise = loosely and not telling and _NOISE.fullmatch(gap[0]) is not None
    # Everyday words alone stand between numbers all the time, unless both are said digit by digit.
    may_be_digits = not everyday.issuperset(words) or (is_dictated(before) and is_dictated(after))
    is_like_digits = 2 * sum(map(context.vocabulary[Sounds].is_like_digits, words)) > len(words)
    is_misheard = may_be_digits and is_like_digits and not context.has_han
    return (is_noise or is_misheard) and not context.reader.has_cue(gap[0])


def _as_one_value(chain: list[NumberRun], context: Context) -> Span | None:
    """Each garbled word counts as a digit, but the value holds only those that were heard."""
    text, start, end = context.text, chain[0].start, chain[-1].end
    heard, last = "".join([run.digits for run in chain]), _LAST_WORD.match(text, end)
    if len(heard) < 2 or not (len(chain) > 1 or len(text) - end <= 1 or last):
        return None
    parts = [part for run in chain for part in run.parts]
    if any(part.role == SCALE for part in parts) or context.unit_follows(end):
        return None
    previous = context.match_up_to("(?<![^ ])([a-z]+) +", start)
    start = previous.start() if previous and _is_edge_digit(previous[1], context) else start
    end = last.end(1) if last and _is_edge_digit(last[1], context) else end
    gaps = zip([start, *(run.end for run in chain)], [*(run.start for run in chain), end], strict=True)
    lost = [Part(*word.span(), "0", SOUNDALIKE) for gap in gaps for word in _WORD.finditer(text, *gap)]
    whole = run_of(sorted(parts + lost))
    # Without an introduction, it takes more than a local phone number's digits.
    in_pairs = len(heard) < 10 and all(len(part.digits) == 2 for part in parts)
    is_long = len(heard) >= phone.LOCAL_DIGITS and len(whole.digits) > 8 and not in_pairs
    is_likely = 0 < len(lost) <= len(heard) and (is_long or context.nearest_cue(start).kind != OTHER)
    kind = (is_likely and kind_of(whole, whole.digits, context)) or _kind_by_sound(whole, context)
    if kind == Kind.OTP and is_among_letters(chain[0], context):
        return None
    is_value = not (len(heard) > 4 and is_series(whole))
    return Span(kind, start, end, heard, is_unsure=bool(lost)) if kind and is_value else None


def _is_edge_digit(word: str, context: Context) -> bool:
    meaning = context.vocabulary[number_words].meanings.get(word)
    is_like = meaning[0] == SOUNDALIKE if meaning else context.vocabulary[Sounds].is_like_digits(word)
    return is_like and word not in context.words("pii.COMMON_WORDS") and not context.reader.has_cue(word)


def _kind_by_sound(run: NumberRun, context: Context) -> str | None:
    """The kind of a number that closes the utterance, if what precedes it sounds like an introduction."""
    text, length = context.text, len(run.digits)
    if len(text) - run.end > 1 or _PRICE_OR_YEAR.fullmatch(text, run.start, run.end):
        return None
    country = context.match_up_to(_COUNTRY, run.start, 6) if length >= 12 else None
    kinds = context.vocabulary[Sounds].kinds_introduced(text[: country.start() if country else run.start])
    kind = next((kind for kind in kinds if length in record_of(kind).lengths), None)
    # "The coat is 1299" is a price.
    is_price = kind == Kind.OTP and length < 6 and not is_dictated(run)
    return kind if kind and not (is_price or context.is_other(run.start)) else None
