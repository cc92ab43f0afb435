"""The start of a dictated number that nothing clearly introduces.

Digits said one by one, out of the blue, are hidden at once. Others are left to the model, but remembered: if
the next turn is more digits and the agent has only said "go on", they were the first piece after all.
"""

import re

from earguard.core.pii import shapes
from earguard.core.pii.cues import OTHER, Context, is_cue, says_over
from earguard.core.pii.dictation import Dictation, is_back_channel, says_besides
from earguard.core.pii.kinds import Kind
from earguard.core.pii.reading import Reading
from earguard.core.pii.series import is_series
from earguard.core.pii.spans import Span
from earguard.core.text.numbers import NumberRun

_GUESSED_KINDS = (Kind.CARD, Kind.PHONE, Kind.NATIONAL_ID, Kind.OTP, Kind.CVV)
# A Chinese mobile's prefix, or an area code that is no time ("four oh five") or service ("nine one one").
_PHONE_OPENING = re.compile(r"1[3-9][0-9]|[2-9](?!0|11)[0-9]{2}")
# Two pairs that are no year, time of day or likely price.
_CARD_OPENING = re.compile(r"[3-6][0-9](?!9[59]|.0)[0-9]{2}")
_CARD_GROUP, _TELLING, _LONGEST_OPENING = 4, 6, 8


def guessed_piece(said: Reading, asked: str, guess: Dictation | None) -> Span | None:
    """A turn of nothing but digits that is, or carries on, the start of a value."""
    folded, runs = said.figures, said.runs
    if len(runs) != 1 or len(runs[0].digits) > _LONGEST_OPENING or (guess and guess.kind == OTHER):
        return None
    run = runs[0]
    if says_besides(runs, folded):
        return None
    if guess:
        value = guess.digits + run.digits
        kind = guess.kind or _likeliest_kind(value)
        enough = len(value) >= (_TELLING if guess.digits else _CARD_GROUP) or shapes.is_whole(kind, value)
        if enough and (guess.digits or kind != Kind.CARD or shapes.starts_like_card(value)):
            return Span(kind, run.start, run.end, value)
    if _sounds_like_an_opening(run) and is_back_channel(asked) and not is_cue(folded[: run.start]):
        return Span(_likeliest_kind(run.digits), run.start, run.end, run.digits)
    return None


def _sounds_like_an_opening(run: NumberRun) -> bool:
    if is_series(run):
        return False
    if shapes.is_dictated(run):
        return len(run.digits) >= _CARD_GROUP or _PHONE_OPENING.fullmatch(run.digits) is not None
    if _CARD_OPENING.fullmatch(run.digits):
        return shapes.starts_like_card(run.digits) and list(map(len, run.groups)) == [2, 2]
    return list(map(len, run.groups)) == [4, 4] and shapes.starts_like_card(run.digits)


def _likeliest_kind(digits: str) -> str:
    return Kind.CARD if len(digits) % _CARD_GROUP == 0 and shapes.starts_like_card(digits) else Kind.PHONE


def next_guess(said: Reading, asked: str, guess: Dictation | None) -> Dictation | None:
    """What to remember of a turn in which nothing was hidden."""
    context, runs = Context(said.figures, asked), said.runs
    if not runs or says_over(0, context.text[runs[-1].end :]):
        # "Let me find my card."
        nearest = context.before(len(said.text), farthest=1)
        named = next((cue for cue in nearest if cue.firm and cue.distance <= 1), None)
        return _guess(named.kind, "") if named and named.kind in _GUESSED_KINDS else None
    run = runs[-1]
    is_bare = not says_besides(runs, context.text)
    if guess and is_bare:
        return _guess(guess.kind, "" if guess.kind == OTHER else guess.digits + run.digits)
    cue = next((cue for cue in context.before(run.start, farthest=2) if cue.distance <= 2), None)
    if cue := cue or next((cue for cue in context.asked if cue.distance <= 2), None):
        # More of an order number mustn't be taken for the start of a phone's.
        return _guess(cue.kind, run.digits) if cue.kind in _GUESSED_KINDS else _guess(OTHER, "")
    return _guess("", run.digits) if is_bare and len(run.digits) >= 3 else None


def _guess(kind: str, digits: str) -> Dictation:
    return Dictation("", str(kind), digits, is_guess=True)
