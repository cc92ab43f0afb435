"""Joining runs of digits that a garbled word, an aside or the words of a date have split."""

from collections.abc import Iterator

from earguard.core.pii.context import Context, has_han
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds.card import CARD, LONGEST_CARD
from earguard.core.pii.kinds.national_id import RESIDENT_OPENING
from earguard.core.pii.mending.sounds import Sounds
from earguard.core.pii.numbers.traits import is_dictated
from earguard.core.pii.spans import BLANK
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import NUMBER, SOUNDALIKE, WRITTEN

MOST_GAPS = 3
_LONGEST_ASIDE = 40
_GARBLED_WORD = r"[ ,.-]*(?:{numbers.FILLERS}[ ,.]+)?([a-z']{1,24}(?: [a-z]{1,5})?|[^\x00-\x7f]|\r?\n)[ ,.-]*"


def joined_over_gaps(
    run: NumberRun, following: list[NumberRun], context: Context
) -> Iterator[tuple[NumberRun, bool]]:
    """The run joined to one more of the next each time, and whether that is plausible even if not whole."""
    is_plausible = True
    for other in following:
        gap, length = other.start - run.end, len(run.digits)
        stands_alone = len(other.digits) >= 10 and length < 4 and gap > 1
        if gap > _LONGEST_ASIDE or length + len(other.digits) > LONGEST_CARD or stands_alone:
            return
        between = context.text[run.end : other.start]
        if (
            (length < 10 and context.unit_follows(run.end))
            or context.unit_follows(other.end)
            or BLANK in between
        ):
            return
        if joined := _over_garbled_word(run, other, context):
            run = joined
        elif _is_aside(run, other, between, context):
            run, is_plausible = run_of([*run.parts, *other.parts]), False
        else:
            return
        if context.reader.has_cue(between):
            return
        yield run, is_plausible


def _over_garbled_word(run: NumberRun, other: NumberRun, context: Context) -> NumberRun | None:
    vocabulary = context.vocabulary
    if not (garbled := vocabulary[_GARBLED_WORD].fullmatch(context.text, run.end, other.start)):
        return None
    word, parts, separators = garbled[1], [*run.parts, *other.parts], vocabulary.words("pii.SEPARATORS")
    if " " in word and (word.split()[1] in separators or any(part.role == WRITTEN for part in parts)):
        return None
    # Two long written numbers are two numbers, unless they are the halves of a card.
    is_letter = len(word) == 1 and "a" < word < "x"
    if not is_letter and any(len(part.digits) > 4 for part in parts) and len(run.digits + other.digits) < 14:
        return None
    is_zero = word in vocabulary.words("pii.LOST_ZEROS")
    digits = "0" if is_zero else "".join(map(vocabulary[Sounds].misheard_digits, word.split()))
    joined = run_of(
        [*run.parts, *(Part(*garbled.span(1), digit, SOUNDALIKE) for digit in digits), *other.parts]
    )
    return None if (word in separators or " " in word) and not _is_one_number(run, other, joined) else joined


def _is_one_number(run: NumberRun, other: NumberRun, joined: NumberRun) -> bool:
    """Whether the "and" or "or" between two runs is inside one number. "Nine to twelve" is a range."""
    is_range = [part.role == SOUNDALIKE for part in run.parts] == [False, True, False]
    if len(run.digits) == len(other.digits) or run.size < 2 or is_range:
        return False
    return max(map(len, run.groups[-3:])) == 1 or is_dictated(joined) or CARD.is_whole(joined.digits)


def _is_aside(run: NumberRun, other: NumberRun, between: str, context: Context) -> bool:
    """As in "five five five, where's my glasses, oh one two three"."""
    if len(run.digits) < 3 or between.strip(" ,") in context.vocabulary.words("pii.SEPARATORS"):
        return False
    words = context.reader.content_words(between)
    if not words or words > 4 or other.size < 2 or not is_dictated(other):
        return not words
    # Mandarin says room and bus numbers digit by digit too, so there it takes a cue.
    cue = context.nearest_cue(run.start)
    return not has_han(between) or (cue.firm and cue.kind != OTHER)


def with_birth_dates_joined(context: Context) -> list[NumberRun]:
    """The runs, with a resident number whose middle is said as a date as one: 310104 1988年6月15日 2437."""
    joined, index = [], 0
    while index < len(context.runs):
        run, used = _with_birth_date(context.runs[index : index + 5], context)
        joined.append(run)
        index += used
    return joined


def _with_birth_date(runs: list[NumberRun], context: Context) -> tuple[NumberRun, int]:
    """The first number, and how many of `runs` it takes. It opens with a region, or a region and a year."""
    whole = runs[0]
    for used, run in enumerate(runs[1:] if len(whole.digits) in (6, 10) else (), 2):
        if not context.vocabulary[" ?{pii.DATE_MARKS}[ ,、]{0,2}"].fullmatch(
            context.text, whole.end, run.start
        ):
            break
        # June is 06.
        padding = [Part(run.start, run.start, "0", NUMBER)] if len(run.digits) in (1, 5) else []
        whole = run_of([*whole.parts, *padding, *run.parts])
        if len(whole.digits) > 14 and RESIDENT_OPENING.match(whole.digits):
            return whole, used
    return runs[0], 1
