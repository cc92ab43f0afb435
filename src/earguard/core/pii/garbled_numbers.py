"""Numbers of which the recogniser garbled the introduction, or so many digits that the rest fell apart."""

import re
from collections.abc import Iterator

from earguard.core.pii import shapes
from earguard.core.pii.cues import OTHER, Context, is_cue
from earguard.core.pii.evidence import kind_of
from earguard.core.pii.kinds import Kind
from earguard.core.pii.series import is_series
from earguard.core.pii.sounds import kinds_sounded, may_end_cue, sounds_like_digits
from earguard.core.pii.spans import Span
from earguard.core.pii.words import COMMON_WORDS, listed, with_plurals
from earguard.core.text.number_words import MEANINGS, SCALE, SOUNDALIKE
from earguard.core.text.numbers import NumberRun, read_folded, run_of

_GAP = re.compile(r"(?:[ ,.-]{0,2}[a-z]{1,24}+){1,6}[ ,.-]{0,2}")
_WORD = re.compile(r"[a-z]+")
_WORD_AFTER = re.compile(r" ?([a-z]{1,12})[.?]?\Z")
_PRICE_OR_YEAR = re.compile(r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9,]+\.[0-9]{2}|[0-9]+00|(?:19|20)[0-9]{2}")
_SEPARATORS = frozenset(listed("SEPARATORS")) - frozenset(listed("LOST_ZEROS"))
_EVERYDAY = COMMON_WORDS.union(with_plurals(listed("UNITS")))
_MOST_RUNS, _LONG, _REACH = 8, 7, 160
_LENGTHS = {
    Kind.CVV: range(3, 5),
    Kind.SECRET: range(4, 7),
    Kind.OTP: range(4, 9),
    Kind.PHONE: range(6, 16),
    Kind.NATIONAL_ID: range(6, 20),
    Kind.IBAN: range(12, 41),
}
# What is left of an IBAN's country.
_COUNTRY = re.compile(r"(?<![a-z])(?!is)[a-z][ .,-]{0,2}[a-z]?[ .,-]{0,2}\Z")


def with_garbled_numbers(spans: list[Span], runs: list[NumberRun], context: Context) -> list[Span]:
    """`spans`, or better ones, for an utterance that gives at most one value."""
    if len(spans) > 1 or len(runs) > _MOST_RUNS or not context.text.isascii():
        return spans
    if spans:
        return [_with_scattered_digits(spans[0], runs, context)] if len(runs) > 1 else spans
    for chain in _chains(runs, context):
        if span := _as_one_value(chain, context):
            return [span]
    return []


def end_of_digits(text: str, end: int) -> int:
    """Where a broken value that was read as far as `end` really stops."""
    context = Context(text[end : end + _REACH])
    return (
        end
        + next(_chains([NumberRun(0, 0, "", (), 0, False, []), *read_folded(context.text)], context))[-1].end
    )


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
    if not (gap := _GAP.fullmatch(context.text, before.end, after.start)):
        return False
    words = _WORD.findall(gap[0])
    if _SEPARATORS.issuperset(words) or context.unit_follows(before.end) or context.unit_follows(after.end):
        return False
    if any(len(word) > 2 and word in _EVERYDAY and word not in MEANINGS for word in words):
        return False
    # Everyday words alone stand between numbers all the time, unless both are said digit by digit.
    if COMMON_WORDS.issuperset(words) and not all(map(shapes.is_dictated, (before, after))):
        return False
    return 2 * sum(map(sounds_like_digits, words)) > len(words) and not is_cue(gap[0])


def _with_scattered_digits(span: Span, runs: list[NumberRun], context: Context) -> Span:
    if len(span.value) < _LONG:
        return span
    for chain in _chains(runs, context):
        if chain[0].start < span.end and span.start < chain[-1].end:
            start, end = min(span.start, chain[0].start), max(span.end, chain[-1].end)
            outside = sum(len(run.digits) for run in chain if run.end <= span.start or run.start >= span.end)
            # A value that may be whole stays so beside a stray "or two".
            if outside > 4 or not (len(span.value) == _LONG or shapes.is_whole(span.kind, span.value)):
                return Span(span.kind, start, end, span.value)
    return span


def _as_one_value(chain: list[NumberRun], context: Context) -> Span | None:
    """Each garbled word counts as a digit, but the value holds only those that were heard."""
    text, start, end = context.text, chain[0].start, chain[-1].end
    last = _WORD_AFTER.match(text, end)
    if not (len(chain) > 1 or len(text) - end <= 1 or last):
        return None
    heard = "".join([run.digits for run in chain])
    parts = [part for run in chain for part in run.parts]
    if len(heard) < 2 or SCALE in [part[3] for part in parts] or (last and context.unit_follows(end)):
        return None
    previous = text[:start].rstrip(" ").rpartition(" ")[2]
    if previous.isalpha() and text[start - 1] == " " and _is_edge_digit(previous):
        start = text.rindex(previous, 0, start)
    if last and _is_edge_digit(last[1]):
        end = last.end(1)
    whole, kind = chain[0], None
    if (start, end) != (whole.start, whole.end):
        gaps = zip([start, *(run.end for run in chain)], [*(run.start for run in chain), end], strict=True)
        lost = [(*word.span(), "0", SOUNDALIKE) for gap in gaps for word in _WORD.finditer(text, *gap)]
        whole = run_of(sorted(parts + lost))
        in_pairs = len(heard) < 10 and all(len(part[2]) == 2 for part in parts)
        # Without an introduction, it takes more than a local phone number's digits.
        if len(heard) >= len(lost) and (
            (len(heard) >= _LONG and len(whole.digits) > 8 and not in_pairs) or _is_introduced(start, context)
        ):
            kind = kind_of(whole, whole.digits, context)
    if not kind and len(text) - end <= 1:
        kind = _by_sound(whole, context)
    return Span(kind, start, end, heard) if kind and not (len(heard) > 4 and is_series(whole)) else None


def _is_introduced(start: int, context: Context) -> bool:
    return any(cue.kind != OTHER for cue in [*context.before(start), *context.asked][:1])


def _is_edge_digit(word: str) -> bool:
    if word in MEANINGS:
        return MEANINGS[word][0] == SOUNDALIKE and word not in COMMON_WORDS
    return word not in COMMON_WORDS and sounds_like_digits(word) and not is_cue(word)


def _by_sound(run: NumberRun, context: Context) -> Kind | None:
    """The kind of a number that closes the utterance, if what precedes it sounds like an introduction."""
    length, text = len(run.digits), context.text
    country = _COUNTRY.search(text, max(0, run.start - 6), run.start) if length >= 12 else None
    before = text[: country.start() if country else run.start]
    if length < 3 or not may_end_cue(before):
        return None
    if run.is_written and _PRICE_OR_YEAR.fullmatch(text, run.start, run.end):
        return None
    kind = next((kind for kind in kinds_sounded(before) if length in _LENGTHS[kind]), None)
    if kind is None:
        return None
    # "The coat is 1299" is a price.
    if kind == Kind.OTP and length < 6 and not shapes.is_dictated(run):
        return None
    is_other = any(cue.kind == OTHER and not cue.distance for cue in context.before(run.start))
    return None if is_other else kind
