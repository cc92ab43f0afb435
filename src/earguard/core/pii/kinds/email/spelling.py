"""The pieces that an address is said in, and how each is written."""

import re

from earguard.core.pii.kinds.email.respelling import Respelling
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.numerals.words import REPEAT, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

LETTER = "a-z0-9ß-ɏ"
# What a recogniser puts between spelled letters (k-w-o-n-g), and what else is no part of an address.
_UNWRITTEN = re.compile(r"-(?<=\b[a-z0-9]-)(?=[a-z0-9]\b)|[\s,']")


class Spelling:
    """Use it as `vocabulary[Spelling]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary, self.words, numbers = vocabulary, vocabulary.words, vocabulary[number_words]
        self.numbers, self.repeats = numbers.openers, numbers.with_role(REPEAT)
        self.everyday, self.at_signs = self.words("pii.COMMON_WORDS"), self.words("pii.AT_SIGNS")
        self.letters = vocabulary.keys_by_phrase("pii.LETTER_NAMES")
        self.symbols = vocabulary.keys_by_phrase("pii.SYMBOLS") | dict.fromkeys(self.words("pii.DOTS"), ".")
        self.any_symbols = dict.fromkeys(self.words("pii.MISHEARD_DOTS"), ".") | self.symbols
        self.has_cue = vocabulary["pii.EMAIL_CUES"].search
        self.describes = vocabulary["{~pii.WORD_ENDINGS}"].ending
        self.fits = re.compile(f"[{LETTER}._%+{numbers.numerals}-]").match
        # Line breaks keep a symbol apart from the numbers beside it.
        self._names = {name: f"\n{symbol}\n" for name, symbol in self.any_symbols.items()} | self.letters
        self._name, letter = re.compile(any_of(self._names, gap=" ")), any_of(self.letters, gap=" ")
        self.piece = re.compile(rf"{self._name.pattern}|[{LETTER}]+(?:'[a-z]+)?|[^ ,]")
        self._repeated = re.compile(rf"({any_of(self.repeats)}) ([a-z])\b")
        example = "(?!{pii.AT_SIGNS pii.DOTS}|" + letter + ")([a-z]{3,})"
        self._example = vocabulary[rf"\b([a-z]|{letter}) ({{pii.SPELLING_LINKS}}) {example}"]

    def is_letter(self, piece: str) -> bool:
        return len(piece) == 1 or piece in self.letters

    def is_spelling(self, piece: str) -> bool:
        """A letter, number or symbol, as opposed to a word."""
        return self.is_letter(piece) or piece in self.any_symbols or piece in self.numbers or piece.isdigit()

    def without_asides(self, text: str) -> str:
        """With blanks for "all lower case", and for the "as in boy" after a letter."""
        text = self._example.sub(self._without_example, text)
        text = self.vocabulary[Respelling].applied(text)
        return self.vocabulary["pii.SPELLING_ASIDES"].sub(lambda aside: " " * len(aside[0]), text)

    def _without_example(self, said: re.Match[str]) -> str:
        # A link may itself be a letter's name, so then the example must begin with the letter.
        is_example = said[2] not in self.letters or said[3][0] == self.letters.get(said[1], said[1])
        return said[1].ljust(len(said[0])) if is_example else said[0]

    def written(self, spoken: str) -> str:
        """Part of an address as it is written."""
        spoken = self._name.sub(lambda name: self._names[name[0]], spoken)
        spoken = self._repeated.sub(lambda letter: letter[2] * int(self.repeats[letter[1]]), spoken)
        for part in reversed([part for run in read_numbers(spoken, self.vocabulary) for part in run.parts]):
            # Among letters, "o" is a letter.
            if spoken[part.start : part.end] != "o":
                spoken = spoken[: part.start] + part.digits + spoken[part.end :]
        return _UNWRITTEN.sub("", spoken)
