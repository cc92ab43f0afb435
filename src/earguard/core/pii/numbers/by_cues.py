"""The kind of a number, from the cues around it and in the question, or else from its shape."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER, Cue
from earguard.core.pii.kinds import Kind, is_whole, record_of
from earguard.core.pii.kinds.card import CARD, SHORTEST_CARD
from earguard.core.pii.kinds.codes import OTP
from earguard.core.pii.kinds.national_id import NATIONAL_ID, RESIDENT_OPENING
from earguard.core.pii.kinds.phone import LOCAL_DIGITS, PHONE
from earguard.core.pii.numbers.by_shape import has_personal_layout, kind_by_shape
from earguard.core.pii.numbers.traits import is_amount, is_dictated, is_identifier, is_series
from earguard.core.text.numerals.runs import NumberRun

# The sentence is about something else, though nothing labels the number.
_OTHER_TOPIC = "other topic"
_DOTTED_LOCAL = re.compile(r"[2-9][0-9]{2}\.[0-9]{4}")


def kind_of(run: NumberRun, value: str, context: Context) -> str | None:
    """The kind of `run` when it is read as `value`."""
    length = len(value)
    if "+" in value and LOCAL_DIGITS < length <= 18 and not is_amount(run, context):
        return Kind.PHONE
    if (length == 18 and NATIONAL_ID.is_whole(value)) or (length == 4 and _ends_national_id(run, context)):
        return Kind.NATIONAL_ID
    if length <= 4 and context.unit_follows(run.end):
        return None
    kind = _by_cues(context.before(run.start), run, value, context)
    # "About my booking, ... is the number to call."
    if kind in (None, OTHER, _OTHER_TOPIC):
        kind = (
            _by_cues(context.after(run.end, may_be_code=length < OTP.lengths.stop), run, value, context)
            or kind
        )
    if kind in (None, _OTHER_TOPIC):
        kind = _by_cues(_whole_first(context.asked, value), run, value, context) or kind
    if kind == OTHER:
        # "They charged 4111 ... twice."
        may_be_card = length >= SHORTEST_CARD and CARD.may_begin(value)
        is_card = may_be_card and context.follows("{pii.AMOUNT_CUES}[ ,]*{pii.COPULAS}?[ ,]*", run.start)
        return Kind.CARD if is_card else None
    if kind in (Kind.PHONE, Kind.NATIONAL_ID) and length > 14 and CARD.is_whole(value):
        return kind if kind == Kind.NATIONAL_ID and RESIDENT_OPENING.match(value) else Kind.CARD
    if kind not in (None, _OTHER_TOPIC):
        return kind
    shaped = kind_by_shape(run, value, context)
    # Scores and lists seldom hold a zero or come in groups of three and four.
    is_sure = PHONE.is_whole(value) or (length == LOCAL_DIGITS and "0" in value[1:]) or run.size == 2
    return None if kind == _OTHER_TOPIC and shaped == Kind.PHONE and not is_sure else shaped


def _ends_national_id(run: NumberRun, context: Context) -> bool:
    """Unlike a card's, "the last four of my social" serve as a password."""
    said = [cue.kind for cue in context.before(run.start) if cue.distance <= 2][:2]
    return (said or [cue.kind for cue in reversed(context.asked)]) == [Kind.NATIONAL_ID, ENDING]


def _whole_first(asked: list[Cue], value: str) -> list[Cue]:
    """Of two kinds in one question, the one that the answer is a whole value of."""
    return sorted(asked, key=lambda cue: (cue.kind != ENDING, not (cue.firm and is_whole(cue.kind, value))))


def _by_cues(cues: list[Cue], run: NumberRun, value: str, context: Context) -> str | None:
    """The first cue that suits the number."""
    loosely_other = other_topic = False
    for cue in cues:
        if cue.kind == ENDING:
            if len(value) <= 4:
                return OTHER
        elif cue.kind == OTHER:
            if cue.firm and cue.distance <= 2 and not (cue.distance and has_personal_layout(run, context)):
                return OTHER
            loosely_other = loosely_other or cue.distance == 0
            other_topic = other_topic or cue.distance <= 3
        elif _suits(cue, kind := _kind_meant(cue, run, value, context), run, value, context):
            # "The phone number on the order is ..." is a phone number.
            is_outweighed = loosely_other and not cue.firm and not is_whole(kind, value)
            if not is_outweighed:
                return kind
    if not other_topic or has_personal_layout(run, context):
        return None
    return OTHER if loosely_other else _OTHER_TOPIC


def _kind_meant(cue: Cue, run: NumberRun, value: str, context: Context) -> str:
    """Banks call a one-time code a security code too, and callers call a card's "the code"."""
    if cue.kind == Kind.CVV and len(value) > 4:
        return Kind.OTP
    if cue.kind == Kind.OTP and len(value) == 3 and not cue.distance:
        card_talk = context.vocabulary["pii.CARD_TALK"].search(context.text, run.start - 80, run.start)
        return Kind.CVV if card_talk or context.last_kind == Kind.CARD else cue.kind
    return cue.kind


def _suits(cue: Cue, kind: str, run: NumberRun, value: str, context: Context) -> bool:
    length, record = len(value), record_of(kind, context.custom)
    if length not in record.lengths:
        return False
    if kind == Kind.PHONE and cue.distance <= 2 and _DOTTED_LOCAL.fullmatch(context.text, run.start, run.end):
        return not context.unit_follows(run.end)
    if is_amount(run, context) and (not cue.firm or cue.distance or context.unit_follows(run.end)):
        return False
    if record.shortest_alone is None:
        reach = (4 if cue.firm else 0) + (4 if length == 6 or is_dictated(run) else 0)
        is_quantity = length <= 4 and context.follows("{pii.QUANTIFIERS} ?", run.start)
        return cue.distance <= reach and (cue.firm or length <= 8) and not is_quantity
    if cue.firm and cue.distance <= 1:
        return length >= LOCAL_DIGITS or cue.distance == 0
    is_garbled_id = kind == Kind.NATIONAL_ID and cue.firm and run.size > 4
    if length < (LOCAL_DIGITS if is_garbled_id else record.shortest_alone) or is_identifier(run, context):
        return False
    return not (cue.distance and is_series(run)) and (cue.distance <= 4 or record.is_whole(value))
