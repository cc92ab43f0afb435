"""What a number's own digits say: lengths, prefixes and checksums."""

from earguard.core.pii.kinds import Custom, Kind, card, national_id, record_of
from earguard.core.text.number_words import SCALE, SOUNDALIKE, WRITTEN
from earguard.core.text.numbers import NumberRun

LONGEST_CODE = Kind.OTP.record.lengths[-1]
card_length, starts_like_card = card.usual_length, card.CARD.may_begin


def fits(kind: str, length: int, custom: Custom) -> bool:
    return length in record_of(kind, custom).lengths


def is_whole(kind: str, value: str) -> bool:
    return record_of(kind).is_whole(value)


def starts_like_resident_id(value: str) -> bool:
    return national_id.RESIDENT_OPENING.match(value) is not None


def looks_like_resident_id(value: str) -> bool:
    return national_id.RESIDENT_NUMBER.fullmatch(value) is not None


def is_resident_id(value: str) -> bool:
    return looks_like_resident_id(value) and is_whole(Kind.NATIONAL_ID, value)


def is_dictated(run: NumberRun) -> bool:
    """Said digit by digit, as nobody says an amount, a time or a year."""
    if run.plain and run.size == len(run.digits):
        return True
    if run.plain and not run.plain.islower():
        return 2 * list(map(len, run.groups)).count(1) > len(run.digits)
    single = doubtful = 0
    for _, _, digits, role in run.parts:
        if role == SOUNDALIKE:
            doubtful += 1
        elif len(digits) == 1 or (role != WRITTEN and role != SCALE and len(set(digits)) == 1):
            single += len(digits)
    total = len(run.said)
    return 3 * doubtful < total and 2 * (single + doubtful) > total
