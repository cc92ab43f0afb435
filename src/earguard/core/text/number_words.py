"""The words that a spoken number is made of, from every language, and the part that each plays."""

import re
from collections.abc import Iterator
from string import ascii_lowercase
from typing import Any

from earguard.core.languages import gather, topic

# Plain integers, because the reader compares them in its inner loop. Those up to SCALE stand on their own.
WRITTEN, NUMBER, SCALE, ZERO, SOUNDALIKE, REPEAT, COUNTER, JOINER, FILLER, CORRECTION, PAUSE = range(11)

Meaning = tuple[int, str]
PAUSES = ",.-()/·、。…;~_*"


def _merged(constant: str) -> list[tuple[Any, Any]]:
    return [item for module in topic("numbers").values() for item in getattr(module, constant).items()]


def _typos(word: str) -> Iterator[str]:
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        yield head + tail[1:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]


def _meanings() -> dict[str, Meaning]:
    numbers = _merged("NUMBERS")
    long_digits = [(word, value) for word, value in numbers if value < 10 and 4 <= len(word) <= 5]
    typos = {typo: (SOUNDALIKE, str(value)) for word, value in long_digits for typo in _typos(word)}
    for word in gather("numbers", "NOT_TYPOS"):
        typos.pop(word, None)
    return {
        **typos,
        **{word: (SOUNDALIKE, str(value)) for value, words in _merged("SOUNDALIKES") for word in words},
        **dict.fromkeys(PAUSES, (PAUSE, "")),
        **dict.fromkeys(SCALE_JOINERS, (JOINER, "")),
        **dict.fromkeys(gather("numbers", "FILLERS"), (FILLER, "")),
        **dict.fromkeys(gather("numbers", "CORRECTIONS"), (CORRECTION, "")),
        **dict.fromkeys(gather("numbers", "COUNTERS"), (COUNTER, "")),
        **{word: (COUNTER, str(value)) for word, value in _merged("PLURALS")},
        **dict.fromkeys(gather("numbers", "ZEROS"), (ZERO, "0")),
        **{word: (REPEAT, str(times)) for word, times in _merged("REPEATS")},
        **{word: (SCALE, "0" * zeros) for word, zeros in _merged("SCALES")},
        **{word: (NUMBER, str(value)) for word, value in numbers},
    }


SCALE_JOINERS = frozenset(gather("numbers", "SCALE_JOINERS"))
MEANINGS = _meanings()


def words_with(*roles: int) -> dict[str, str]:
    """The words that have one of these roles, and their digits."""
    return {word: digits for word, (role, digits) in MEANINGS.items() if role in roles}


OPENERS = frozenset(words_with(NUMBER, SCALE, ZERO, REPEAT))
NUMERALS = "".join(sorted(word for word in OPENERS if not word.isascii()))


def _either(words: list[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


def _opener() -> str:
    """It takes one character from a set, which lets the engine skip the rest, and then looks at the word."""
    words = [word for word in OPENERS if word.isascii()]
    initials = "".join(sorted({word[0] for word in words}))
    whole = "|".join(f"{a}(?:{_either([word[1:] for word in words if word[0] == a])})" for a in initials)
    return f"[0-9{NUMERALS}{initials}](?<![a-z'][a-z])(?:(?<![a-z])|(?<=(?=(?:{whole})(?![a-z])).))"


_PHRASES = [word for word in MEANINGS if not word.isalpha() and len(word) > 1]
_HAN_PHRASES = [word for word in MEANINGS if not word.isascii() and len(word) > 1]

OPENER = re.compile(_opener())
# Each look-ahead spares the engine a long list of alternatives.
WORD = re.compile(
    rf"(?=[^ \t])(?:[0-9]+|(?=[a-z])(?:(?:{_either(_PHRASES)})(?![a-z])|[a-z]+)"
    rf"|(?=[^{NUMERALS}])(?:{_either(_HAN_PHRASES)})|(?s:.))"
)
