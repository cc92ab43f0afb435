"""The kind of a number, from the cues around it and in the question, or else from its shape."""

import re

from earguard.core.pii.context import PLAIN_ANSWER, Context
from earguard.core.pii.cues import ENDING, OTHER, Cue
from earguard.core.pii.kinds import Kind, KindRecord, card, national_id, phone, record_of
from earguard.core.pii.numbers.by_shape import has_personal_layout, kind_by_shape
from earguard.core.pii.numbers.traits import (
    is_among_letters,
    is_amount,
    is_dictated,
    is_identifier,
    is_series,
    is_too_long_for_phone,
)
from earguard.core.text.numerals.runs import NumberRun

# The sentence is about something else, though nothing labels the number.
_OTHER_TOPIC = "other topic"
_FAR, _POSTAL_DIGITS = 4, 5
_DOTTED_LOCAL = re.compile(r"[2-9][0-9]{2}\.[0-9]{4}")
_KEPT_BY_PHONE = "{pii.KEPT_BY_PHONE}, ?(?:{pii.LABELS pii.GLUE} ?){0,4}"
_REAL_THING = "pii.ACCOUNT_CUES pii.CARD_TALK pii.CUES.OTP pii.CUES.PHONE pii.OWN_SECRETS pii.WAS_SENT"
_CHOSEN = "{pii.COPULAS} ?{pii.OWN_SECRETS}"
_AMOUNT_CUE = "{pii.AMOUNT_CUES}[ ,]*{pii.COPULAS}?[ ,]*"


def kind_of(run: NumberRun, value: str, context: Context) -> str | None:
    """The kind of `run` when it is read as `value`."""
    length = len(value)
    if "+" in value and phone.LOCAL_DIGITS < length <= 18 and not is_amount(run, context):
        return Kind.PHONE
    is_range = run.size == 2 and length <= 8 and run.groups[1].endswith("0") and run.groups[0].endswith("0")
    if (length <= 4 or is_range) and context.unit_follows(run.end):
        return None
    before = context.before(run.start)
    if length == 4 and _is_end_of_id(before, context):
        return Kind.NATIONAL_ID
    if length == 18 and Kind.NATIONAL_ID.is_whole(value):
        # In China it is the number of a driving licence too.
        cue = context.nearest_cue(run.start)
        return cue.kind if cue.kind in (Kind.LICENSE, Kind.MEDICARE) else Kind.NATIONAL_ID
    kind = _by_cues(before, run, value, context)
    # "The number is ..." hints at a phone only if no other was asked for.
    if kind == Kind.PHONE and not (Kind.PHONE.is_whole(value) or any(cue.firm for cue in before)):
        named = [cue for cue in context.asked if cue.firm and record_of(cue.kind).is_number]
        kind = _by_cues(named, run, value, context) or kind
    # In "find my booking, five five five ...", the booking is only what the call is about.
    if kind == OTHER and is_dictated(run) and context.match_up_to(_KEPT_BY_PHONE, run.start, 32):
        kind = _OTHER_TOPIC
    # In "slowly this time, 4571 ...", a pause parts the cue from just what was asked for.
    if kind == OTHER and _is_whole_answer(run, value, context):
        kind = None
    # "It's my birth year, 1985" says how a PIN was chosen.
    if kind == OTHER and context.asked[:1] == [Cue(Kind.SECRET, True, 0)] and context.match_at(_CHOSEN, 0):
        kind = None
    if kind in (None, OTHER, _OTHER_TOPIC):
        # "About my booking, ... is the number to call."
        after = context.after(run.end, may_be_code=length < Kind.OTP.record.lengths.stop)
        kind = _by_cues(after, run, value, context) or kind
    if kind in (None, _OTHER_TOPIC) and context.question:
        kind = _by_cues(_asked_for(run, value, context), run, value, context) or kind
        # No date, amount or address is this long, so the caller has added something.
        # Nor is a second number, laid out as a phone's, what the first has answered.
        is_second = run.start > context.runs[0].end and has_personal_layout(run, context)
        if kind == OTHER and length >= 9 and (is_second or _asks_only_plainly(context)):
            kind = _OTHER_TOPIC
    if kind == Kind.PHONE and not before and is_too_long_for_phone(value, context):
        kind = OTHER
    if kind == OTHER:
        # "They charged 4111 ... twice."
        may_be_card = length >= card.SHORTEST and Kind.CARD.may_begin(value)
        return Kind.CARD if may_be_card and context.match_up_to(_AMOUNT_CUE, run.start) else None
    is_card = length > 14 and (Kind.CARD.is_whole(value) or (kind == Kind.PHONE and _is_like_card(run)))
    if kind in (Kind.PHONE, Kind.NATIONAL_ID) and is_card:
        return kind if kind == Kind.NATIONAL_ID and national_id.RESIDENT_OPENING.match(value) else Kind.CARD
    if opens_a_lock(kind, run, context):
        return None
    if kind not in (None, _OTHER_TOPIC):
        return kind
    shaped = kind_by_shape(run, value, context)
    # Scores and lists seldom hold a zero or come in groups of three and four.
    is_local = run.size == 2 or (length == phone.LOCAL_DIGITS and "0" in value[1:])
    return None if kind and shaped == Kind.PHONE and not (is_local or shaped.is_whole(value)) else shaped


def _is_whole_answer(run: NumberRun, value: str, context: Context) -> bool:
    is_wanted = any(cue.firm and record_of(cue.kind).is_whole(value) for cue in context.asked)
    is_parted = is_wanted and context.match_up_to("{pii.OCCASIONS}[,.] ?", run.start)
    return bool(is_parted) and not context.asks_several


def _is_like_card(run: NumberRun) -> bool:
    """Two landlines in a row are as long."""
    is_as_long = len(run.digits) == card.usual_length(run.digits)
    return is_as_long and run.size != 2 and Kind.CARD.may_begin(run.digits)


def _asks_only_plainly(context: Context) -> bool:
    """Whether what was asked for that isn't hidden is no record's number."""
    return context.asked.count(Cue(OTHER, True, 0)) == 1 and context.asks(PLAIN_ANSWER)


def opens_a_lock(kind: str | None, run: NumberRun, context: Context) -> bool:
    """The code of a door or of a chest in a puzzle, with no word on either side of an account or a card."""
    if kind not in (Kind.SECRET, Kind.OTP) or len(run.digits) > 6 or not context.asks("pii.LOCKS"):
        return False
    return not context.vocabulary[_REAL_THING].search(f"{context.question} {context.folded}")


def _is_end_of_id(before: list[Cue], context: Context) -> bool:
    """Unlike a card's, "the last four of my social" serve as a password."""
    near = [cue.kind for cue in before if cue.distance <= 2][:2]
    if near and near != [ENDING]:
        return near == [Kind.NATIONAL_ID, ENDING]
    if context.last_kind == Kind.NATIONAL_ID and any(cue.kind == Kind.SECRET for cue in context.asked):
        return False
    asked = [cue.kind for cue in context.asked if cue.firm and cue.kind != OTHER]
    # A phone that is asked for too is asked for whole.
    asked = [kind for kind in asked if kind != Kind.PHONE]
    return asked[:2] == [ENDING, Kind.NATIONAL_ID] or (bool(near) and asked == [Kind.NATIONAL_ID])


def _asked_for(run: NumberRun, value: str, context: Context) -> list[Cue]:
    """Of several things in one question, the answer is first of all one that it is a whole value of."""
    cues = [cue for cue in context.asked if cue.kind != ENDING or context.last_kind != Kind.NATIONAL_ID]
    whole = [cue for cue in cues if cue.firm and record_of(cue.kind).is_whole(value)]
    if context.asks("pii.POSTAL_CUES") and len(value) == _POSTAL_DIGITS and not whole:
        return [Cue(OTHER, True, 0)]
    if context.asks_several and run.size == 1:
        # "A waybill or a phone number?" Unlike dictated digits, these are no garbled phone.
        is_lettered = is_identifier(run, context)
        cues = [cue for cue in cues if cue.kind != Kind.PHONE or (cue in whole and not is_lettered)]
    # Nobody gives two PINs, so the next number is the other code.
    answered = context.last_kind if context.last_kind in (Kind.SECRET, Kind.OTP) else ""
    return sorted(cues, key=lambda cue: (cue.kind != ENDING, cue.kind == answered, cue not in whole))


def _by_cues(cues: list[Cue], run: NumberRun, value: str, context: Context) -> str | None:
    """The first cue that suits the number."""
    other = _FAR  # how near the nearest cue for something else is
    for cue in cues:
        kind = _kind_meant(cue, run, value, context)
        is_label = kind == OTHER and cue.firm and cue.distance <= 2 * (not has_personal_layout(run, context))
        if is_label or (kind == ENDING and len(value) <= 4):
            return OTHER
        other = min(other, cue.distance) if kind == OTHER else other
        # "The phone number on the order is ..." is a phone number. After "call about order" it takes more.
        record = record_of(kind, context.custom)
        if _suits(cue, record, run, value, context) and (other or cue.firm or record.is_whole(value)):
            return kind
    if other == _FAR or has_personal_layout(run, context):
        return None
    return _OTHER_TOPIC if other else OTHER


def _kind_meant(cue: Cue, run: NumberRun, value: str, context: Context) -> str:
    """Banks call a one-time code a security code too, and callers call a card's "the code"."""
    if cue.kind == Kind.OTP and len(value) == 3 and not cue.distance:
        card_talk = context.vocabulary["pii.CARD_TALK"].search(context.text, run.start - 80, run.start)
        is_about_card = (
            card_talk or context.asks("pii.CARD_TALK") or Kind.CARD in (context.last_kind, *context.given)
        )
        return Kind.CVV if is_about_card else cue.kind
    # "Passcode 662091" is the account's passcode, if that is what was asked for.
    if cue.kind == Kind.OTP and {Kind.SECRET, Kind.OTP} & {each.kind for each in context.asked} == {
        Kind.SECRET
    }:
        is_own = context.match_up_to("{pii.PASSWORD_CUES}[ ,:]*{pii.COPULAS}? ?", run.start)
        return (
            Kind.SECRET
            if is_own and not context.match_up_to("{pii.ONE_TIME_PASSWORDS}.{0,5}", run.start)
            else cue.kind
        )
    return Kind.OTP if cue.kind == Kind.CVV and len(value) > 4 else cue.kind


def _suits(cue: Cue, record: KindRecord, run: NumberRun, value: str, context: Context) -> bool:
    length, distance = len(value), cue.distance
    if length not in record.lengths:
        return False
    if cue.kind == Kind.PHONE and distance <= 2 and _DOTTED_LOCAL.fullmatch(context.text, run.start, run.end):
        return not context.unit_follows(run.end)
    if is_amount(run, context) and (not cue.firm or distance or context.unit_follows(run.end)):
        return False
    if record.letters and not cue.firm and is_among_letters(run, context):
        return False
    if record.shortest_alone is None:
        reach = (4 if cue.firm else 0) + (4 if length == 6 or is_dictated(run) else 0)
        is_quantity = (
            length <= 4 and not context.is_field and context.match_up_to("{pii.QUANTIFIERS} ?", run.start)
        )
        # In "the code came in 1872", the "in" is the verb's.
        if is_quantity and context.match_up_to("{pii.DELIVERY_WORDS} ", run.start):
            is_quantity = False
        return distance <= reach and (cue.firm or length <= 8) and not is_quantity
    if cue.firm and distance <= 1:
        return length >= phone.LOCAL_DIGITS or distance == 0
    is_other = is_identifier(run, context) or (distance and is_series(run))
    is_garbled_id = cue.kind == Kind.NATIONAL_ID and cue.firm and run.size > 4
    is_long = length >= (phone.LOCAL_DIGITS if is_garbled_id else record.shortest_alone)
    return is_long and not is_other and (distance <= 4 or record.is_whole(value))
