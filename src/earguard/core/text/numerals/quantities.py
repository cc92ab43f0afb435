"""The numbers among some words as quantities: "twelve" and 十二 are 12, "the twenty first" is 21 th."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.matching.phrases import Found
from earguard.core.text.numerals.amounts import NumberWord, parts_of
from earguard.core.text.numerals.words import JOINER, NUMBER, REPEAT, SCALE, WRITTEN, ZERO, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

# In every language, these follow an ordinal and a whole hour.
ORDINAL_MARK, HOUR_MARK = "th", "oclock"
_MOST_DIGITS = 18


def is_number(word: str) -> bool:
    return word[:1].isdecimal()


def is_whole(word: str) -> bool:
    return word.isdecimal() and len(word) <= _MOST_DIGITS


class QuantityReader:
    """Unlike a dictated run of digits, a quantity has no misheard words, fillers or corrections in it."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._known = vocabulary[number_words]
        rows = vocabulary.table("values.ORDINALS").items()
        self._ordinals = {word: (NUMBER, digits) for digits, words in rows for word in phrases_of(words)}
        self.meanings = self._ordinals | {
            word.replace(" ", "_"): meaning
            for word, meaning in self._known.meanings.items()
            if meaning[0] in (NUMBER, SCALE, ZERO, REPEAT, JOINER)
        }

    def find(self, words: Sequence[str]) -> Iterator[Found]:
        """Where each number is said, labelled with its digits. "Double five" is "5 5"."""
        run: list[NumberWord] = []
        for at, word in enumerate([*words, ""]):
            if meaning := (WRITTEN, word) if is_whole(word) else self.meanings.get(word):
                run.append(NumberWord(at, at + 1, word, *meaning))
            if run and (not meaning or word in self._ordinals):
                for part in parts_of(run, self._known):
                    role = run[part.start - run[0].start].role
                    digits = " ".join(part.digits) if role == REPEAT else part.digits
                    mark = f" {ORDINAL_MARK}" if words[part.end - 1] in self._ordinals else ""
                    # "Oh" is a zero only inside a number: "nine oh five", but not "oh, five" or "twelve, oh".
                    if role != ZERO or run[0].start < part.start < run[-1].start:
                        yield part.start, part.end, frozenset([digits + mark])
                run = []


def with_numbers_joined(words: Sequence[str]) -> Iterator[str]:
    """Make "ten thirty" equal to "10:30", "one two" to "12", and "ten o'clock" to "10:00"."""
    for is_numeric, group in groupby(words, is_number):
        run = list(group)
        yield from ["".join(map(_digits, run))] if is_numeric else run
        if run[-1].endswith(":00"):
            yield HOUR_MARK


def _digits(number: str) -> str:
    return number.rstrip("0").rstrip(".") if "." in number else number.removesuffix(":00").replace(":", "")
