"""A name, an address or a birth date as it is said aloud, and as one argument of a tool takes it."""

import re
from collections.abc import Sequence
from datetime import date

from earguard.core.pii.kinds.identity import asking
from earguard.core.pii.kinds.identity.words import Lexicon
from earguard.core.text.characters import fold, has_han
from earguard.core.text.dates import parse_moment
from earguard.core.text.packs.language import REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary, vocabulary_of
from earguard.core.text.tokens import key_words

_LAYOUT = re.compile(r"\b(?:(?:YYYY|YY|MM|DD)[-/. ]?){2}(?:YYYY|YY|MM|DD)\b", re.IGNORECASE)
_POSTCODE = re.compile(
    r"(?<![0-9])[0-9]{5,6}(?:-[0-9]{4})?\Z|\b[A-Z]{1,2}[0-9]\w? ?[0-9][A-Z]{2}\Z", re.IGNORECASE
)


def spoken_date(value: str, code: str) -> str:
    if not (day := _day(value)):
        return value
    pack = language(code)
    endings = [ending for first, ending in pack["values.ORDINAL_ENDINGS"].items() if int(first) <= day.day]
    month = pack["values.MONTHS"][str(day.month)].partition(",")[0]
    said: str = pack["values.DATE_WITH_YEAR"]
    return said.format(month_name=month, day=day.day, ordinal="".join(endings[-1:]), year=day.year)


def spoken_words(value: str, _code: str) -> str:
    return re.sub(r",?\s*\n\s*", ", ", value)


def date_for(value: str, key: str, description: str) -> str:
    """In the layout that the argument's description gives, such as MM/DD/YYYY, or one part of it."""
    layout, day = _LAYOUT.search(description), _day(value)
    if (field := "".join(key_words(key)[-1:])) in ("year", "month", "day"):
        return str(getattr(day, field, ""))
    if not (layout and day):
        return value
    codes = {"YYYY": "%Y", "YY": "%y", "MM": "%m", "DD": "%d"}
    return day.strftime(re.sub("YYYY|YY|MM|DD", lambda field: codes[field[0]], layout[0].upper()))


def part_for(value: str, given_as: str, key: str, languages: Sequence[str]) -> str:
    """The part of a name or an address that an argument is for. "" if the value doesn't show that part."""
    vocabulary = vocabulary_of((*languages, REFERENCE), languages[-1])
    wanted = asking.part_of_argument(key, vocabulary) or asking.part_of_argument(f"{key}_name", vocabulary)
    if wanted in ("", given_as, asking.ANY_NAME, asking.FULL_NAME, asking.ADDRESS):
        return value
    if wanted in asking.NAME_PARTS:
        is_other_part = given_as in asking.NAME_PARTS[:-1] and " " not in value and not has_han(value)
        return "" if is_other_part else _name_parts(value, vocabulary).get(wanted, "")
    return _address_parts(value, vocabulary).get(wanted, "") if wanted in asking.ADDRESS_PARTS else value


def _name_parts(value: str, vocabulary: Vocabulary) -> dict[str, str]:
    if has_han(value):
        surname = vocabulary["identity.SURNAMES identity.RARE_SURNAMES"].match(fold(value))
        cut = surname.end() if surname else 0
        return {asking.SURNAME: value[:cut], asking.GIVEN_NAME: value[cut:]} if cut else {}
    surname_first, comma, given = value.partition(", ")
    first, *rest = [*given.split(), surname_first] if comma else value.split()
    if not rest:
        lexicon = vocabulary[Lexicon]
        lists = {asking.GIVEN_NAME: lexicon.given_names, asking.SURNAME: lexicon.surnames}
        return dict.fromkeys([part for part in lists if fold(first) in lists[part]] or lists, first)
    initials = [word for word in rest[:-1] if len(word.rstrip(".")) == 1]
    rest = rest[len(initials) :]
    # "Mary Ann Smith" and "Ana Ruiz Soto" are cut in different places.
    if not all(fold(word) in vocabulary.words("identity.PARTICLES") for word in rest[:-1]):
        return {}
    return {asking.GIVEN_NAME: first, asking.MIDDLE_NAME: " ".join(initials), asking.SURNAME: " ".join(rest)}


def _address_parts(value: str, vocabulary: Vocabulary) -> dict[str, str]:
    """Only commas show where a street or a town ends."""
    postcode = _POSTCODE.search(value)
    lines = [line.strip() for line in re.split("[,\n]", value[: postcode.start()] if postcode else value)]
    street, *rest = [line for line in lines if line] or [""]
    while rest and vocabulary["{identity.UNITS}|#"].match(fold(rest[0])):
        street += f", {rest.pop(0)}"
    parts = {asking.POSTCODE: postcode[0] if postcode else ""}
    is_closed = vocabulary[r"(?:{identity.STREETS}\.?|[0-9]\w?)\Z"].search(fold(street))
    if rest or is_closed:
        parts[asking.STREET] = street
    is_plain = len(rest) <= 2 and not any(
        vocabulary["identity.ADDRESS_LINKS"].search(fold(line)) for line in rest[:1]
    )
    if is_plain and (len(rest) == 2 or (rest and " " not in rest[0])):
        parts |= zip((asking.TOWN, asking.REGION), rest, strict=False)
    return parts


def _day(value: str) -> date | None:
    moment = parse_moment(value)
    return moment.day if moment else None
