"""Names, addresses and birth dates. They are masked in logs only, from their cues, so some are missed."""

import re
from collections.abc import Iterator

from earguard.core.pii.kinds import Kind
from earguard.core.pii.spans import BLANK, Span, blank, in_order, tokens_in
from earguard.core.pii.words import COMMON_WORDS, either, field_words, keyed, listed
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENERS

_NUMBER_WORD = either(word for word in OPENERS if word.isascii())
_NUMBER = rf"(?:[0-9{NUMERALS}]{{1,8}}+|{_NUMBER_WORD}(?:[ -]{_NUMBER_WORD}){{0,5}})"
_PLACE_WORD = rf"(?!{either(COMMON_WORDS | set(listed('UNITS', 'DATE_LINKS')))} )[\w'.]{{1,20}}"
_LEAD = r"[\"']?[ ,:=]*[\"']?"

_NAME_CUE = re.compile(
    rf"(?:(?P<firm>{either(listed('NAME_CUES'))}|{either(listed('TITLES'))}\.?(?= )|\bname[\"']? ?[:=])"
    rf"|{either(listed('WEAK_NAME_CUES'))}){_LEAD}"
)
_NAME_PATTERNS = [re.compile(pattern) for pattern in listed("NAME_PATTERNS")]
_NAME_WORD = re.compile(r" ?([a-zà-ɏ]{1,30}(?:['-][a-zà-ɏ]{2,30}){0,2}(?:(?<=\b.)\.)?)")
_GIVEN_NAMES = frozenset(listed("GIVEN_NAMES"))
_GIVEN_NAME = re.compile(either(_GIVEN_NAMES))
_NOT_NAMES = COMMON_WORDS | set(listed("TITLES", "COPULAS"))
_NOT_FULL_NAMES = (
    _NOT_NAMES | set(listed("DATE_WORDS", "TITLE_WORDS", "OTHER_CUES", "UNITS", "LABELS")) | OPENERS
)
_UPPER, _LOWER = ("".join(filter(case, map(chr, range(0x500)))) for case in (str.isupper, str.islower))
_TITLE_CASE = rf"[{_UPPER}][{_LOWER}]{{1,20}}+(?:[-']?[{_UPPER}][{_LOWER}]{{1,20}}+)?"
_CAPITALISED = re.compile(rf"\b{_TITLE_CASE}(?: {{1,2}}(?:[A-Z]\.? )?{_TITLE_CASE}){{1,5}}\b")
_UNSPACED = re.compile(r"\S{2,}")

_ADDRESS_CUE = re.compile(rf"(?:{either(listed('ADDRESS_CUES'))}|\b(?:address|zip)[\"']? ?[:=]\n?){_LEAD}")
_ADDRESS_REST = re.compile(
    rf"(?:(?!{either(listed('CLAUSE_OPENERS'))})(?:[^\"\n\0.?!。;]|\.(?! [a-z]|\Z))){{2,120}}"
)
_ADDRESS_PATTERNS = [
    re.compile(form.format(number=_NUMBER, word=_PLACE_WORD)) for form in listed("ADDRESS_PATTERNS")
]
_STREET_REACH = 70
_STREET_BEFORE = re.compile(
    r"\b[0-9][\w.'-]*+(?: [\w.'-]++){0,7}[\s,>]{1,4}\Z|\b[A-Z]\w++ [0-9]++[\s,>]{1,4}\Z"
)
_TOWN = re.compile(rf"(?:\.?[\s,>]{{1,6}}(?!I\b)[{_UPPER}0-9(][\w'()-]{{0,30}}){{1,8}}")
_ANY_NUMBER = re.compile(_NUMBER)

_DATE_WORD = either(listed("DATE_WORDS"))
_DATE_PIECE = rf"(?:[0-9{NUMERALS}]{{1,8}}+|{_DATE_WORD}|{_NUMBER_WORD})"
_DATE_LINK = either(listed("DATE_LINKS"), whole=False)
_DATE = re.compile(
    rf"{_DATE_PIECE}(?:(?:[ ,./-]{{0,2}}{_DATE_LINK}){{0,3}}[ ,./-]{{0,2}}{_DATE_PIECE}){{0,12}}"
    rf"(?:{_DATE_LINK}(?![a-z]))?"
)
_BIRTH_CUE = re.compile(either(listed("BIRTH_CUES")))
# A whole date this long ago is, on a call, somebody's birthday.
_BIRTH_YEAR = re.compile(r"(?<![0-9])(?:19[0-9]{2}|200[0-9]|201[0-5])(?![0-9])|nineteen [a-z]+ty|一九")
_DATE_PIECES = re.compile(_DATE_PIECE)
_CUE_REACH = 30

_ASKS = [(Kind[kind], re.compile(either(phrases))) for kind, phrases in keyed("ASKS")]
_FIELDS = {field: Kind[kind] for kind, fields in keyed("FIELD_NAMES") for field in fields}
_LONGEST_ANSWER = 120


def find_identity(text: str, asked: str = "") -> list[Span]:
    """The names, addresses and birth dates in a text whose hidden kinds are already masked."""
    tokens = tokens_in(text)
    folded = blank(fold(text), tokens)
    if not tokens and (kind := _asked_for(asked)) and 0 < len(text.strip()) <= _LONGEST_ANSWER:
        return [Span(kind, 0, len(text))]
    places = [*_birth_dates(folded), *_addresses(text, folded)]
    return in_order([*places, *_names(text, blank(folded, in_order(places)))])


def _asked_for(asked: str) -> Kind | None:
    question = field_words(asked) or fold(asked[-_LONGEST_ANSWER:])
    return _FIELDS.get(question) or next((kind for kind, asks in _ASKS if asks.search(question)), None)


def _names(text: str, folded: str) -> Iterator[Span]:
    for pattern in _NAME_PATTERNS:
        yield from (Span(Kind.NAME, *name.span("value")) for name in pattern.finditer(folded))
    for cue in _NAME_CUE.finditer(folded):
        if (end := _name_end(text, folded, cue.end(), firm=bool(cue["firm"]))) > cue.end():
            yield Span(Kind.NAME, cue.end(), end)
    yield from _full_names(text, folded)
    for given in _GIVEN_NAME.finditer(folded):
        if text[given.start()].isupper() or given.start() == 0:
            yield Span(
                Kind.NAME, given.start(), max(given.end(), _name_end(text, folded, given.start(), firm=False))
            )


def _full_names(text: str, folded: str) -> Iterator[Span]:
    """Two or three capitalised words in a row, none of them an everyday one. Some will be places or firms."""
    for row in _CAPITALISED.finditer(text):
        words = [word for word in _UNSPACED.finditer(folded, *row.span()) if word[0] not in _NOT_FULL_NAMES]
        if 2 <= len(words) <= 4 and BLANK not in folded[row.start() : row.end()]:
            yield Span(Kind.NAME, words[0].start(), words[-1].end())


def _name_end(text: str, folded: str, start: int, *, firm: bool) -> int:
    """Where the name that begins at `start` ends. Where the text has capitals, they decide."""
    end, count, capitalised = start, 0, text[start : start + 2].istitle()
    while count < 4 and end - start < _LONGEST_ANSWER and (word := _NAME_WORD.match(folded, end)):
        spelled = len(word[1].rstrip(".")) == 1 and (word[1] not in "ai" or not count)
        if word[1] in _NOT_NAMES and not (spelled and firm):
            break
        if capitalised and not text[word.start(1)].isupper():
            break
        if not (capitalised or firm or (count == 1 or word[1] in _GIVEN_NAMES)):
            break
        end, count = word.end(), count + (not spelled)
    return end


def _addresses(text: str, folded: str) -> Iterator[Span]:
    for cue in _ADDRESS_CUE.finditer(folded):
        if rest := _ADDRESS_REST.match(folded, cue.end()):
            place = rest[0].rstrip(" ,'}")
            if place and (_ANY_NUMBER.search(place) or text[rest.start()].isupper() or not place.isascii()):
                yield Span(Kind.ADDRESS, rest.start(), _town_end(text, rest.start() + len(place)))
    if _ANY_NUMBER.search(folded):
        for pattern in _ADDRESS_PATTERNS:
            for address in pattern.finditer(folded):
                yield Span(Kind.ADDRESS, _street_start(text, address.start()), _town_end(text, address.end()))


def _street_start(text: str, start: int) -> int:
    """Back over the street that comes before "Apt. 4", as in "Storgatan 52"."""
    street = _STREET_BEFORE.search(text, max(0, start - _STREET_REACH), start)
    return street.start() if street else start


def _town_end(text: str, end: int) -> int:
    """On over the capitalised town, region and postcode."""
    town = _TOWN.match(text, end)
    return town.end() if town else end


def _birth_dates(folded: str) -> Iterator[Span]:
    for date in _DATE.finditer(folded):
        start, end = date.span()
        pieces = len(_DATE_PIECES.findall(date[0]))
        introduced = _BIRTH_CUE.search(folded, max(0, start - _CUE_REACH), start) or _BIRTH_CUE.search(
            folded, end, end + 6
        )
        if (introduced and (pieces > 1 or len(date[0]) >= 6)) or (pieces > 2 and _BIRTH_YEAR.search(date[0])):
            yield Span(Kind.BIRTH_DATE, start, end)
