"""Figures that are part of something longer: an order code, a waybill, a user name, a hash or a URL."""

import re

from earguard.core.pii.cues import ENDING, OTHER, CueReader
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

STRUCK = "~"
_CLUE = re.compile(r"[a-z][-_/=#]?[0-9]|[0-9](?:[a-z]|_|-[a-z])|://")
_WHOLE = re.compile(
    r"(?<![a-z0-9])(?:(?P<url>(?:[a-z]{2,8}://|www\.|/[a-z]{2,24}/|[a-z0-9]{2,40}\.[a-z]{2,4}/)[!#-&*-;=?-z~]++)"
    r"|[a-z0-9]++(?:[-_][a-z0-9]++)*+)"
)
# Only a stretch of ASCII with a figure or an escape in it has anything to strike.
_WITH_FIGURE = re.compile("(?<![!-~])[!-$&-/:-~]*+[0-9%][!-~]*+")
_FIGURES, _LETTERS = re.compile("[0-9]+"), re.compile("[a-z]+")
# In a URL, these are a value whatever the rest is: "?phone=415-555-0123", "/+14155550123".
_IN_URL = re.compile(r"%(?!2b)[0-9a-f]{2}|(?P<plus>\+|%2b)?[0-9]+(?:[-+][0-9]+)*")
_AMID_NUMBER = re.compile(r"(?<=\+)|(?<=[0-9]\.)[0-9]")
_HYPHEN_AT_LETTER = re.compile("^[a-z]+-|-[a-z]+[0-9]*$")
# A group of digits that was heard as a word.
_GARBLED_PHONE = re.compile("[2-9][0-9]{2}(?:-[0-9]{3,4}){0,2}-[a-z]{4,}")
# The end of "082 490 1693-Office".
_LABELLED_PHONE = "[0-9-]+{pii.CUES.PHONE fields.PHONE_OWNERS}"
_CAPITAL = re.compile("(?<![A-Za-z])(?![OX])[A-Z](?![A-Za-z])")
_HEX = re.compile("[0-9a-f]+")
_HASH_LENGTHS = frozenset([20, 24, 32, 40, 56, 64, 96, 128])
_STRIKE = str.maketrans("0123456789", STRUCK * 10)
_REACH, _SHORTEST_CODE, _SHORTEST_NUMBER = 32, 6, 9


def without_identifiers(text: str, raw: str, reader: CueReader, vocabulary: Vocabulary) -> str:
    """`text` with their figures struck out, so that no finder of numbers takes a piece of one."""
    if not _CLUE.search(text):
        return text

    def strike(whole: re.Match[str]) -> str:
        if whole["url"]:
            return _IN_URL.sub(lambda part: _in_url(part, reader), whole[0])
        is_one = _CLUE.search(whole[0]) and _is_identifier(whole, raw, reader, vocabulary)
        return whole[0].translate(_STRIKE) if is_one else whole[0]

    parts, done = list[str](), 0
    for stretch in _WITH_FIGURE.finditer(text):
        for whole in _WHOLE.finditer(text, *stretch.span()):
            parts += text[done : whole.start()], strike(whole)
            done = whole.end()
    return "".join([*parts, text[done:]])


def _in_url(part: re.Match[str], reader: CueReader) -> str:
    if part["plus"]:
        return part[0].replace("%2b", "  +")
    is_value = part[0][0] != "%" and len(part[0]) > 2 and _is_named(part.string, part.start(), reader)
    return part[0] if is_value else STRUCK * len(part[0])


def _is_named(text: str, start: int, reader: CueReader) -> bool:
    cues = reader.cues_in(text[max(start - _REACH, 0) : start], 0)
    return any(cue.firm and not cue.distance and cue.kind not in (OTHER, ENDING) for cue in cues)


def _is_identifier(whole: re.Match[str], raw: str, reader: CueReader, vocabulary: Vocabulary) -> bool:
    """Recognisers also run words into numbers, and write "555-oh-123", so its letters must be no words."""
    token, start = whole[0], whole.start()
    is_phone = _AMID_NUMBER.match(whole.string, start) or vocabulary[_LABELLED_PHONE].fullmatch(token)
    if is_phone or not (first := _FIGURES.search(token)):
        return False
    prefix, words = token[: first.start()], _LETTERS.findall(token)
    if len(token) in _HASH_LENGTHS and _HEX.fullmatch(token):
        return not _is_named(whole.string, start, reader)
    has_cue = any(cue.kind != OTHER and not cue.distance for cue in reader.cues_in(prefix[-_REACH:], 0))
    if "_" in token:
        # "phone_4155550123" is a phone, and "credit_card_7815826" is a card's id.
        return not (has_cue and len(first[0]) >= _SHORTEST_NUMBER)
    # A capital is a letter, though "a" is a word. O may be a zero, and X an extension or a check letter.
    is_lettered = _CAPITAL.search(raw[start : whole.end()])
    is_words = not is_lettered and vocabulary[_known_words].issuperset(words)
    if has_cue or is_words or (len(prefix) < 3 and _is_named(whole.string, start, reader)):
        return False
    # "Mymobilis404-5197" is grouped as speech is.
    is_marked = _HYPHEN_AT_LETTER.search(token) or raw[start : start + len(prefix)].isupper()
    is_spoken = "-" in token and (not is_marked or _GARBLED_PHONE.fullmatch(token))
    return (
        len(token) >= _SHORTEST_CODE and not is_spoken and bool(prefix or not token[first.end() :].isalpha())
    )


def _known_words(vocabulary: Vocabulary) -> frozenset[str]:
    lists = (
        "pii.COMMON_WORDS",
        "pii.GLUE",
        "pii.LABELS",
        "pii.EXTENSIONS",
        "pii.LOST_ZEROS",
        "pii.EXPIRY_CUES",
    )
    return vocabulary.words(*lists).union(vocabulary[number_words].meanings)
