"""Telling at a glance that a text's numbers are all too small to be part of a value, as in "15 minutes"."""

import re

from earguard.core.pii.cues import UNITS, may_name_ending, says_over
from earguard.core.pii.edges import misheard_before, misheard_digits
from earguard.core.pii.words import either
from earguard.core.text.number_words import (
    MEANINGS,
    NUMBER,
    NUMERALS,
    OPENER,
    SCALE,
    SOUNDALIKE,
    WORD,
    ZERO,
    words_with,
)
from earguard.core.text.numbers import NumberRun, read_folded


def _characters(role: int, digits: str | None = None) -> str:
    words = (word for word, said in words_with(role).items() if digits in (None, said))
    return f"[{''.join(word for word in words if not word.isascii())}]"


def _latin(role: int) -> str:
    return either(word for word in words_with(role) if word.isascii())


_NUMERAL, _ZERO, _TENS = _characters(NUMBER), _characters(NUMBER, "0"), _characters(SCALE, "0")
# "15", "4.5", 二十五 or 三. With a zero after it, a ten says three digits.
_TWO_DIGITS = rf"(?:[0-9](?:[.-]?[0-9])?|{_NUMERAL}?{_TENS}(?:(?!{_ZERO}){_NUMERAL})?|{_NUMERAL})"
_SMALL = rf"(?>(?P<four>[0-9]{{2}}-?[0-9]{{2}})|[0-9]{{3}}|{_TWO_DIGITS}|{_latin(NUMBER)})"
# The characters that may stand inside a number in an unspaced script, and those that end it.
_INSIDE = re.escape(
    "".join({c for word in MEANINGS for c in word if not (c in NUMERALS or "a" <= c <= "z")} | {"\t"})
)
_GAP, _END = f"[{_INSIDE}]{{0,9}}+", rf"(?:[^{_INSIDE}{NUMERALS}0-9a-z]|\Z)"
_UNITS = {unit for unit in UNITS if unit[0].isalpha()}
_PLAIN_UNITS = {unit for unit in _UNITS if WORD.findall(unit)[0] not in MEANINGS}
# A unit that may itself be part of a number, as 个 is in 三个八, must have no number after it.
_UNIT = rf"[ -]?(?:{either(_PLAIN_UNITS)}|(?={either(_UNITS - _PLAIN_UNITS)}){_GAP}{_END})"
# Too far from the next number for one garbled character to join them.
_ALONE = rf"(?=[^\x00-\x7f])(?!{_characters(SOUNDALIKE)})(?:{_GAP}{_END}){{2}}"
# An "oh" that touches no digit.
_INTERJECTION = rf"{_latin(ZERO)}(?![ \t]*+{OPENER.pattern})"
# Most values are ruled out sooner by this than by all the rest.
_MORE_GROUPS = r"[0-9]++[ ,.)-]{1,3}+[0-9](?:[0-9]{2}|[ .-][0-9])"
_MORE_WORDS = f"[a-z]++ (?:{_latin(NUMBER)}|{_latin(ZERO)})"
_LONGER = rf"{_NUMERAL}{{2}}|[0-9]{{5}}|{_MORE_GROUPS}|{_MORE_WORDS}"
_FORMS = (f"{_SMALL}(?={_UNIT})", f"(?P<bare>(?>{_TWO_DIGITS}))(?={_ALONE})", _INTERJECTION)
_COUNT = re.compile(f"(?!{_LONGER})(?:{'|'.join(_FORMS)})")

_SPOKEN_WORDS = frozenset(
    word.encode() for word, (role, said) in MEANINGS.items() if said and role != SOUNDALIKE
)
_SPOKEN_DIGITS = frozenset(word.encode() for word, said in words_with(NUMBER, ZERO).items() if len(said) == 1)


def has_one_digit(text: str, words: list[bytes], *, is_turn: bool = False) -> bool:
    """Whether a folded Latin text has one digit in all, with which no code or dictation can begin."""
    if not text.isascii() or (count := len(text) - len(text.encode().translate(None, b"0123456789"))) > 1:
        return False
    spoken = _SPOKEN_WORDS.intersection(words)
    if not spoken <= _SPOKEN_DIGITS or count + sum(map(words.count, spoken)) != 1:
        return False
    last = words[-1].decode()
    if is_turn and not (text.rstrip(" ,.?!")[-1].isalpha() and says_over(0, last)):
        return False
    # A spoken digit with only misheard ones after it may be a code.
    return bool(count) or not (last in MEANINGS or misheard_digits(last))


def runs_unless_counts(text: str, asked: str, *, is_turn: bool = False) -> list[NumberRun]:
    """`read_folded`, or nothing if no number in the text can be a value, repeat one or begin one."""
    first = opener = OPENER.search(text)
    while opener:
        count = _COUNT.match(text, opener.start())
        if not count or _may_be_more(count, asked):
            break
        opener = OPENER.search(text, count.end())
        # A number that closes a turn may begin a dictation.
        if not opener and (not is_turn or says_over(0, text[count.end() :])):
            return []
    return read_folded(text, first) if first else []


def is_count(run: NumberRun, text: str, asked: str) -> bool:
    count = _COUNT.match(text, run.start)
    return count is not None and count.end() == run.end and not _may_be_more(count, asked)


def _may_be_more(count: re.Match[str], asked: str) -> bool:
    """With misheard digits before it, or as the last four digits of an identity number."""
    text, start = count.string, count.start()
    if count["four"] and may_name_ending(text, start, asked):
        return True
    if count.end() - start == 1 and count[0] not in _TENS and not text.isascii():
        return False
    misheard = misheard_before(text, start, 0)
    # One more digit makes no whole value of an amount, as in "for 15 minutes".
    return bool(misheard) and sum([len(part[2]) for part in misheard]) > (0 if count["bare"] else 1)
