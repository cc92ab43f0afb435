"""International bank account numbers, written or spelled out."""

import re
from collections.abc import Iterator
from functools import cache

from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER, meanings_in
from earguard.core.pii.kinds.record import Found, KindRecord
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.vocabulary import Vocabulary

_REACH, _CUE_REACH = 300, 48
_SHORTEST_MISHEARD, _MOST_SLIPS = 12, 4
# The last two words or letters before some digits.
_COUNTRY = re.compile(r"(?<![a-z0-9'])([a-z]|[a-z]{2,9}(?=[ .,-]))[ .,-]{0,2}([a-z]{1,9})[ .,-]{0,2}\Z")
_GAP = re.compile(r"[ .,-]{0,2}")
_WORD = re.compile(r"[a-z]+")


@cache
def length_in(country: str) -> int:
    """Of a country's IBANs, or 0 if it has none. The registry gives a layout such as "4!a6!n8!n"."""
    layout = numdb.get("iban").info(country.upper())[0][1].get("bban") if country else None
    return 4 + sum(map(int, re.findall("[0-9]+", layout))) if layout else 0


def _letters(vocabulary: Vocabulary) -> dict[str, str]:
    alphabet = {word: word[0] for word in vocabulary.words("pii.SPELLING_ALPHABET")}
    return alphabet | meanings_in(vocabulary, "pii.LETTER_NAMES")


def _find(context: Context) -> Iterator[Found]:
    text, vocabulary, end = context.folded, context.vocabulary, 0
    for run in context.runs:
        floor = max(end, run.start - _CUE_REACH)
        before = f"{context.question} {text[floor : run.start]}"
        is_named = vocabulary["pii.CUES.IBAN"].search(before) is not None
        if run.start < end or not (opening := _opening(context, floor, run.start, is_named)):
            continue
        start, country = opening
        length, rest = spelled_rest(text[run.start : run.start + _REACH], length_in(country) - 2, vocabulary)
        value, stop = (country + rest).upper(), run.start + length
        # A few characters that end the text may be the first piece of a dictation.
        is_enough = len(value) >= _SHORTEST_MISHEARD or (len(value) >= 4 and len(text) - stop < 2)
        is_word = text[start : start + 3].removesuffix(" ") in vocabulary.words("pii.COMMON_WORDS")
        is_likely = (is_named and is_enough) or _is_mistyped(value, start, before, context)
        if IBAN.is_whole(value) or (is_likely and not is_word):
            yield start, (end := stop), value


def _opening(context: Context, floor: int, digits: int, is_named: bool) -> tuple[int, str] | None:
    """Where the country before some digits starts, and its code."""
    letters = context.vocabulary[_letters]
    if country := _COUNTRY.search(context.folded, max(floor, digits - 24), digits):
        first, second = country.groups()
        code = second if len(second) == 2 and second not in letters else ""
        start = country.start(2) if code else country.start()
        code = code or letters.get(first, first) + letters.get(second, second)
        is_plain = len(context.folded[start:digits].replace(" ", "")) == 2 and (
            context.folded[digits : digits + 2].isdigit() or context.folded[start + 1] == " "
        )
        return (start, code) if len(code) == 2 and length_in(code) and (is_named or is_plain) else None
    return None


def _is_mistyped(value: str, start: int, before: str, context: Context) -> bool:
    """A country, check digits and about that country's length, but a wrong checksum."""
    if abs(len(value) - length_in(value[:2])) > _MOST_SLIPS or not value[2:4].isdigit() or len(value) < 15:
        return False
    is_other = any(cue.kind == OTHER for cue in (*context.before(start), *context.asked))
    return not is_other or context.vocabulary["pii.ACCOUNT_CUES"].search(before) is not None


def spelled_rest(text: str, wanted: int, vocabulary: Vocabulary) -> tuple[int, str]:
    """How much of a folded text spells about `wanted` letters and digits, and those."""
    runs, letters = {run.start: run for run in read_numbers(text, vocabulary)}, vocabulary[_letters]
    position, end, value, kept = 0, 0, "", ""
    while len(value) < wanted and (gap := _GAP.match(text, position)):
        if run := runs.get(gap.end()):
            position, value = run.end, value + run.digits
        elif word := _WORD.match(text, gap.end()):
            position, said = word.end(), letters.get(word[0], word[0])
            is_short = len(said) == 1 or (len(said) <= 4 and said not in vocabulary.words("pii.COMMON_WORDS"))
            if not (is_short or not gap[0] or text[position : position + 1].isdigit()):
                break
            value += said
        else:
            break
        # Letters belong to it only if digits follow them, or they complete it.
        if run or len(value) == wanted:
            end, kept = position, value
    return end, kept


IBAN: KindRecord = KindRecord(
    name="IBAN",
    find=_find,
    lengths=range(10, 35),
    shortest_alone=10,
    shape="[A-Z]{2}[0-9A-Z]+",
    checksum=lambda value: len(value) == length_in(value[:2]) and mod_97_10.is_valid(value[4:] + value[:4]),
    full_length=lambda value: length_in(value[:2]),
    may_be_public=True,
)
