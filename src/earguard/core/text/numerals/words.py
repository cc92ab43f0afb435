"""The words that a spoken number is made of, and the part that each plays."""

import re
from collections.abc import Iterator
from enum import IntEnum, auto
from string import ascii_lowercase

from earguard.core.text.characters import INVISIBLE
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import Language
from earguard.core.text.packs.vocabulary import Vocabulary


class Role(IntEnum):
    """Those up to SCALE are a number on their own. A pack's numbers.toml explains each."""

    WRITTEN = auto()
    NUMBER = auto()
    SCALE = auto()
    ZERO = auto()
    SOUNDALIKE = auto()
    REPEAT = auto()
    COUNTER = auto()
    JOINER = auto()
    FILLER = auto()
    CORRECTION = auto()
    PAUSE = auto()


# The reader compares roles in its inner loop, where reading a member from its class is too slow.
WRITTEN, NUMBER, SCALE, ZERO, SOUNDALIKE, REPEAT, COUNTER, JOINER, FILLER, CORRECTION, PAUSE = Role

# A role, and the digits that the word stands for or adds.
Meaning = tuple[Role, str]

PAUSES = ",.-—()/·、。…;~_*"


class NumberWords:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.meanings: dict[str, Meaning] = {}
        for pack in reversed(vocabulary.packs):
            if any(other.code in pack.borrows and other.script == pack.script for other in vocabulary.packs):
                # Spanish "tu" is no misheard "two".
                meanings = self.meanings.items()
                self.meanings = {
                    word: to for word, to in meanings if to[0] <= SCALE or word not in pack.words
                }
            self.meanings |= _meanings(pack)
        self.meanings |= dict.fromkeys(PAUSES, (PAUSE, ""))
        self.scale_joiners = vocabulary.words("numbers.SCALE_JOINERS")
        self.tens_joiners = vocabulary.words("numbers.TENS_JOINERS")
        self.joined_tens = vocabulary.words("numbers.JOINED_TENS")
        self.complete = vocabulary.words("numbers.COMPLETE")
        self.shortened_scales = vocabulary.words("numbers.SHORTENED_SCALES")
        # The words that may begin a number, and those of them that are one character of an unspaced script.
        self.openers = frozenset(self.with_role(NUMBER, SCALE, ZERO, REPEAT))
        self.numerals = "".join(sorted(word for word in self.openers if not word.isascii()))
        self.opener = Matcher(f"[0-9]|{any_of(sorted(self.openers), gap=' ')}")
        # The same places, but the search skips at once whatever no opener begins with.
        initials = re.escape("".join(sorted({word[0] for word in self.openers})))
        self.find_opener = Matcher(
            f"[0-9{initials}](?<![a-z][a-z])(?<=(?={self.opener.pattern})(?s:.))"
        ).search
        phrases = any_of((word for word in self.meanings if not re.fullmatch("[a-z]+|.", word)), gap=" ")
        self.word = Matcher(rf"(?=[^ \t{INVISIBLE}])(?:[0-9]+|{phrases}|[a-z]+|(?s:.))")

    def with_role(self, *roles: Role) -> dict[str, str]:
        """The words that have one of these roles, and their digits."""
        return {word: digits for word, (role, digits) in self.meanings.items() if role in roles}


def number_words(vocabulary: Vocabulary) -> NumberWords:
    """Use it as `vocabulary[number_words]`."""
    return NumberWords(vocabulary)


def _meanings(pack: Language) -> dict[str, Meaning]:
    """Of two meanings for a word, the later wins."""

    def listed(name: str) -> list[str]:
        return phrases_of(pack.entries.get(f"numbers.{name}", ""))

    def valued(name: str) -> dict[str, str]:
        rows = pack.entries.get(f"numbers.{name}", {})
        return {word: value for value, words in rows.items() for word in phrases_of(words)}

    numbers, not_typos = valued("NUMBERS"), listed("NOT_TYPOS")
    typos = {typo: numbers[word] for word in listed("OFTEN_MISSPELT") for typo in typos_of(word)}
    return {
        **{typo: (SOUNDALIKE, digit) for typo, digit in typos.items() if typo not in not_typos},
        **{word: (SOUNDALIKE, digit) for word, digit in valued("SOUNDALIKES").items()},
        **dict.fromkeys(listed("SCALE_JOINERS") + listed("TENS_JOINERS"), (JOINER, "")),
        **dict.fromkeys(listed("FILLERS"), (FILLER, "")),
        **dict.fromkeys(listed("CORRECTIONS"), (CORRECTION, "")),
        **dict.fromkeys(listed("COUNTERS"), (COUNTER, "")),
        **{word: (COUNTER, digit) for word, digit in valued("PLURALS").items()},
        **dict.fromkeys(listed("ZEROS"), (ZERO, "0")),
        **{word: (REPEAT, times) for word, times in valued("REPEATS").items()},
        **{word: (SCALE, "0" * int(zeros)) for word, zeros in valued("SCALES").items()},
        **{word: (NUMBER, digits) for word, digits in numbers.items()},
    }


def typos_of(word: str) -> Iterator[str]:
    """The word with one letter lost, added or changed."""
    for index in range(len(word) + 1):
        head, tail = word[:index], word[index:]
        yield head + tail[1:]
        for letter in ascii_lowercase:
            yield head + letter + tail
            yield head + letter + tail[1:]
