"""International bank account numbers, written or spelled out."""

import re

from earguard.core.pii.cues import OTHER, Context
from earguard.core.pii.garbled_numbers import end_of_digits
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.iban import IBAN, length_in
from earguard.core.pii.spans import Span
from earguard.core.pii.words import COMMON_WORDS, either, keyed, listed
from earguard.core.text.number_words import OPENER
from earguard.core.text.numbers import read_folded

_REACH, _WRITTEN_REACH, _CUE_REACH = 300, 80, 48
_SHORTEST_MISHEARD, _MOST_SLIPS = 12, 4

_ALPHABET = frozenset(listed("SPELLING_ALPHABET"))
_LETTER = rf"(?:{either(_ALPHABET)}|[a-z])"
_OPENING = re.compile(rf"(?<![a-z0-9'])({_LETTER})[ .,-]{{0,2}}({_LETTER})[ .,-]{{0,2}}(?={OPENER.pattern})")
_PLAIN_OPENING = re.compile(rf"(?<![a-z0-9'])([a-z]) ?([a-z]) ?(?=[0-9]{{2}}|(?<= . )(?:{OPENER.pattern}))")
# That is slow to search for, and these are not.
_AFTER_SPELLED_COUNTRY = re.compile(f" [a-z] {OPENER.pattern}")
_AFTER_WRITTEN_COUNTRY = re.compile(r"[0-9][0-9](?:(?<=[a-z]..)|(?<=[a-z] ..))")
_CUE = re.compile(
    either(phrase for kind, phrases in keyed("CUES") if kind == Kind.IBAN for phrase in phrases)
)
_ACCOUNT = re.compile(either(listed("ACCOUNT_CUES")))
_LETTERS = re.compile(r"[ .,-]{0,2}([a-z]+)")
_ONLY_LETTERS = re.compile(r"([a-z](?:[ .,-]{1,2}[a-z]){1,9})\.?")
_GAP = re.compile(r"[ .,-]{0,2}")


def find_ibans(text: str, asked: str) -> list[Span]:
    """The IBANs in a folded text. `asked` is folded too."""
    spans: list[Span] = []
    spoken = _CUE.search(asked) or _CUE.search(text)
    if not (spoken or _AFTER_SPELLED_COUNTRY.search(text) or _AFTER_WRITTEN_COUNTRY.search(text)):
        return spans
    for opening in (_OPENING if spoken else _PLAIN_OPENING).finditer(text):
        start, country = opening.start(), opening[1][0] + opening[2][0]
        is_word = opening[0][:2] in COMMON_WORDS and opening[0][2:3] == " "
        if not length_in(country) or is_word or (spans and start < spans[-1].end):
            continue
        reach = _WRITTEN_REACH if text[opening.end() : opening.end() + 2].isdigit() else _REACH
        length, rest = _rest(text[opening.end() : opening.end() + reach], length_in(country) - 2)
        value = (country + rest).upper()
        introduced = spoken and _CUE.search(f"{asked} {text[max(0, start - _CUE_REACH) : start]}")
        # Fewer may be the first piece of a dictation.
        enough = len(value) >= _SHORTEST_MISHEARD or (
            len(value) >= 4 and len(text) - opening.end() - length < 2
        )
        is_valid = IBAN.is_whole(value)
        if is_valid or (introduced and enough) or _is_mistyped(value, text, start, asked):
            end = opening.end() + length
            spans.append(Span(Kind.IBAN, start, end if is_valid else end_of_digits(text, end), value))
    return spans


def _is_mistyped(value: str, text: str, start: int, asked: str) -> bool:
    """A country, check digits and about that country's length, but a wrong checksum."""
    if abs(len(value) - full_length(value)) > _MOST_SLIPS or not value[2:4].isdigit() or len(value) < 15:
        return False
    if _ACCOUNT.search(f"{asked} {text[max(0, start - _CUE_REACH) : start]}"):
        return True
    context = Context(text, asked)
    return not any(cue.kind == OTHER for cue in [*context.before(start), *context.asked])


def _rest(text: str, wanted: int) -> tuple[int, str]:
    """How much of `text` spells about `wanted` characters, and those characters."""
    runs = {run.start: run for run in read_folded(text)}
    position, end, value, kept = 0, 0, "", ""
    while len(value) < wanted:
        gap = _GAP.match(text, position)
        if run := runs.get(gap.end() if gap else position):
            position, value = run.end, value + run.digits
        elif (letters := _LETTERS.match(text, position)) and _may_be_code(letters, text):
            position, value = (
                letters.end(),
                value + (letters[1][0] if letters[1] in _ALPHABET else letters[1]),
            )
            if len(value) != wanted:
                continue
        else:
            break
        end, kept = position, value
    return end, kept


def spelled_piece(text: str, so_far: str) -> Span | None:
    """Letters and digits at the start of a folded text, as more of the IBAN that began with `so_far`."""
    if letters := _ONLY_LETTERS.fullmatch(text):
        return Span(Kind.IBAN, 0, letters.end(1), so_far + _GAP.sub("", letters[1]).upper())
    length, rest = _rest(text, full_length(so_far) - len(so_far))
    is_mixed = not rest.isdigit() and not rest.isalpha()
    return (
        Span(Kind.IBAN, 0, length, so_far + rest.upper()) if is_mixed or (rest and text[1:2] == " ") else None
    )


def _may_be_code(letters: re.Match[str], text: str) -> bool:
    word = letters[1]
    touches_digit = letters[0] == word or text[letters.end() : letters.end() + 1].isdigit()
    return (
        touches_digit or len(word) == 1 or word in _ALPHABET or (len(word) <= 4 and word not in COMMON_WORDS)
    )


def full_length(value: str) -> int:
    return length_in(value[:2])
