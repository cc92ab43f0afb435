"""The short way to read the commonest numbers, which are one digit or group after another."""

import re

from earguard.core.text.number_parts import Part
from earguard.core.text.number_words import FILLER, MEANINGS, NUMBER, PAUSES, WRITTEN, ZERO

# Not the tens, which take in the word after them.
_DIGITS = {
    word: (digits, role)
    for word, (role, digits) in MEANINGS.items()
    if role in (NUMBER, ZERO) and digits[1:] != "0"
}
_PHRASES = [phrase for phrase in MEANINGS if " " in phrase]
_LATIN_PAUSES = "".join(filter(str.isascii, PAUSES))
_AS_SPACES = bytes.maketrans(_LATIN_PAUSES.encode(), b" " * len(_LATIN_PAUSES))


def _words(wanted: int) -> list[str]:
    return [word for word, (role, digits) in MEANINGS.items() if role == wanted and digits[1:] != "0"]


def _latin(role: int) -> str:
    """Any Latin word with that role, except where it opens a phrase such as "one moment"."""
    alternatives = []
    for word in _words(role):
        if word.isascii() and word.isalpha():
            rests = [f"|{phrase[len(word) :]}" for phrase in _PHRASES if phrase.startswith(f"{word} ")]
            alternatives.append(f"{word}(?![a-z]{''.join(rests)})")
    return "|".join(alternatives)


def _characters(role: int) -> str:
    return "".join(word for word in _words(role) if len(word) == 1 and not word.isascii())


def _pattern() -> str:
    """It ends in a sure digit, since whether a closing "oh" is one depends on the words around it."""
    numeral, pause = f"[{_characters(NUMBER)}]", f"[ {re.escape(PAUSES)}{_characters(FILLER)}]"
    in_numerals = f"{numeral}++(?:{pause}{{1,4}}+{numeral}++)*+"
    digit, gap = f"(?:{_latin(NUMBER)}|[0-9]++)", f"[ {re.escape(_LATIN_PAUSES)}]{{1,2}}+"
    between = f"(?:{_latin(ZERO)}|{_latin(FILLER)}){gap}"
    in_latin = f"(?:(?:{_latin(ZERO)}) )?+{digit}(?:{gap}(?:{between}){{0,2}}?{digit})*+"
    return f"({in_numerals})|{in_latin}"


_PLAIN = re.compile(_pattern())
_IN_FIGURES = {
    **dict.fromkeys([" ", *PAUSES, *_words(FILLER)], ""),
    **{w: d for w, (d, _) in _DIGITS.items()},
}
_CHARACTERS_IN_FIGURES = {ord(word): digits for word, digits in _IN_FIGURES.items() if len(word) == 1}


def plain_number(text: str, start: int) -> tuple[str, str, int]:
    """As much of a folded text from `start` as needs no working out, its digits, and how many parts."""
    if not (plain := _PLAIN.match(text, start)):
        return "", "", 0
    said = plain[0]
    if plain.lastindex:
        return said, (digits := said.translate(_CHARACTERS_IN_FIGURES)), len(digits)
    words = said.encode().translate(_AS_SPACES).decode().split()
    groups = list(filter(None, map(_IN_FIGURES.get, words, words)))
    return said, "".join(groups), len(groups)


def plain_parts(said: str, start: int) -> list[Part]:
    """The parts of a `plain_number` that begins at `start`."""
    is_spaced = said.isascii()
    parts: list[Part] = []
    for word in said.encode().translate(_AS_SPACES).decode().split(" ") if is_spaced else said:
        end = start + len(word)
        if word in _DIGITS or word.isdigit():
            digits, role = _DIGITS.get(word) or (word, WRITTEN)
            parts.append((start, end, digits, role))
        start = end + is_spaced
    return parts
