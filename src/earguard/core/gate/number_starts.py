"""Where a number may start, and which numbers are too short to be worth reading."""

import re
import string
from functools import cache
from itertools import groupby

from earguard.core.gate.early_words import FREE_WORDS, free_words_after_leads
from earguard.core.gate.patterns import or_end
from earguard.core.gate.stage import END, Beginning
from earguard.core.text import number_words
from earguard.core.text.folding import forms_of
from earguard.core.text.number_words import (
    COUNTER,
    MEANINGS,
    NUMBER,
    NUMERALS,
    OPENERS,
    PAUSE,
    ZERO,
    words_with,
)

LONGEST_WORD = max(map(len, OPENERS))
# To the number reader these end a run, but a speaker would only pause.
_PAUSE_MARKS = "\r\n|\"`“”'‘’"
PAUSES = re.compile(f"[{_PAUSE_MARKS}](?<![A-Za-z]['‘’])")
# So would any other mark, such as a colon or an emoji. A price, a rate and the reply's end stand apart.
CURRENCY_SIGNS = tuple("$£€¥￥")
_KEPT_MARKS = re.escape(f"{number_words.PAUSES}{''.join(CURRENCY_SIGNS)}% \t'{END}")
OTHER_MARKS = re.compile(rf"[^\w{_KEPT_MARKS}]")
# Han numerals are figures too.
FIGURES = [Beginning(char, starts_word=False) for char in string.digits + forms_of(NUMERALS)]
_FIGURE = re.compile(f"[0-9{forms_of(NUMERALS)}]")
_LATIN_OPENERS = sorted(word for word in OPENERS if word.isascii())


def beginnings() -> list[Beginning]:
    """Those of numbers in words. A chunk may end in "for" or "one", unless that follows a lead."""
    return [*map(_beginning, _LATIN_OPENERS), *free_words_after_leads()]


def _beginning(word: str) -> Beginning:
    harmless = [len(each) for each in FREE_WORDS if word.startswith(each)]
    return Beginning(word, followed_by="no letter", harmless_lengths=harmless, unless_before=_stops(word))


def _stops(word: str) -> str:
    """The word "oh" is a zero only straight before a digit."""
    return ",.!?…" if MEANINGS[word][0] == ZERO else ""


def figures_matter(text: str, fewest_digits: int) -> bool:
    """Whether any of the figures in a chunk are many, or may be only part of a number."""
    return first_that_matters(text, 0, fewest_digits, _FIGURE)[0] < len(text)


def first_that_matters(
    text: str, position: int, fewest_digits: int, starts: re.Pattern[str]
) -> tuple[int, bool]:
    """Passes over short, complete numbers. Also tells whether what it stops at plainly runs to the end."""
    while found := starts.search(text, position):
        plain = _plain_number().match(text, found.start())
        position = (plain or found).end()
        if position == len(text) or not plain or len(plain[0]) >= fewest_digits:
            return found.start(), position == len(text)
    return len(text), True


def _characters(*roles: int) -> str:
    return re.escape("".join(word for word in words_with(*roles) if len(word) == 1))


@cache
def may_start_number() -> re.Pattern[str]:
    """A digit, a number word, or the start of one at the end of the text."""
    words = groupby(_LATIN_OPENERS, key=lambda word: word[0])
    rests = {initial: "|".join(map(_after_initial, group)) for initial, group in words}
    spoken = "|".join(f"(?<={initial})(?:{rest})" for initial, rest in rests.items())
    return re.compile(
        f"[0-9{NUMERALS}{''.join(rests)}](?:(?<![a-z])|(?<![a-z].)(?<![a-z]'.)(?:{spoken})(?![a-z]))"
    )


def _after_initial(word: str) -> str:
    return or_end(word[1:]) + (f"(?![{stops}])" if (stops := _stops(word)) else "")


@cache
def _plain_number() -> re.Pattern[str]:
    """At most a digit to a character, up to the end of the text or to something that no number has."""
    digits, pause, closer = f"[0-9{_characters(NUMBER)}]++", _characters(PAUSE), _characters(PAUSE, COUNTER)
    initials = "".join({word[0] for word in MEANINGS})
    goes_on = re.escape(forms_of(initials + initials.upper() + string.digits + _PAUSE_MARKS + " \t"))
    return re.compile(rf"{digits}(?:[{pause}]{digits})*+[{closer}]?+(?![{goes_on}]|{OTHER_MARKS.pattern})")
