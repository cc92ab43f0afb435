"""Deciding what one number is, from its checksum, its shape and its context together."""

import re
from collections.abc import Iterable

from stdnum import luhn

from earguard.core.pii import shapes
from earguard.core.pii.cues import ENDING, OTHER, Context, Cue, may_name_ending
from earguard.core.pii.kinds import Kind
from earguard.core.pii.series import is_series
from earguard.core.pii.words import either, listed
from earguard.core.text.number_words import MEANINGS, SCALE, SOUNDALIKE, ZERO
from earguard.core.text.numbers import NumberRun

_SHORTEST_PHONE = 7
_SHORTEST_CARD = 13
# The sentence is about something else, though nothing labels the number.
_OTHER_TOPIC = "other topic"
_NO_KIND = frozenset([None, OTHER, _OTHER_TOPIC])
_SHORTEST: dict[str, int] = {Kind.CARD: _SHORTEST_CARD, Kind.NATIONAL_ID: 9}
# "To" and "for".
_RANGE_WORDS = (("2", SOUNDALIKE), ("4", SOUNDALIKE))
_CODES = (Kind.CVV, Kind.OTP, Kind.SECRET)

_DECIMAL_POINTS = tuple(listed("DECIMAL_POINTS"))
_TENS_MARK = re.compile(either(word for word, meaning in MEANINGS.items() if meaning == (SCALE, "0")))
_AMOUNT_CUE = re.compile(rf"{either(listed('AMOUNT_CUES'))}[ ,]*{either(listed('COPULAS'))}?[ ,]*\Z")
_CARD_TALK = re.compile(either(listed("CARD_TALK")))
_AMOUNT = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,3}(?:\.[0-9]{1,2})?|[0-9]{1,3}\.[0-9]+|[0-9]+\.[0-9]{1,2}")
_DOTTED_LOCAL = re.compile(r"[2-9][0-9]{2}\.[0-9]{4}")
_DECIMALS = re.compile(r"(?:[0-9]{1,3}\.[0-9]+[ ,;-]*){2,}")
# How a recogniser writes dictated digits, wherever it puts the breaks: 9.1555-019.
_HYPHENATED = re.compile(
    r"(?=[0-9.]+-)[0-9]{1,5}(?:[.-][0-9]{1,5}){2,5}|[0-9]{3}(?:-|, )[0-9]{6,7}|[0-9]{3}-[0-9]{5}"
)
# "On five five five, oh one nine six" without its "oh".
_WITHOUT_OH = re.compile(rf"{either(listed('PREPOSITIONS'))} ([2-9][0-9]{{2}})-(?![0-9]00)([0-9]{{3}})\Z")
_YEAR_OR_ROUND = re.compile(r"(?:19|20)[0-9]{2}|[1-9][0-9]*00")
_SOCIAL_SECURITY = re.compile(r"[0-9]{3}([- ])[0-9]{2}\1[0-9]{4}")
_PHONE_LAYOUT = re.compile(
    r"""(?:1[ .-]?)?\(?[0-9]{3}(?:\)[ .-]?|[ .-])[0-9]{3}[ .-][0-9]{4}  # 415-555-0123
      | [2-9][0-9]{2}[ -](?![0-9]{2}00)[0-9]{4}                        # 555-0123, but not the range 500-1500
      | 0[0-9]{2,3}\)?[ -]?[0-9]{7,8}                                  # 010-69122329
      | [48]00-?[0-9]{3,4}-?[0-9]{3,4}""",
    re.VERBOSE,
)
# The end of a word or path that the digits belong to, as in BK-1234567 or /items/1234567.
_IDENTIFIER = re.compile(r"(?:[a-z][-_/]?|[0-9][_/]|#)\Z")


def kind_of(run: NumberRun, value: str, context: Context, floor: int = 0) -> str | None:
    """The kind of `run` when it is read as `value`. Cues before `floor` belong to an earlier value."""
    length = len(value)
    if "+" in value and _SHORTEST_PHONE < length <= 18 and not _is_amount(run, context):
        return Kind.PHONE
    if length == 18 and shapes.is_resident_id(value):
        return Kind.NATIONAL_ID
    if length <= 4:
        if length == 4 and _is_end_of_national_id(run, context, floor):
            return Kind.NATIONAL_ID
        if context.unit_follows(run.end):
            return None
    kind = _by_cues(context.before(run.start, floor), run, value, context)
    if kind not in _NO_KIND and (length <= 14 or kind == Kind.CARD):
        return kind
    # "About my booking, ... is the number to call."
    if kind in _NO_KIND and (cues := context.after(run.end, may_be_code=length <= shapes.LONGEST_CODE)):
        kind = _by_cues(cues, run, value, context) or kind
    if kind in (None, _OTHER_TOPIC) and context.question and context.asked:
        kind = _by_cues(_whole_first(context.asked, value), run, value, context) or kind
    if kind == _OTHER_TOPIC:
        shaped = _by_shape(run, value, context)
        doubtful = (
            shaped == Kind.PHONE and not shapes.is_whole(shaped, value) and not _may_be_local(run, value)
        )
        return None if doubtful else shaped
    if kind == OTHER:
        return Kind.CARD if _is_card_after_amount_cue(run, value, context) else None
    if kind in (Kind.PHONE, Kind.NATIONAL_ID) and length > 14 and shapes.is_whole(Kind.CARD, value):
        return kind if kind == Kind.NATIONAL_ID and shapes.starts_like_resident_id(value) else Kind.CARD
    return kind or _by_shape(run, value, context)


def _is_card_after_amount_cue(run: NumberRun, value: str, context: Context) -> bool:
    """As in "they charged 4111 ... twice"."""
    if len(value) < _SHORTEST_CARD or not shapes.starts_like_card(value):
        return False
    return _AMOUNT_CUE.search(context.text, run.start - 16, run.start) is not None


def _may_be_local(run: NumberRun, value: str) -> bool:
    """Scores and lists seldom hold a zero or come in groups of three and four."""
    return (len(value) == _SHORTEST_PHONE and "0" in value[1:]) or run.size == 2


def _is_end_of_national_id(run: NumberRun, context: Context, floor: int) -> bool:
    """Unlike a card's, "the last four of my social" serve as a password."""
    if not may_name_ending(context.text, run.start, context.question):
        return False
    said = [cue.kind for cue in context.before(run.start, floor) if cue.distance <= 2]
    return said[:2] == [Kind.NATIONAL_ID, ENDING] or (
        not said and [cue.kind for cue in context.asked] == [ENDING, Kind.NATIONAL_ID]
    )


def _whole_first(asked: list[Cue], value: str) -> list[Cue]:
    """Of two kinds in one question, the one that the answer is a whole value of."""
    if len(asked) < 2 or asked[0].kind == ENDING:
        return asked
    return sorted(asked, key=lambda cue: not (cue.firm and shapes.is_whole(cue.kind, value)))


def _by_cues(cues: Iterable[Cue], run: NumberRun, value: str, context: Context) -> str | None:
    """The first cue that suits the number."""
    loosely_other = other_topic = False
    for cue in cues:
        if cue.kind == ENDING:
            if len(value) <= 4:
                return OTHER
        elif cue.kind == OTHER:
            if cue.firm and cue.distance <= 2 and not (cue.distance and _has_personal_layout(run, context)):
                return OTHER
            loosely_other = loosely_other or cue.distance == 0
            other_topic = other_topic or cue.distance <= 3
        elif kind := _suited(cue, run, value, context):
            # "The phone number on the order is ..." is a phone number.
            outweighed = loosely_other and not cue.firm and not shapes.is_whole(kind, value)
            if not outweighed:
                return kind
    if not other_topic or _has_personal_layout(run, context):
        return None
    return OTHER if loosely_other else _OTHER_TOPIC


def _suited(cue: Cue, run: NumberRun, value: str, context: Context) -> str | None:
    length, kind = len(value), cue.kind
    # Banks call a one-time code a security code too.
    if length > 4:
        kind = Kind.OTP if kind == Kind.CVV else kind
    elif kind == Kind.OTP and length == 3 and not cue.distance and _is_about_a_card(run, context):
        kind = Kind.CVV
    if not shapes.fits(kind, length, context.custom):
        return None
    named = cue.firm and cue.distance <= 1
    may_be_dotted = run.is_written and kind == Kind.PHONE and cue.distance <= 2 and length <= 9
    if may_be_dotted and _DOTTED_LOCAL.fullmatch(context.text, run.start, run.end):
        return None if context.unit_follows(run.end) else kind
    if _is_amount(run, context) and not (named and cue.distance == 0 and not context.unit_follows(run.end)):
        return None
    if kind in _CODES or kind in context.custom:
        if length <= 4 and context.quantifier_precedes(run.start):
            return None
        reach = 4 if cue.firm else 0
        if cue.distance > reach and (length == 6 or shapes.is_dictated(run)):
            reach += 4
        return kind if cue.distance <= reach and (cue.firm or length <= 8) else None
    if named:
        return kind if length >= _SHORTEST_PHONE or cue.distance == 0 else None
    garbled_id = kind == Kind.NATIONAL_ID and cue.firm and run.size > 4
    shortest = _SHORTEST_PHONE if garbled_id else _SHORTEST.get(kind, _SHORTEST_PHONE)
    if length < shortest or _is_identifier(run, context) or (cue.distance and is_series(run)):
        return None
    return kind if cue.distance <= 4 or shapes.is_whole(kind, value) else None


def _is_about_a_card(run: NumberRun, context: Context) -> bool:
    nearby = _CARD_TALK.search(context.text, run.start - 80, run.start)
    return context.last_kind == Kind.CARD or nearby is not None


def _by_shape(run: NumberRun, value: str, context: Context) -> str | None:
    """The kind of a number that nothing introduces."""
    length = len(value)
    if length == _SHORTEST_PHONE - 1 and run.size == 2:
        return Kind.PHONE if _has_lost_its_oh(run, context) else None
    if length < _SHORTEST_PHONE:
        return None
    written = context.text[run.start : run.end]
    if _is_identifier(run, context) and ")" not in written:
        return None
    if length == 9 and _SOCIAL_SECURITY.fullmatch(written):
        return Kind.NATIONAL_ID
    if run.is_written and length <= 13 and _PHONE_LAYOUT.fullmatch(written):
        return None if length == _SHORTEST_PHONE and context.unit_follows(run.end) else Kind.PHONE
    if 17 <= length <= 19 and shapes.starts_like_resident_id(value) and not shapes.is_whole(Kind.CARD, value):
        return Kind.NATIONAL_ID
    is_card = length >= _SHORTEST_CARD and _is_card(run, value)
    if not (is_card or _is_phone(run, value, context)):
        return None
    if _is_amount(run, context) or is_series(run) or (run.is_written and _DECIMALS.fullmatch(written)):
        return None
    return Kind.CARD if is_card else Kind.PHONE


def _has_lost_its_oh(run: NumberRun, context: Context) -> bool:
    """A range rises, and the two sides of a vote or a score are seldom so far apart."""
    groups = _WITHOUT_OH.search(context.text, run.start - 8, run.end)
    return groups is not None and int(groups[1]) > 2 * int(groups[2]) and not context.unit_follows(run.end)


def _is_card(run: NumberRun, value: str) -> bool:
    if len(value) > 19:
        return (
            len(value) <= 40
            and shapes.starts_like_card(value)
            and (shapes.is_dictated(run) or len(value) <= 21)
        )
    if _has_ranges(run):
        return False
    # Thirteen or sixteen digits that start with a 1 are a clock's, and pass Luhn one time in ten.
    clock = value.startswith("1") and run.size == 1 and len(value) != 15
    return shapes.starts_like_card(value) or (not clock and luhn.is_valid(value))


def _is_phone(run: NumberRun, value: str, context: Context) -> bool:
    if len(value) > 15:
        return False
    if run.size >= 9 and shapes.is_whole(Kind.PHONE, value) and not _is_sum(run, context):
        return True
    if len(value) >= 9 and context.text.isascii():
        # "It's 212550136." is a whole utterance. Figures with nothing around them may be any record's field.
        is_said = run.end - run.start < len(context.text.strip()) and not value.endswith("000")
        if (run.size > 2 or (is_said and len(value) == 9)) and context.is_all(run.start, run.end):
            return True
    if shapes.is_dictated(run):
        fraction = context.text.endswith(_DECIMAL_POINTS, 0, run.start)
        is_other = fraction or _is_sum(run, context) or context.unit_follows(run.end)
        return not is_other or (shapes.is_whole(Kind.PHONE, value) and not _is_sum(run, context))
    if _has_ranges(run):
        return False
    sizes = list(map(len, run.groups))
    if shapes.is_whole(Kind.PHONE, value):
        # Five pairs are a lottery ticket, and a round number is an amount.
        return set(sizes) != {2} and not value.endswith("00000")
    if len(value) <= 12 and _HYPHENATED.fullmatch(context.text, run.start, run.end) and max(sizes) > 2:
        is_counted = any(map(_YEAR_OR_ROUND.fullmatch, run.groups))
        return not is_counted and not context.unit_follows(run.end)
    # Only digits are said with "oh".
    if len(value) >= 9 and any(part[3] == ZERO for part in run.parts):
        return True
    if value.startswith("0"):
        return len(value) >= 9 and run.is_written
    if sizes[:3] in ([1, 1, 1], [3, 1, 1]):
        return len(value) == _SHORTEST_PHONE and all(part[3] != SOUNDALIKE for part in run.parts)
    # A recogniser's grouping with a digit dropped or added: 917-555-150, or 555, um, 0134.
    grouped = sizes[0] == 3 and run.is_written and not any(g.endswith("00") for g in run.groups)
    return grouped and (
        (sizes == [3, 4] and value[0] != "1") or (sizes[1:2] == [3] and 9 <= len(value) <= 11)
    )


def _is_sum(run: NumberRun, context: Context) -> bool:
    """七个一 alone is seven of something, and 四四十六五五二十五 is a times table."""
    return run.size == 1 or (not run.plain and len(_TENS_MARK.findall(context.text, run.start, run.end)) > 1)


def _has_ranges(run: NumberRun) -> bool:
    """As in "0800 to 1800", where "to" is no digit."""
    if run.plain:
        return False
    parts = run.parts
    for index, part in enumerate(parts[1:-1]):
        if part[2:] in _RANGE_WORDS and len(parts[index][2]) > 1 and len(parts[index + 2][2]) > 1:
            return True
    return False


def _is_amount(run: NumberRun, context: Context) -> bool:
    if len(run.digits) >= _SHORTEST_CARD:
        return False
    if not run.plain:
        for _, _, digits, role in run.parts:
            if role == SCALE and len(digits) > 4:
                return True
    if run.size == 1:
        return run.digits.endswith("00") and context.unit_follows(run.end)
    return (
        run.is_written
        and len(run.digits) < 10
        and _AMOUNT.fullmatch(context.text, run.start, run.end) is not None
    )


def _is_identifier(run: NumberRun, context: Context) -> bool:
    text, start = context.text, run.start
    touches = start > 0 and " " < text[start - 1] <= "z"
    return touches and _IDENTIFIER.search(text, start - 2, start) is not None


def _has_personal_layout(run: NumberRun, context: Context) -> bool:
    if run.size <= 2 or not run.is_written:
        return False
    written = context.text[run.start : run.end]
    return bool(_PHONE_LAYOUT.fullmatch(written) or _SOCIAL_SECURITY.fullmatch(written))
