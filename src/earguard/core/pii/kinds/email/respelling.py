"""Ways of saying letters that aren't the letters: a spelling alphabet, "with a K", and taking some back."""

import re

from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.numerals.words import REPEAT, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_ALPHABET_ROW = "{pii.SPELLING_ALPHABET}[ ,]+(?:[a-z0-9][ ,]+){0,3}{pii.SPELLING_ALPHABET}"
_WITH = (
    r"\b([a-z]{3,24}),? (?:{pii.COPULAS} )?(?:({pii.SPELLED_WITHOUT})|{pii.SPELLED_WITH}) "
    r"(?:([a-z]{3,6}|2) )?([a-z]|ph|[a-z] [a-z](?=,))(?:'?s)?(?![a-z']),?"
)
_SPELLED_OUT = r"\b([a-z])[a-z]{2,24},? {pii.SPELLED_AS},? (\1(?:(?:,? |-)[a-z](?![a-z'])){2,24})"
_STAND_IN = "{pii.PRONOUNS}(?: [a-z]{2,12}){1,2} {pii.STAND_INS}(?=, [a-z]{3}| {pii.COPULAS})"
_COUNTED = r"(\w) ?{pii.COUNTERS} ?(\w)"
_TAKEN_BACK = r"\b([a-z]{1,24})(?:[ ,]+{numbers.CORRECTIONS}){1,3}[ ,]+(?=([a-z]{1,24}))"


def _as_spelled(said: re.Match[str]) -> str:
    return re.sub("[ ,-]", "", said[2]).ljust(len(said[0]))


class Respelling:
    """Use it as `vocabulary[Respelling]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, numbers = vocabulary, vocabulary[number_words]
        self._counts = {word: digits for word, (_, digits) in numbers.meanings.items()} | {"2": "2"}
        self._counts |= numbers.with_role(REPEAT)
        pairs = [pair.split() for pair in sorted(vocabulary.words("pii.LIKE_LETTERS"))]
        self._like = [*pairs, *(pair[::-1] for pair in pairs)]

    def applied(self, text: str) -> str:
        """The letters that were meant, padded so that no offset moves."""
        vocabulary = self._vocabulary
        if vocabulary[_ALPHABET_ROW].search(text):
            text = vocabulary["pii.SPELLING_ALPHABET"].sub(lambda word: word[0][0].ljust(len(word[0])), text)
        text = vocabulary[_STAND_IN].sub(lambda said: " " * len(said[0]), text)
        text = vocabulary[_COUNTED].sub(self._repeated, text)
        text = vocabulary[_WITH].sub(self._respelled, text)
        text = vocabulary[_SPELLED_OUT].sub(_as_spelled, text)
        if not vocabulary["numbers.CORRECTIONS"].search(text):
            return text
        for run in read_numbers(text, vocabulary):
            if run.is_corrected:
                text = text[: run.start] + run.digits.ljust(run.end - run.start) + text[run.end :]
        return vocabulary[_TAKEN_BACK].sub(self._without_slip, text)

    def _repeated(self, said: re.Match[str]) -> str:
        count, is_spelled = self._counts.get(said[1], ""), said[2].isascii() or said[2] in self._counts
        fits = is_spelled and count.isdecimal() and 1 < int(count) <= len(said[0])
        return (said[2] * int(count)).ljust(len(said[0])) if fits else said[0]

    def _respelled(self, said: re.Match[str]) -> str:
        name, is_without, count, letters = (
            said[1],
            said[2],
            self._counts.get(said[3]),
            said[4].replace(" ", ""),
        )
        if is_without:
            name = "".join(name.rsplit(letters, 1))
        elif count == "2":
            name = name if name.count(letters) > 1 else name.replace(letters, letters * 2)
        elif said[3] and count != "1":
            return said[0]
        elif letters not in name:
            heard = next((old for old, new in self._like if new == letters and old in name), "")
            # A letter that sounds like no other in the name is a silent one at its end.
            name = name.replace(heard, letters, 1) if heard and letters != "e" else name + letters
        return name.ljust(len(said[0]))

    def _without_slip(self, said: re.Match[str]) -> str:
        """A letter gives way to the next letter, and a word to one like it."""
        slip, following = said[1], said[2]
        is_like = len(slip) == len(following) == 1 or (len(slip) > 2 and slip[0] == following[0])
        if not is_like or slip in self._vocabulary.words("pii.COMMON_WORDS") - {"a", "i"}:
            return said[0]
        return " " * len(said[0])
