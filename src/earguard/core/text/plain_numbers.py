"""The short way to read the commonest numbers, which are one digit, pair or group after another.

It reads them as `number_parts` does, and stops at whatever needs working out.
"""

import codecs
import re
from collections.abc import Iterable, Sequence

from earguard.core.text.number_parts import TENS, Part
from earguard.core.text.number_words import (
    FILLER,
    MEANINGS,
    NUMBER,
    PAUSES,
    REPEAT,
    SOUNDALIKE,
    WORD,
    WRITTEN,
    ZERO,
    words_with,
)


def _words(wanted: int) -> dict[str, str]:
    return {word: digits for word, digits in words_with(wanted).items() if " " not in word}


_ZEROS, _REPEATS, _FILLERS = _words(ZERO), _words(REPEAT), _words(FILLER)
_TENS = {word: digits for word, digits in _words(NUMBER).items() if digits in TENS}
_NUMBERS = {word: digits for word, digits in _words(NUMBER).items() if word not in _TENS}
_SINGLES = {word: digit for word, digit in (_NUMBERS | _ZEROS).items() if len(digit) == 1 and word.isascii()}
_UNITS = {word: digit for word, digit in _SINGLES.items() if digit != "0"}
_DIGITS = {
    **_ZEROS,
    **_NUMBERS,
    **_TENS,
    **{f"{a} {b}": digit * int(times) for a, times in _REPEATS.items() for b, digit in _SINGLES.items()},
    **{a + gap + b: ten[0] + unit for a, ten in _TENS.items() for gap in " -" for b, unit in _UNITS.items()},
}
_IN_FIGURES = dict.fromkeys([" ", *PAUSES, *_FILLERS], "") | _DIGITS
# Characters become figures by way of a byte each, since `str.translate` is slow outside ASCII.
_CHARACTERS = "\0" + "".join(word for word in _IN_FIGURES if len(word) == 1)
_AS_BYTES = codecs.charmap_build(_CHARACTERS.ljust(256, "\ufffe"))
_AS_FIGURES = "".join(_IN_FIGURES.get(character) or " " for character in _CHARACTERS).ljust(256).encode()
_LATIN_PAUSES = "".join(filter(str.isascii, PAUSES))
_AS_SPACES = bytes.maketrans(_LATIN_PAUSES.encode(), b" " * len(_LATIN_PAUSES))
_PHRASES = [phrase.partition(" ") for phrase in MEANINGS if " " in phrase]


def _latin(words: Iterable[str]) -> str:
    """A pattern for the Latin ones, except where they open a phrase such as "one moment"."""
    alternatives = (
        word + "".join(f"(?! {rest})" for first, _, rest in _PHRASES if first == word)
        for word in sorted(words, key=len)
        if word.isascii() and word.isalpha()
    )
    return f"(?:{'|'.join(alternatives)})(?![a-z])"


def _characters(words: Iterable[str]) -> str:
    return "".join(word for word in words if len(word) == 1 and not word.isascii())


_PAIR = f"{_latin(_REPEATS)} {_latin(_SINGLES)}|{_latin(_TENS)}[ -]{_latin(_UNITS)}"


def _pattern() -> str:
    """It ends in a sure digit, which an "oh" is only if it touches one."""
    numeral, pause = f"[{_characters(_NUMBERS)}]", f"[ {re.escape(PAUSES)}{_characters(_FILLERS)}]"
    in_numerals = f"{numeral}++(?:{pause}{{1,4}}+{numeral}++)*+"
    tens_alone = rf"{_latin(_TENS)}(?![ \t-]*+{_latin(_UNITS)})"
    group = f"(?:{_latin(_NUMBERS)}|[0-9]++|{_PAIR}|{tens_alone})"
    gap = f"[ {re.escape(_LATIN_PAUSES)}]{{1,2}}+ ?+"
    between = f"{_latin([*_ZEROS, *_FILLERS])}{gap}"
    after_no_zero = "".join(rf"(?<!\b{zero})" for zero in _ZEROS)
    closing = f"(?:{after_no_zero}(?: {_latin(_ZEROS)}){{1,2}}+)?+"
    in_latin = f"(?:{_latin(_ZEROS)} )?+{group}(?:{gap}(?:{group}|(?:{between}){{1,2}}+{group}))*+{closing}"
    phrase_starts = {phrase[0] for phrase in MEANINGS if len(phrase) > 1}
    no_digit = re.escape(PAUSES) + _characters({*_FILLERS, *_words(SOUNDALIKE)} - phrase_starts)
    return rf"(?:({in_numerals})|({in_latin}))[ \t{no_digit}]*+({WORD.pattern}|)"


_PLAIN = re.compile(_pattern())
_GROUP = re.compile(f"([0-9]+|{_PAIR}|[a-z]+)[^0-9a-z]*")
_PAIR_OPENERS = frozenset([*_REPEATS, *_TENS])


def plain_number(text: str, start: int) -> tuple[str, str, Sequence[str], str] | None:
    """As much of a folded text from `start` on as needs no working out.

    That is the text itself, its digits, those of each part, and the next word that may add to it.
    """
    if not (plain := _PLAIN.match(text, start)):
        return None
    numerals, latin, following = plain.groups()
    if numerals:
        digits = codecs.charmap_encode(numerals, None, _AS_BYTES)[0].translate(_AS_FIGURES).decode()
        digits = digits.replace(" ", "")
        return numerals, digits, digits, following
    if latin.isdigit():
        return latin, latin, (latin,), following
    words = latin.encode().translate(_AS_SPACES).decode().split()
    if not _PAIR_OPENERS.isdisjoint(words):
        words = _GROUP.findall(latin)
    groups = list(filter(None, map(_IN_FIGURES.get, words, words)))
    return latin, "".join(groups), groups, following


def plain_parts(said: str, start: int) -> list[Part]:
    """The parts of a `plain_number` that begins at `start`."""
    if not said.isascii():
        return [(at, at + 1, _DIGITS[c], NUMBER) for at, c in enumerate(said, start) if c in _DIGITS]
    parts = []
    for group in _GROUP.finditer(said):
        if digits := _IN_FIGURES.get(word := group[1], word):
            role = ZERO if word in _ZEROS else NUMBER if word in _DIGITS else WRITTEN
            parts.append((start + group.start(), start + group.end(1), digits, role))
    return parts
