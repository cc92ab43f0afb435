"""What a number's own digits say: lengths, prefixes and checksums."""

import re

from earguard.core.pii.kinds import CARD, CVV, IBAN, NATIONAL_ID, OTP, PHONE, SECRET, Custom
from earguard.core.text.number_words import SCALE, SOUNDALIKE, WRITTEN
from earguard.core.text.numbers import NumberRun

# Wider than the real lengths, because recognisers drop and double digits.
_LENGTHS: dict[str, range] = {
    PHONE: range(6, 18),
    CARD: range(8, 41),
    NATIONAL_ID: range(6, 23),
    CVV: range(3, 5),
    OTP: range(4, 10),
    IBAN: range(10, 35),
    SECRET: range(4, 21),
}
LONGEST_CODE = _LENGTHS[OTP][-1]
_WHOLE_LENGTHS: dict[str, tuple[int, ...]] = {CVV: (3, 4), OTP: (4, 6, 8), SECRET: (4, 6)}

_NORTH_AMERICAN = r"(?:\+?1)?[2-9][0-9]{9}"
_CHINESE_MOBILE = r"(?:\+?86|0086)?1[3-9][0-9]{9}"
_WITH_TRUNK_ZERO = r"0[1-9][0-9]{9}|0[3-9][0-9]{10}"
_WHOLE_PHONE = re.compile(f"(?:{_NORTH_AMERICAN}|{_CHINESE_MOBILE}|{_WITH_TRUNK_ZERO})(?:x.*)?")
_ISSUER = re.compile(r"4|5[0-8]|2[2-7]|3[04-8]|6[0-57]")
_REGION_AND_BIRTH = re.compile(r"[1-8][0-9]{5}(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]")
_RESIDENT_ID = re.compile(_REGION_AND_BIRTH.pattern + "[0-9]{3}[0-9X]")
_DOUBLED = str.maketrans("0123456789", "0246813579")


def fits(kind: str, length: int, custom: Custom) -> bool:
    if kind in custom:
        return custom[kind].min_digits <= length <= custom[kind].max_digits
    return length in _LENGTHS.get(kind, ())


def is_whole(kind: str, value: str) -> bool:
    """Whether `value` is exactly one good value of its kind."""
    if kind == PHONE:
        return _WHOLE_PHONE.fullmatch(value) is not None or ("+" in value and _is_foreign_phone(value))
    if kind == CARD:
        return len(value) in (card_length(value), 19) and passes_luhn(value)
    if kind == NATIONAL_ID:
        return len(value) == 9 or is_resident_id(value)
    return len(value) in _WHOLE_LENGTHS.get(kind, ())


def _is_foreign_phone(value: str) -> bool:
    if not value.startswith("+") or value.startswith(("+1", "+86")):
        return False
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(value.partition("x")[0]))
    except phonenumbers.NumberParseException:
        return False


def card_length(digits: str) -> int:
    """The usual length of a card that starts like this."""
    return 15 if digits.startswith(("34", "37")) else 14 if digits.startswith(("30", "36", "38")) else 16


def passes_luhn(digits: str) -> bool:
    # A tenth of the time that python-stdnum takes, on the path of every card.
    weighted = digits[::-2] + digits[-2::-2].translate(_DOUBLED)
    return digits.isdigit() and (sum(weighted.encode()) - ord("0") * len(weighted)) % 10 == 0


def starts_like_card(digits: str) -> bool:
    return _ISSUER.match(digits) is not None


def starts_like_resident_id(value: str) -> bool:
    return _REGION_AND_BIRTH.match(value) is not None


def looks_like_resident_id(value: str) -> bool:
    """A Chinese resident number: a region, a birth date and four more characters."""
    return _RESIDENT_ID.fullmatch(value) is not None


def is_resident_id(value: str) -> bool:
    # ISO 7064 MOD 11-2, which weighs by powers of 2. Modulo 11 those are the powers of 13.
    return looks_like_resident_id(value) and int(value.replace("X", "a"), 13) % 11 == 1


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
