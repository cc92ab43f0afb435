"""Names, addresses and birth dates. They are masked in logs only, from their cues, so some are missed."""

import re
from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.record import Found, KindRecord
from earguard.core.pii.spans import BLANK
from earguard.core.text.characters import has_han
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_LEAD = r"""["']?[ ,:=]*["']?"""
_UPPER, _LOWER = ("".join(filter(case, map(chr, range(0x500)))) for case in (str.isupper, str.islower))

_FIRM_CUE = r"""{identity.NAME_CUES}|{identity.TITLES}\.?(?= )|\b{identity.FIELD_NAMES.NAME}["']? ?[:=]"""
_NAME_CUE = f"(?:(?P<firm>{_FIRM_CUE})|{{identity.WEAK_NAME_CUES}}){_LEAD}"
_NAME_WORD = re.compile(r" ?([a-zß-ɏ]{1,30}(?:['-][a-zß-ɏ]{2,30}){0,2}(?:(?<=\b.)\.)?)")
_NOT_NAMES = "pii.COMMON_WORDS", "identity.TITLES", "pii.COPULAS"
_THINGS = "identity.DATE_WORDS", "identity.TITLE_WORDS", "pii.OTHER_CUES", "pii.UNITS", "pii.LABELS"
_TITLE_CASE = rf"[{_UPPER}][{_LOWER}]{{1,20}}+(?:[-']?[{_UPPER}][{_LOWER}]{{1,20}}+)?"
_CAPITALISED = rf"\b{_TITLE_CASE}(?: {{1,2}}(?:[A-Z]\.? )?{_TITLE_CASE}){{1,5}}\b"
_WORD = re.compile(r"\S{2,}")
_LONGEST_NAME = 120

_ADDRESS_CUE = r"""(?:{identity.ADDRESS_CUES}|\b{identity.FIELD_NAMES.ADDRESS}["']? ?[:=]\n?)""" + _LEAD
_ADDRESS_REST = r"""(?:(?!{identity.CLAUSE_OPENERS})(?:[^"\n\0.?!。;]|\.(?! [a-z]|\Z))){2,120}"""
# The street that comes before "Apt. 4", as in "Storgatan 52"; and the town, region and postcode after it.
_STREET = r"(?:\b[0-9][\w.'-]*+(?: [\w.'-]++){0,7}|\b[A-Z]\w++ [0-9]++)[\s,>]{1,4}"
_TOWN = r"(?:\.?[\s,>]{1,6}(?!(?i:{pii.SPEAKER_WORDS}))[" + _UPPER + r"0-9(][\w'()-]{0,30}){1,8}"


class _Patterns:
    """The packs' own patterns, in which `{number}` is a number and `{word}` is no everyday word."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        known = vocabulary[number_words]
        word = any_of(sorted(word for word in known.openers if not has_han(word)))
        figures = f"[0-9{known.numerals}]{{1,8}}+"
        number = f"(?:{figures}|{word}(?:[ -]{word}){{0,5}})"
        place = r"(?!{pii.COMMON_WORDS pii.UNITS identity.DATE_LINKS} )[\w'.]{1,20}"
        forms = (form.replace("{word}", place) for form in vocabulary.arrays("identity.ADDRESS_PATTERNS"))
        self.addresses = [vocabulary[form.replace("{number}", number)] for form in forms]
        self.names = [vocabulary[form] for form in vocabulary.arrays("identity.NAME_PATTERNS")]
        self.not_full_names = vocabulary.words(*_NOT_NAMES, *_THINGS) | known.openers
        piece, link = f"(?:{figures}|{{identity.DATE_WORDS}}|{word})", "{~identity.DATE_LINKS}"
        more = f"(?:[ ,./-]{{0,2}}{link}){{0,3}}[ ,./-]{{0,2}}{piece}"
        self.date = vocabulary[f"{piece}(?:{more}){{0,12}}(?:{link}(?![a-z]))?"]
        self.date_piece = vocabulary[piece]


def _names(context: Context) -> Iterator[Found]:
    raw, folded, vocabulary = context.raw, context.folded, context.vocabulary
    names, others = vocabulary[_Patterns].names, vocabulary[_Patterns].not_full_names
    places = [name.span("value") for pattern in names for name in pattern.finditer(folded)]
    for cue in vocabulary[_NAME_CUE].finditer(folded):
        places.append((cue.end(), _name_end(cue.end(), context, is_firm=bool(cue["firm"]))))
    for given in vocabulary["identity.GIVEN_NAMES"].finditer(folded):
        if raw[given.start()].isupper() or given.start() == 0:
            places += [given.span(), (given.start(), _name_end(given.start(), context, is_firm=False))]
    # A few capitalised words in a row, none of them an everyday one. Some will be places or firms.
    for row in vocabulary[_CAPITALISED].finditer(raw):
        words = [word for word in _WORD.finditer(folded, *row.span()) if word[0] not in others]
        if 2 <= len(words) <= 4 and BLANK not in folded[row.start() : row.end()]:
            places.append((words[0].start(), words[-1].end()))
    return ((start, end, "") for start, end in places if start < end)


def _name_end(start: int, context: Context, *, is_firm: bool) -> int:
    """Where the name that begins at `start` ends. Where the text has capitals, they decide."""
    end, count, words = start, 0, context.words
    is_capitalised = context.raw[start : start + 2].istitle()
    while count < 4 and end - start < _LONGEST_NAME and (word := _NAME_WORD.match(context.folded, end)):
        is_spelled = len(word[1].rstrip(".")) == 1 and not (count and word[1] in words("pii.LETTER_WORDS"))
        is_likely = is_firm or count == 1 or word[1] in words("identity.GIVEN_NAMES")
        is_name = context.raw[word.start(1)].isupper() if is_capitalised else is_likely
        if not is_name or (word[1] in words(*_NOT_NAMES) and not (is_spelled and is_firm)):
            break
        end, count = word.end(), count + (not is_spelled)
    return end


def _addresses(context: Context) -> Iterator[Found]:
    raw, folded, vocabulary = context.raw, context.folded, context.vocabulary
    places, number = [], vocabulary[number_words].opener
    for cue in vocabulary[_ADDRESS_CUE].finditer(folded):
        rest = vocabulary[_ADDRESS_REST].match(folded, cue.end())
        place = rest[0].rstrip(" ,'}") if rest else ""
        if place and (number.search(place) or raw[cue.end()].isupper() or has_han(place)):
            places.append((cue.end(), cue.end() + len(place)))
    for pattern in vocabulary[_Patterns].addresses if number.search(folded) else ():
        for address in pattern.finditer(folded):
            street = vocabulary[_STREET].ending(raw, max(0, address.start() - 70), address.start())
            places.append(((street or address).start(), address.end()))
    for start, end in places:
        yield start, town.end() if (town := vocabulary[_TOWN].match(raw, end)) else end, ""


def _birth_dates(context: Context) -> Iterator[Found]:
    folded, vocabulary = context.folded, context.vocabulary
    patterns, cue = vocabulary[_Patterns], vocabulary["identity.BIRTH_CUES"]
    for date in patterns.date.finditer(folded):
        (start, end), pieces = date.span(), len(patterns.date_piece.findall(date[0]))
        is_named = cue.search(folded, start - 30, start) or cue.search(folded, end, end + 6)
        is_long_ago = pieces > 2 and vocabulary["identity.BIRTH_YEARS"].search(date[0])
        if is_long_ago or (is_named and (pieces > 1 or len(date[0]) >= 6)):
            yield start, end, ""


BIRTH_DATE = KindRecord(name="BIRTH_DATE", find=_birth_dates, rank=2, is_hidden=False)
ADDRESS = KindRecord(name="ADDRESS", find=_addresses, rank=3, is_hidden=False)
NAME = KindRecord(name="NAME", find=_names, is_hidden=False)
