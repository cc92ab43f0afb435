"""International bank account numbers, written or spelled out."""

import re
from collections.abc import Iterator
from functools import cache

from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from earguard.core.pii.clues import number_clues
from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER
from earguard.core.pii.identifiers import STRUCK
from earguard.core.pii.kinds.record import Found, KindRecord
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.packs.vocabulary import Vocabulary

_REACH, _CUE_REACH = 300, 48
_SHORTEST_MISHEARD, _MOST_SLIPS = 12, 4
# The last two words or letters before some digits.
_COUNTRY = re.compile(r"(?<![a-z0-9'])([a-z]|[a-z]{2,9}(?=[ .,-]))[ .,-]{0,2}([a-z]{1,9})[ .,-]{0,2}\Z")
_GAP = re.compile(r"[ .,-]{0,2}")
# Letters that touch a figure, or a word that is no everyday one.
_BANK_CODE = "[a-z]+(?=([0-9]))|(?<=[0-9])[a-z]+|(?!(?=[a-z]{2}){pii.COMMON_WORDS})[a-z]+"


@cache
def length_in(country: str) -> int:
    """Of a country's IBANs, or 0 if it has none. The registry gives a layout such as "4!a6!n8!n"."""
    layout = numdb.get("iban").info(country.upper())[0][1].get("bban") if country else None
    return 4 + sum(map(int, re.findall("[0-9]+", layout))) if layout else 0


def _letters(vocabulary: Vocabulary) -> dict[str, str]:
    alphabet = {word: word[0] for word in vocabulary.words("pii.SPELLING_ALPHABET")}
    return alphabet | vocabulary.keys_by_phrase("pii.LETTER_NAMES")


def _find(context: Context) -> Iterator[Found]:
    text, vocabulary, letters, end = context.folded, context.vocabulary, context.vocabulary[_letters], 0
    for run in context.with_identifiers().runs:
        if not (said := _COUNTRY.search(text, max(end, run.start - 24), run.start)):
            continue
        first, second = letters.get(said[1], said[1]), letters.get(said[2], said[2])
        country, start = (second, said.start(2)) if len(second) == 2 else (first + second, said.start())
        if len(country) != 2 or not length_in(country):
            continue
        # In "card no. 4111 ..." the country isn't Norway.
        is_word = context.match_at("(?=[a-z]{2}[ .,-]){pii.COMMON_WORDS}", start)
        if is_word and context.raw[start].islower():
            continue
        length, rest = spelled_rest(text[run.start : run.start + _REACH], length_in(country) - 2, vocabulary)
        value, stop = (country + rest).upper(), run.start + length
        # A hash may begin like one, and one in 97 such beginnings has the right checksum.
        is_like = context.raw[start:stop].isupper() or IBAN.is_whole(value)
        is_apart = is_like and not context.match_at(f"[a-z{STRUCK}]", stop)
        if context.text[run.start] == STRUCK and not (is_apart or _is_named(start, context)):
            continue
        if IBAN.is_whole(value) or (not is_word and _is_likely(value, start, len(text) - stop < 2, context)):
            yield start, (end := stop), value


def _is_named(start: int, context: Context) -> bool:
    return any(cue.kind == IBAN.name for cue in (*context.before(start), *context.asked))


def _is_likely(value: str, start: int, ends_text: bool, context: Context) -> bool:
    """Whether a value with a wrong checksum is one all the same."""
    before = f"{context.question} {context.folded[max(0, start - _CUE_REACH) : start]}"
    if context.vocabulary["pii.CUES.IBAN"].search(before):
        # A few characters that end the text may be the first piece of a dictation.
        return len(value) >= (4 if ends_text else _SHORTEST_MISHEARD)
    if abs(len(value) - length_in(value[:2])) > _MOST_SLIPS or not value[2:4].isdigit() or len(value) < 15:
        return False
    is_other = any(cue.kind == OTHER for cue in (*context.before(start), *context.asked))
    return not is_other or context.vocabulary["pii.ACCOUNT_CUES"].search(before) is not None


def spelled_rest(text: str, wanted: int, vocabulary: Vocabulary) -> tuple[int, str]:
    """Read about `wanted` letters and digits from a folded text. Gives where they end, and what they are."""
    runs, letters = {run.start: run for run in read_numbers(text, vocabulary)}, vocabulary[_letters]
    position, end, value, kept = 0, 0, "", ""
    while len(value) < wanted and (gap := _GAP.match(text, position)):
        run, word = runs.get(gap.end()), vocabulary[_BANK_CODE].match(text, gap.end())
        if run:
            position, value = run.end, value + run.digits
        elif word and (len(word[0]) <= 4 or word[0] in letters or word[1] or not gap[0]):
            position, value = word.end(), value + letters.get(word[0], word[0])
        else:
            break
        # Letters belong to it only if digits follow them, or they complete it.
        if run or len(value) == wanted:
            end, kept = position, value
    return end, kept


IBAN: KindRecord = KindRecord(
    name="IBAN",
    find=_find,
    clues=number_clues,
    lengths=range(10, 35),
    shortest_alone=10,
    shape="[A-Z]{2}[0-9A-Z]+",
    checksum=lambda value: len(value) == length_in(value[:2]) and mod_97_10.is_valid(value[4:] + value[:4]),
    full_length=lambda value: length_in(value[:2]),
    may_be_public=True,
)
