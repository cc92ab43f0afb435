"""The first piece of a dictated number, which is too short to be found as a value.

After a cue it is hidden at once, and so are digits said one by one, out of the blue. Others are left to the
model, but remembered as a guess: if the agent only says "go on" and more digits follow, they were a piece.
"""

import re

from earguard.core.pii.context import ENDING_GIVEN, Context
from earguard.core.pii.cues import ENDING, LABEL, OTHER, Cue
from earguard.core.pii.dictation.continuing import is_quantity, with_opening_homophone
from earguard.core.pii.dictation.state import Dictation, Piece, is_back_channel
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.numbers.by_cues import opens_a_lock
from earguard.core.pii.numbers.traits import is_among_letters, is_dictated, is_series, is_too_long_for_phone
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.runs import NumberRun
from earguard.core.text.numerals.words import SCALE

# "Call 911" and "call 10086" are whole numbers, but "call four one five" has only begun.
_PHONE_START = re.compile(r"0|1[3-9]|(?![2-9]11\Z|9[0-9]{2}\Z|9[56][0-9]{3}\Z)[2-9]")
# "Call me at 646", but not at 645.
_AREA_CODE = re.compile(r"[1-9](?![0-5][05])[0-9]{2}")
# With no cue: a Chinese mobile's prefix, or an area code that is no time ("four oh five") or service.
_UNCUED_PHONE = re.compile(r"1[3-9][0-9]|[2-9](?!0|11)[0-9]{2}")
# Two pairs that are no year, time of day or likely price.
_UNCUED_CARD = re.compile(r"[3-6][0-9](?!9[59]|.0)[0-9]{2}")
_CARD_GROUP, _TELLING, _LONGEST_OPENING = 4, 6, 8


def cued_opening(context: Context) -> Span | None:
    """The first digits of a value, with which an utterance ends."""
    if not context.runs:
        return None
    runs = [*context.runs[:-1], run := with_opening_homophone(context.runs[-1], context)]
    # A platform may send each key as a turn of its own.
    is_short = len(run.digits) < 2 and not context.vocabulary["pii.KEYPAD_MARKS"].search(context.raw.lower())
    if is_short or context.unit_follows(run.end):
        return None
    if (words_after := context.words_after(run.end)) > 2:
        return None
    words = context.words_besides(*runs)
    is_enough = len(run.digits) > 2 or not words or (run.size == 2 and not words_after)
    if not is_enough or (is_quantity(run, context) and not _AREA_CODE.fullmatch(run.digits)):
        return None
    cues = [cue for cue in context.before(run.start) if cue.distance <= 2]
    if not cues and words <= 5 and not context.asks("pii.NEW_QUESTIONS"):
        cues = [cue for cue in context.asked if not context.asks_several or _is_unlike_others(cue, run)]
        # "Pay it with the card ending in 4242?" asks for no card, and may be answered with an amount.
        if len(run.digits) < _TELLING and not is_dictated(run) and context.asks(ENDING_GIVEN):
            cues = [cue for cue in cues if cue.kind not in (Kind.CARD, Kind.PHONE)]
    cue = next((cue for cue in cues if cue.kind in (OTHER, ENDING) or _may_open(cue, run, context)), None)
    if not cue or cue.kind in (OTHER, ENDING):
        return None
    plus = cue.kind == Kind.PHONE and context.match_up_to("{pii.PLUS_SIGNS} ?", run.start, 6)
    return Span(cue.kind, plus.start() if plus else run.start, run.end, "+" * bool(plus) + run.digits)


def _is_unlike_others(cue: Cue, run: NumberRun) -> bool:
    """Whether digits open a value, where they might be the order number or date that was asked for too."""
    is_round = run.digits.endswith("00") or any(part.role == SCALE for part in run.parts)
    if is_round and len(run.digits) < _TELLING and not is_dictated(run):
        return cue.kind in (OTHER, ENDING)
    if cue.kind == Kind.CARD:
        return len(run.digits) % _CARD_GROUP == 0
    return cue.kind in (OTHER, ENDING) or (
        cue.kind == Kind.PHONE and bool(_UNCUED_PHONE.fullmatch(run.digits))
    )


def _may_open(cue: Cue, run: NumberRun, context: Context) -> bool:
    record = record_of(cue.kind, context.custom)
    if not (record.full_length and record.may_begin(run.digits)) or opens_a_lock(cue.kind, run, context):
        return False
    if cue.kind == Kind.PHONE and is_too_long_for_phone(run.digits, context):
        return False
    # Enough digits for a PIN were found as one already, if they are one.
    if cue.kind == Kind.SECRET and len(run.digits) in record.lengths:
        return False
    if cue.firm:
        return cue.distance <= 1 or is_dictated(run)
    if cue.kind == Kind.PHONE:
        is_area_code = not cue.distance and _AREA_CODE.fullmatch(run.digits) is not None
        return (is_dictated(run) or is_area_code) and _PHONE_START.match(run.digits) is not None
    if is_among_letters(run, context):
        return False
    is_half_code = (
        cue.kind == Kind.OTP and len(run.digits) == 3 and context.asks(LABEL) and context.is_all(run)
    )
    return is_half_code or (len(run.digits) >= (3 if cue.kind == Kind.OTP else 4) and is_dictated(run))


def uncued_opening(context: Context, guess: Dictation | None) -> Piece | None:
    """A turn of nothing but digits that is the start of a value, or shows that `guess` was."""
    runs = context.runs
    if len(runs) != 1 or len(runs[0].digits) > _LONGEST_OPENING:
        return None
    if not (guess or _sounds_like_an_opening(runs[0])) or context.words_besides(*runs):
        return None
    run, kind, so_far = runs[0], guess.kind if guess else "", guess.digits if guess else ""
    value = so_far + run.digits
    record = record_of(kind or _likeliest_kind(value))
    is_enough = len(value) >= (_TELLING if so_far else _CARD_GROUP) or record.is_whole(value)
    if guess and kind != OTHER and is_enough and (so_far or record.may_begin(value)):
        return Piece(Span(record.name, run.start, run.end, value), is_uncued=not kind)
    is_cued = context.before(run.start) or context.after(run.end, may_be_code=True)
    # "The last four?" can only go on with a number that has begun.
    is_cued = is_cued or [cue for cue in context.asked if cue.kind == ENDING and not guess]
    if kind == OTHER or not _sounds_like_an_opening(run) or is_series(run) or is_cued:
        return None
    span = Span(_likeliest_kind(run.digits), run.start, run.end, run.digits)
    return Piece(span, is_uncued=not kind) if is_back_channel(context) else None


def _sounds_like_an_opening(run: NumberRun) -> bool:
    if is_dictated(run):
        return len(run.digits) >= _CARD_GROUP or _UNCUED_PHONE.fullmatch(run.digits) is not None
    sizes = [2, 2] if _UNCUED_CARD.fullmatch(run.digits) else [4, 4]
    return Kind.CARD.may_begin(run.digits) and list(map(len, run.groups)) == sizes


def _likeliest_kind(digits: str) -> str:
    return Kind.CARD if len(digits) % _CARD_GROUP == 0 and Kind.CARD.may_begin(digits) else Kind.PHONE


def expected(context: Context, guess: Dictation | None, *, may_name_kind: bool) -> Dictation | None:
    """What to remember of a turn in which nothing was hidden."""
    last = context.runs[-1] if context.runs else None
    ends_in_digits = last and not (context.words_after(last.end) or context.unit_follows(last.end))
    # "Which one is that?" begins nothing.
    ends_in_digits = ends_in_digits and last and (len(last.digits) > 1 or context.is_all(last))
    if not (ends_in_digits or may_name_kind):
        return None
    kind, digits = _guessed(context, guess) if ends_in_digits else (_mentioned(context), "")
    # A value that was promised ("I'll read you my card number") or asked for, and hasn't begun.
    promised = context.before(len(context.text)) if context.vocabulary[LABEL].search(context.text) else []
    for cue in (promised or context.asked)[:1]:
        if not digits and cue.firm and record_of(cue.kind, context.custom).is_number:
            return Dictation("", cue.kind, "")
    return Dictation("", kind, digits, is_guess=True) if kind or digits else None


def _mentioned(context: Context) -> str:
    """The kind of value that may follow "let me find my card"."""
    named = [cue.kind for cue in context.before(len(context.text)) if cue.firm and cue.distance <= 1]
    return named[0] if named and _may_be_guessed(named[0]) else ""


def _guessed(context: Context, guess: Dictation | None) -> tuple[str, str]:
    """The kind of value that a turn's last run may begin, and its digits so far. Either may be unknown."""
    run, is_bare = context.runs[-1], not context.words_besides(*context.runs)
    if guess and is_bare:
        return guess.kind, "" if guess.kind == OTHER else guess.digits + run.digits
    if cue := next((cue for cue in (*context.before(run.start), *context.asked) if cue.distance <= 2), None):
        # More of an order number mustn't be taken for the start of a phone's.
        return (cue.kind, run.digits) if _may_be_guessed(cue.kind) else (OTHER, "")
    return "", run.digits if is_bare and len(run.digits) >= 3 else ""


def _may_be_guessed(kind: str) -> bool:
    return bool(record_of(kind).full_length) and not record_of(kind).find
