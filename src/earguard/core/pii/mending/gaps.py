"""Joining runs of digits that a garbled word, an aside or the words of a date have split."""

from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds import Kind, card, national_id
from earguard.core.pii.mending.sounds import Sounds
from earguard.core.pii.numbers.traits import is_dictated
from earguard.core.pii.spans import BLANK
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import NUMBER, SOUNDALIKE, WRITTEN

# A longer run, and whether it is plausible even if it is no whole value.
_Joined = tuple[NumberRun, bool]
_LONGEST_ASIDE = 40
_GARBLED_WORD = r"[ ,.-]*(?:{numbers.FILLERS}[ ,.]+)?([a-z']{1,24}(?: [a-z]{1,5})?|[^\x00-\x7f]|\r?\n)[ ,.-]*"
_DATE_MARK = " ?{pii.DATE_MARKS}[ ,、]{0,2}"


def joined_over_gaps(run: NumberRun, later: list[NumberRun], context: Context) -> Iterator[_Joined]:
    """The run joined to one more of the next each time."""
    is_plausible = True
    # "That's my debit one. Use 1357."
    if context.lies_between("pii.STAND_INS", run.start, run.end) and context.match_at("[.?!]", run.end):
        return
    for other in later:
        between, length = context.text[run.end : other.start], len(run.digits)
        stands_alone = len(other.digits) >= 10 and length < 4 and len(between) > 1
        is_too_long = len(between) > _LONGEST_ASIDE or length + len(other.digits) > card.LONGEST
        if is_too_long or stands_alone or BLANK in between or context.unit_follows(other.end):
            return
        if length < 10 and context.unit_follows(run.end):
            return
        joined = _over_garbled_word(run, other, context)
        if not (joined or _is_aside(run, other, between, context)) or context.reader.has_cue(between):
            return
        run, is_plausible = joined or run_of([*run.parts, *other.parts]), is_plausible and bool(joined)
        yield run, is_plausible


def _over_garbled_word(run: NumberRun, other: NumberRun, context: Context) -> NumberRun | None:
    if not (garbled := context.lies_between(_GARBLED_WORD, run.end, other.start)):
        return None
    words, parts, separators = garbled[1].split(" "), run.parts + other.parts, context.words("pii.SEPARATORS")
    if words[1:] and (words[1] in separators or any(part.role == WRITTEN for part in parts)):
        return None
    # Two long written numbers are two numbers, unless they are the halves of a card.
    is_letter = len(garbled[1]) == 1 and "a" < garbled[1] < "x"
    if not is_letter and any(len(part.digits) > 4 for part in parts) and len(run.digits + other.digits) < 14:
        return None
    is_zero = garbled[1] in context.words("pii.LOST_ZEROS")
    digits = "0" if is_zero else "".join(map(context.vocabulary[Sounds].misheard_digits, words))
    heard = [Part(*garbled.span(1), digit, SOUNDALIKE) for digit in digits]
    joined = run_of([*run.parts, *heard, *other.parts])
    if not (words[1:] or words[0] in separators):
        return joined
    # An "and" or "or" is more often between two numbers than inside one, and "nine to twelve" is a range.
    is_range = [part.role == SOUNDALIKE for part in run.parts] == [False, True, False]
    is_one = max(map(len, run.groups[-3:])) == 1 or is_dictated(joined) or Kind.CARD.is_whole(joined.digits)
    are_two = is_range or run.size < 2 or len(run.digits) == len(other.digits)
    return joined if is_one and not are_two else None


def _is_aside(run: NumberRun, other: NumberRun, between: str, context: Context) -> bool:
    """As in "five five five, where's my glasses, oh one two three"."""
    if len(run.digits) < 3 or between.strip(" ,") in context.words("pii.SEPARATORS"):
        return False
    words = context.reader.content_words(between)
    if not words or words > 4 or other.size < 2 or not is_dictated(other):
        return not words
    # Mandarin says room and bus numbers digit by digit too, so there it takes a cue.
    cue = context.nearest_cue(run.start)
    return not has_han(between) or (cue.firm and cue.kind != OTHER)


def _with_century(run: NumberRun) -> NumberRun:
    """八八年 is 1988, and 零二年 is 2002."""
    century = "20" if run.digits[6] < "3" else "19"
    return run_of([Part(run.start, run.end, run.digits[:6] + century + run.digits[6:], NUMBER)])


def with_birth_dates_joined(context: Context) -> list[NumberRun]:
    """The runs. One that opens a resident number takes in its date: 310104 1988年6月15日 2437."""
    runs = list(context.runs)
    for index, whole in enumerate(runs):
        # It opens with a region, or a region and a year.
        if len(whole.digits) == 8 and context.match_at(_DATE_MARK, whole.end):
            whole = _with_century(whole)
        for used, run in enumerate(runs[index + 1 : index + 5] if len(whole.digits) in (6, 10) else (), 2):
            if not context.lies_between(_DATE_MARK, whole.end, run.start):
                break
            # June is 06.
            padding = [Part(run.start, run.start, "0", NUMBER)] if len(run.digits) in (1, 5) else []
            whole = run_of([*whole.parts, *padding, *run.parts])
            if len(whole.digits) > 14 and national_id.RESIDENT_OPENING.match(whole.digits):
                runs[index : index + used] = [whole]
                break
    return runs
