"""How a number was said or written: digit by digit, or as an amount, a series, a range or an id."""

import re
from operator import sub

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.kinds import card, phone
from earguard.core.text.numerals.runs import NumberRun
from earguard.core.text.numerals.words import NUMBER, SCALE, SOUNDALIKE

_YEARS_OR_TENNIS_SETS = re.compile(r"(?:(?:19|20)[0-9]{2}2?)+|(?:6[0-47]|[0-47]6|75|57){3,5}")
# Hours and round minutes, with a space after each group: "9 15 9 45 " or "915 945 ".
_TIMES = re.compile(r"(?:(?:1[0-9]|2[0-3]|[1-9]) ?(?:[1-5][05]|00) ){2,}(?:(?:1[0-2]|[1-9]) )?")
_LETTER = "(?<![a-z'])[b-hj-np-z](?![a-z'])"
_LONGEST_PHONE, _LONGEST_AMOUNT = 11, 5
_LEAD_WORDS = "{pii.COPULAS pii.GUESSES pii.GIVING pii.HESITATIONS numbers.FILLERS numbers.CORRECTIONS}"
_LEAD = f"(?:[,.:;!?。—…-]|{_LEAD_WORDS}) *"
_CLAUSE, _ASKING = "[^,.;!?。]{1,40}", r"[一-鿿]?\?"
_AMOUNT = re.compile(r"[0-9]{1,3}(?:,[0-9]{3}){1,3}(?:\.[0-9]{1,2})?|[0-9]{1,3}\.[0-9]+|[0-9]+\.[0-9]{1,2}")
# The end of a word or path that the digits belong to, as in BK-1234567 or /items/1234567.
_IDENTIFIER = re.compile(r"(?:[a-z][-_/]?|[0-9][_/]|#)\Z")


def is_dictated(run: NumberRun) -> bool:
    """Said digit by digit, as nobody says an amount, a time or a year."""
    doubtful = single = 0
    for part in run.parts:
        doubtful += part.role == SOUNDALIKE
        # "Double five" is said digit by digit too.
        if len(digits := part.digits) == 1 or (part.role == NUMBER and len(set(digits)) == 1):
            single += len(digits)
    return 3 * doubtful < len(run.said) < 2 * single


def is_series(run: NumberRun) -> bool:
    """Years, scores, times, counting, or a list in rising order."""
    # Many mobiles end in 12345678, but nobody counts from 1 to 3 to 8.
    if run.size < 2 or (run.size == len(run.digits) and re.fullmatch(phone.CHINESE_MOBILE, run.digits)):
        return False
    groups = "".join(f"{part.digits} " for part in run.parts if part.digits and part.role != SOUNDALIKE)
    are_times = run.size < len(run.digits) and _TIMES.fullmatch(groups)
    if are_times or _YEARS_OR_TENNIS_SETS.fullmatch(run.digits):
        return True
    values = [int(group) for group in run.groups if 0 < len(group) < 5]
    steps = list(map(sub, values[1:], values)) if len(values) >= max(3, run.size - 1) else []
    # Rising, or in mostly even steps, as in a countdown or a dance class.
    is_even = (steps.count(step) >= (0.7 if abs(step) == 1 else 1) * len(steps) for step in steps[:3] if step)
    return any(is_even) or (len(steps) >= 4 and min(steps) > 0)


def has_range(run: NumberRun) -> bool:
    """As in "0800 to 1800" and "twenty for thirty", where the word between is no digit."""
    return any(
        word.role == SOUNDALIKE and word.digits in "24" and len(low.digits) > 1 and len(high.digits) > 1
        for low, word, high in zip(run.parts, run.parts[1:], run.parts[2:], strict=False)
    )


def is_amount(run: NumberRun, context: Context) -> bool:
    if len(run.digits) >= card.SHORTEST:
        return False
    if any(part.role == SCALE and len(part.digits) > 4 for part in run.parts):
        return True
    if run.size == 1:
        return run.digits.endswith("00") and context.unit_follows(run.end)
    return len(run.digits) < 10 and _AMOUNT.fullmatch(context.text, run.start, run.end) is not None


def is_given_plainly(run: NumberRun, context: Context) -> bool:
    """As a clause of its own, or after "it's" or "try", and not as in "send 1200 to my landlord"."""
    is_led = not context.text[: run.start].strip() or context.match_up_to(_LEAD, run.start)
    rest = context.match_at(_CLAUSE, run.end)
    is_last = not (rest and context.reader.content_words(rest[0]))
    # "Shipping is 1200?" asks about something else.
    if context.match_at(_ASKING, run.end) and (opening := context.match_up_to(_CLAUSE, run.start)):
        is_last = is_last and not context.reader.content_words(opening[0])
    return (
        bool(is_led) and not context.unit_follows(run.end) and (is_last or len(run.digits) > _LONGEST_AMOUNT)
    )


def is_identifier(run: NumberRun, context: Context) -> bool:
    return _IDENTIFIER.search(context.text, run.start - 2, run.start) is not None


def is_too_long_for_phone(value: str, context: Context) -> bool:
    """Where a waybill's or an order's number was asked for too, it is that, and no misheard phone."""
    is_long = len(value) > _LONGEST_PHONE and not (
        value.startswith(("+", "00")) or phone.PHONE.is_whole(value)
    )
    return is_long and any(cue.kind == OTHER for cue in context.asked) and context.asks("pii.ALTERNATIVES")


def is_among_letters(run: NumberRun, context: Context) -> bool:
    """As in "K 9 T 4 8 2 1", of which the digits alone are no value."""
    return bool(
        context.match_up_to(f"{_LETTER}[ ,-]{{0,2}}", run.start, 4)
        or context.match_at(f"[ ,-]{{1,2}}{_LETTER}", run.end)
    )
