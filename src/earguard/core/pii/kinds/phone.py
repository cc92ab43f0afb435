"""Phone numbers. A value is digits, perhaps with a "+" before them and an "x" and an extension after."""

import re

from earguard.core.pii.kinds.record import KindRecord, figures_of, last_four

LOCAL_DIGITS, NATIONAL_DIGITS = 7, 10
# With what is dialled before a country's code, and without.
_LONGEST, _LONGEST_UNMARKED = 17, 13
CHINESE_MOBILE = r"1[3-9][0-9]{9}"
_NORTH_AMERICAN = r"(?:\+?1)?[2-9][0-9]{9}"
_WITH_TRUNK_ZERO = r"0[1-9][0-9]{9}|0[3-9][0-9]{10}"
_FOREIGN = r"\+(?!1|86)[0-9]+"


def _is_in_use(value: str) -> bool:
    if not value.startswith("+") or value.startswith(("+1", "+86")):
        return True
    # Slow to import, and only a foreign number needs it.
    import phonenumbers

    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(value.partition("x")[0]))
    except phonenumbers.NumberParseException:
        return False


def _is_complete(value: str) -> bool:
    """Lengths differ from country to country, so it rules out only what is a number nowhere."""
    number = value.partition("x")[0]
    longest = _LONGEST if number.startswith(("+", "00")) else _LONGEST_UNMARKED
    is_cut_mobile = len(number) < 11 and re.match("1[3-9]", number) is not None
    return PHONE.is_whole(value) or (LOCAL_DIGITS <= len(number) <= longest and not is_cut_mobile)


PHONE: KindRecord = KindRecord(
    name="PHONE",
    lengths=range(6, 18),
    shortest_alone=LOCAL_DIGITS,
    shape=rf"(?:{_NORTH_AMERICAN}|(?:\+?86|0086)?{CHINESE_MOBILE}|{_WITH_TRUNK_ZERO}|{_FOREIGN})(?:x.*)?",
    checksum=_is_in_use,
    full_length=lambda value: 0 if PHONE.is_whole(value) else 15 if value.startswith(("+", "00")) else 11,
    may_be_finished=lambda value: len(value) >= 10 or (len(value) in (7, 8) and value[0] not in "01+"),
    is_complete=_is_complete,
    normal_form=lambda value: value.lstrip("+")[-NATIONAL_DIGITS:],
    digits_of=lambda value: figures_of(value.partition("x")[0]),
    spoken_part=lambda value: last_four(value.partition("x")[0]),
    may_be_public=True,
    may_be_read_back=True,
)
