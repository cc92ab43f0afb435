"""The kind of a number that nothing introduces, from its layout, its checksum and how it was said."""

import re

from stdnum import luhn

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import Kind, card, national_id, phone
from earguard.core.pii.numbers.traits import has_range, is_amount, is_dictated, is_identifier, is_series
from earguard.core.text.numerals.runs import NumberRun
from earguard.core.text.numerals.words import SOUNDALIKE, ZERO

_SOCIAL_SECURITY = re.compile(r"[0-9]{3}([- ])[0-9]{2}\1[0-9]{4}")
_PHONE_LAYOUT = re.compile(
    r"""(?:1[ .-]?)?\(?[0-9]{3}(?:\)[ .-]?|[ .-])[0-9]{3}[ .-][0-9]{4}  # 415-555-0123
      | [2-9][0-9]{2}[ -](?![0-9]{2}00)[0-9]{4}                        # 555-0123, but not the range 500-1500
      | 0[0-9]{2,3}\)?[ -]?[0-9]{7,8}                                  # 010-69122329
      | [48]00-?[0-9]{3,4}-?[0-9]{3,4}""",
    re.VERBOSE,
)
_DECIMALS = re.compile(r"(?:[0-9]{1,3}\.[0-9]+[ ,;-]*){2,}")
# How a recogniser writes dictated digits, wherever it puts the breaks: 9.1555-019.
_HYPHENATED = re.compile(
    r"(?=[0-9.]+-)[0-9]{1,5}(?:[.-][0-9]{1,5}){2,5}|[0-9]{3}(?:-|, )[0-9]{6,7}|[0-9]{3}-[0-9]{5}"
)
# "On five five five, oh one nine six" without its "oh".
_WITHOUT_OH = "{pii.PREPOSITIONS} ([2-9][0-9]{2})-(?![0-9]00)([0-9]{3})"
_LOOK_UP = "{pii.LOOK_UPS}(?:[ ,:]|{pii.GLUE}){0,6}"
_REPEATED = "{numbers.REPEATS.2 numbers.REPEATS.3} ?[0-9]"
_YEAR_OR_ROUND = re.compile(r"(?:19|20)[0-9]{2}|[1-9][0-9]*00")


def kind_by_shape(run: NumberRun, value: str, context: Context) -> Kind | None:
    length, written = len(value), context.text[run.start : run.end]
    if length < phone.LOCAL_DIGITS:
        # A range rises, and the two sides of a vote or a score are seldom so far apart.
        sides = length == 6 and context.match_up_to(_WITHOUT_OH, run.end)
        is_phone = sides and int(sides[1]) > 2 * int(sides[2]) and not context.unit_follows(run.end)
        return Kind.PHONE if is_phone else None
    if is_identifier(run, context) and ")" not in written:
        return None
    if _SOCIAL_SECURITY.fullmatch(written):
        return Kind.NATIONAL_ID
    if _PHONE_LAYOUT.fullmatch(written):
        return None if length == phone.LOCAL_DIGITS and context.unit_follows(run.end) else Kind.PHONE
    if 17 <= length <= 19 and national_id.RESIDENT_OPENING.match(value) and not Kind.CARD.is_whole(value):
        return Kind.NATIONAL_ID
    if is_amount(run, context) or is_series(run) or _DECIMALS.fullmatch(written):
        return None
    # What a caller wants looked up is a waybill or an order, unless it adds up as a card.
    if length >= card.SHORTEST and not Kind.CARD.is_whole(value) and context.match_up_to(_LOOK_UP, run.start):
        return None
    return Kind.CARD if _is_card(run, value) else Kind.PHONE if _is_phone(run, value, context) else None


def has_personal_layout(run: NumberRun, context: Context) -> bool:
    written = context.text[run.start : run.end]
    return run.size > 2 and bool(_PHONE_LAYOUT.fullmatch(written) or _SOCIAL_SECURITY.fullmatch(written))


def _is_card(run: NumberRun, value: str) -> bool:
    if len(value) > card.LONGEST:
        return Kind.CARD.may_begin(value) and len(value) <= (40 if is_dictated(run) else 21)
    if len(value) < card.SHORTEST or has_range(run):
        return False
    # Thirteen or sixteen digits that start with a 1 are a clock's, and pass Luhn one time in ten.
    is_clock = value.startswith("1") and run.size == 1 and len(value) != 15
    return Kind.CARD.may_begin(value) or (not is_clock and luhn.is_valid(value))


def _is_phone(run: NumberRun, value: str, context: Context) -> bool:
    if len(value) > 15:
        return False
    is_range = has_range(run) and len(value) < card.SHORTEST
    if len(value) >= 9 and not context.has_han and context.is_all(run) and not is_range:
        # "It's 212550136." is a whole utterance. Figures with nothing around them may be any record's field.
        is_said = run.end - run.start < len(context.text.strip()) and not value.endswith("000")
        if run.size > 2 or (is_said and len(value) == 9):
            return True
    if is_dictated(run):
        # 六六六六六六六 is praise.
        if len(set(value)) == 1:
            return False
        # 七个一 alone is seven of something, and 四四十六五五二十五 is a times table.
        tens = context.vocabulary["numbers.SCALES.1"].findall(context.text, run.start, run.end)
        is_measure = context.match_up_to("{pii.DECIMAL_POINTS} ?", run.start) or context.unit_follows(run.end)
        return run.size > 1 and len(tens) <= 1 and (not is_measure or Kind.PHONE.is_whole(value))
    return not has_range(run) and _is_grouped_like_phone(run, value, context)


def _is_grouped_like_phone(run: NumberRun, value: str, context: Context) -> bool:
    sizes, roles = list(map(len, run.groups)), [part.role for part in run.parts]
    if Kind.PHONE.is_whole(value):
        # Five pairs are a lottery ticket, and a round number is an amount.
        return set(sizes) != {2} and not value.endswith("00000")
    if len(value) <= 12 and _HYPHENATED.fullmatch(context.text, run.start, run.end) and max(sizes) > 2:
        return not any(map(_YEAR_OR_ROUND.fullmatch, run.groups)) and not context.unit_follows(run.end)
    # Only digits are said with "oh".
    if ZERO in roles and len(value) >= 9:
        return True
    if value.startswith("0"):
        return len(value) >= 9 and run.is_written
    # Or with "triple".
    if len(value) == phone.LOCAL_DIGITS and context.match_at(_REPEATED, run.start):
        return True
    if sizes[:3] in ([1, 1, 1], [3, 1, 1]):
        return len(value) == phone.LOCAL_DIGITS and SOUNDALIKE not in roles
    # A recogniser's grouping with a digit dropped or added: 917-555-150, or 555, um, 0134.
    if not run.is_written or any(group.endswith("00") for group in run.groups):
        return False
    return (sizes == [3, 4] and value[0] != "1") or (sizes[:2] == [3, 3] and 9 <= len(value) <= 11)
