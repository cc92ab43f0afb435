"""A number as it is after a correction. Where the new digits could belong in two places, it is unsure."""

import re
from itertools import pairwise

from earguard.core.pii.corrections.wording import ELSEWHERE, FIRST, LAST, READ_BACK, Wording
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.kinds import CODES, Kind
from earguard.core.pii.spans import Span

_MOST_WORDS, _MOST_SLIPS = 8, 2
# How numbers of these lengths are said. Others come in fours.
_GROUP_STARTS = {6: (0, 3), 7: (0, 3), 9: (0, 3, 5), 10: (0, 3, 6), 11: (0, 3, 7)}
_LOCAL_DIGITS, _AREA_DIGITS = (7, 8), (3, 4)
_NONE = None, False


def corrected_number(kind: str, value: str, wording: Wording, *, is_latest: bool) -> tuple[Span | None, bool]:
    """The new value, and whether the old one was a slip of it."""
    old, context = value.lstrip("+"), wording.context
    if not re.fullmatch("[0-9]+X?", old) or not wording.runs or wording.other_words > _MOST_WORDS:
        return _NONE
    if kind == Kind.PHONE and (area := area_code_for(value, wording)):
        return Span(kind, wording.runs[0].start, wording.runs[-1].end, area + old), True
    echo = wording.echo_of(kind, old)
    if _mends_echo(old, wording):
        return Span(kind, wording.runs[0].start, wording.runs[-1].end, value), False
    is_setback = context.asks("pii.SETBACKS") and (is_latest or kind in CODES)
    # Digits that the value has already confirm it, unless they are given in place of the echo.
    is_for_echo = wording.is_retracted and len(wording.right) == 1 and len(wording.right[0]) == len(echo)
    fresh = [digits for digits in wording.right if wording.is_explained or is_for_echo or digits not in old]
    if not (fresh and (wording.is_retracted or is_setback or echo)) or _is_about_more(kind, echo, wording):
        return _NONE
    digits, is_due = (
        restated(max(fresh, key=len), len(old)),
        bool(echo or is_setback or wording.is_same_breath),
    )
    start, end, sign = wording.runs[0].start, wording.runs[-1].end, value.removesuffix(old)
    if len(digits) >= len(old):
        most = _MOST_SLIPS if is_due or len(old) > READ_BACK else 1
        is_slip = len(digits) == len(old) and (_slips(old, digits) <= most or sorted(old) == sorted(digits))
        is_new_code = is_due and kind in CODES and len(digits) == len(old)
        is_one = len(fresh) == 1 and digits != old and (is_slip or is_new_code)
        # A short code is as long as a year, or as a price that the agent gave.
        is_other = context.asks("pii.NEW_QUESTIONS") or any(_is_like(said, digits) for said in wording.heard)
        is_one = is_one and (is_due or not is_other)
        return (Span(kind, start, end, sign + digits), is_slip) if is_one else _NONE
    if not _is_part(digits, old, echo, wording, is_due=is_due, is_latest=is_latest):
        return _NONE
    place = _place_of(digits, old, echo, wording) if len(fresh) == 1 else None
    if place is None:
        return Span(kind, start, end, digits, is_unsure=True), True
    mended = old[:place] + digits + old[place + len(digits) :]
    # A card that was good and no longer is had more than one slip.
    is_unsure = kind == Kind.CARD and Kind.CARD.is_whole(old) and not Kind.CARD.is_whole(mended)
    return (Span(kind, start, end, sign + mended, is_unsure), True) if mended != old else _NONE


def _mends_echo(old: str, wording: Wording) -> bool:
    """Whether the agent read the value back wrong, and the caller says what it already is."""
    said = "".join(wording.heard)
    is_misread = len(said) >= READ_BACK and 0 < _slips(old[-len(said) :], said) <= _MOST_SLIPS
    if not (is_misread and len(said) <= len(old) and wording.is_retracted and len(wording.right) == 1):
        return False
    digits, meant = wording.right[0], old[-len(said) :]
    return digits in meant and digits not in said and wording.other_words <= 2


def area_code_for(value: str, wording: Wording) -> str:
    """The area code that a turn adds to a local number."""
    context, said = wording.context, wording.right
    is_named = context.vocabulary["pii.AREA_CODES"].search(f"{context.question} {context.folded}")
    is_local = value.isdecimal() and len(value) in _LOCAL_DIGITS
    return said[0] if is_named and is_local and len(said) == 1 and len(said[0]) in _AREA_DIGITS else ""


def _is_about_more(kind: str, echo: str, wording: Wording) -> bool:
    """Whether the caller's words or the question name something else."""
    context = wording.context
    if context.vocabulary["pii.OTHER_ONES"].search(context.folded):
        return True
    named = {cue.kind for cue in wording.cues if cue.firm or cue.kind == OTHER} - {ENDING}
    if not named and (not echo or not wording.is_retracted):
        named = {cue.kind for cue in context.asked if cue.firm} - {ENDING}
        # "The card ends in 4242. And its code?"
        if echo and (named - {kind} or context.asks("pii.NEW_QUESTIONS")):
            return True
    # A card is declined for its code too.
    return bool(named) and kind not in named and not (kind == Kind.CVV and named <= {Kind.CARD, Kind.OTP})


def restated(digits: str, length: int) -> str:
    """Without a false start, as in "0161, 137 5555 0161"."""
    return digits[-length:] if len(digits) > length and digits[:-length] in digits[-length:] else digits


def _is_part(digits: str, old: str, echo: str, wording: Wording, *, is_due: bool, is_latest: bool) -> bool:
    """Whether fewer digits than the value has are meant for it, and not for a time, a count or a street."""
    others = [said for said in wording.heard if len(said) < READ_BACK or said not in old]
    if wording.wrong:
        is_known = all(wrong in old and wrong not in others for wrong in wording.wrong)
        return is_known and (bool(echo) or len(digits) > 2 or wording.is_same_breath or bool(wording.place))
    if any(_is_like(said, digits) for said in others):
        return False
    context = wording.context
    is_like = _is_like(old[: len(digits)], digits) or _is_like(old[-len(digits) :], digits)
    # A round number is an amount, unless the agent only checked the value.
    if digits.endswith("00") and "?" in context.question and not (wording.place or wording.is_only_check):
        return False
    is_alone = not (others or context.asks("pii.NEW_QUESTIONS"))
    if wording.place:
        # "The first one" and "at the end" are said of much besides numbers.
        is_plain = is_like or context.vocabulary["pii.DIGIT_WORDS"].search(context.folded) is not None
        most = _MOST_WORDS if is_plain and echo else 4
        return wording.other_words <= most and ((is_due and is_alone) or (is_plain and (is_due or is_latest)))
    # Digits are likelier to answer a new question, unless they take back a whole ending.
    is_new = context.asks("pii.NEW_QUESTIONS pii.QUESTION_WORDS") or ("?" in context.question and not is_due)
    if is_new and not context.asks("pii.SETBACKS"):
        return wording.is_retracted and is_like and len(digits) >= READ_BACK and wording.other_words <= 2
    if not wording.is_retracted:
        return is_like and wording.other_words <= (3 if context.asks("pii.SETBACKS") else 1)
    # After "a table at seven, on the number ending in 0123?", "no, eight" is a time.
    is_only_echo = bool(echo) and is_alone and (len(digits) == len(echo) or wording.is_only_check)
    return (is_like and wording.other_words <= 2) or (
        is_only_echo and wording.other_words <= 1 and len(digits) < 7
    )


def _place_of(digits: str, old: str, echo: str, wording: Wording) -> int | None:
    last = len(old) - len(digits)
    places = list(range(last + 1))
    if wording.wrong:
        places = [at for at in places if all(old[at : at + len(digits)] == wrong for wrong in wording.wrong)]
    if wording.place in (FIRST, LAST):
        # The area code comes after the country's.
        first = int(len(old) == 11 and re.match("1[2-9]", old) is not None and not wording.context.has_han)
        place = first if wording.place == FIRST else last
        return place if place in places else None
    if wording.wrong:
        heard = [at for at in places if echo and old.rfind(echo) <= at]
        return _only(heard or places, digits, old)
    if wording.place == ELSEWHERE and len(digits) < 3:
        return None
    slips = [_slips(old[at:], digits) for at in places]
    is_for_echo = len(digits) == len(echo) and old.endswith(echo) and slips[last] <= min(slips) + 1
    if is_for_echo or (len(digits) > 1 and sorted(old[last:]) == sorted(digits)):
        return last
    closest = [at for at in places if slips[at] == min(slips)]
    return _only(closest, digits, old) if len(digits) > 2 and 2 * min(slips) <= len(digits) else None


def _only(places: list[int], digits: str, old: str) -> int | None:
    """The one place, or else the one at which the digits are a whole group."""
    starts = _GROUP_STARTS.get(len(old), range(0, len(old), 4))
    groups = set(pairwise([*starts, len(old)]))
    places = places if len(places) == 1 else [at for at in places if (at, at + len(digits)) in groups]
    return places[0] if len(places) == 1 else None


def _slips(old: str, new: str) -> int:
    return sum(map(str.__ne__, old, new))


def _is_like(old: str, new: str) -> bool:
    return len(old) == len(new) > 2 and (_slips(old, new) <= len(new) // 3 or sorted(old) == sorted(new))
