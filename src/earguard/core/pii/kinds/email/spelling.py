"""The pieces that an address is said in, and how each is written."""

import re

from earguard.core.pii.cues import meanings_in
from earguard.core.text.matcher import any_of
from earguard.core.text.numerals.runs import read_numbers
from earguard.core.text.numerals.words import REPEAT, number_words
from earguard.core.text.vocabulary import Vocabulary

LETTER = "a-z0-9ß-ɏ"
_GENERIC_ENDINGS = ("com", "org", "net", "edu", "gov")
# What a recogniser puts between spelled letters: k-w-o-n-g.
_SPELLING_HYPHEN = re.compile(r"-(?<=\b[a-z0-9]-)(?=[a-z0-9]\b)")


class Spelling:
    """Use it as `vocabulary[Spelling]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, numbers = vocabulary, vocabulary[number_words]
        self.numbers = numbers.openers
        self.symbols = meanings_in(vocabulary, "pii.SYMBOLS") | dict.fromkeys(
            vocabulary.words("pii.DOTS"), "."
        )
        self.any_symbols = dict.fromkeys(vocabulary.words("pii.MISHEARD_DOTS"), ".") | self.symbols
        self.letters = meanings_in(vocabulary, "pii.LETTER_NAMES")
        self.repeats = numbers.with_role(REPEAT)
        self.providers = meanings_in(vocabulary, "pii.PROVIDER_NAMES")
        self.provider = re.compile(rf"[ ,]*({any_of(self.providers, gap=' ')})(?![0-9{numbers.numerals}])")
        self.in_address = re.compile(f"[{LETTER}._%+{numbers.numerals}-]").match
        self._named = re.compile(any_of([*self.any_symbols, *self.letters], gap=" "))
        self.piece = re.compile(rf"(?=[^ ,])(?:{self._named.pattern}|[{LETTER}]+(?:'[a-z]+)?|.)", re.DOTALL)
        self._repeated_letter = re.compile(rf"({any_of(self.repeats)}) ([a-z])\b")
        letter, stop = any_of(self.letters, gap=" "), vocabulary.pattern("pii.AT_SIGNS pii.DOTS")
        link = vocabulary.pattern("pii.SPELLING_LINKS")
        self._example = re.compile(rf"\b([a-z]|{letter})( ({link}) (?!{stop}|{letter})([a-z]{{3,}}))")

        self.misheard_endings = meanings_in(vocabulary, "pii.MISHEARD_ENDINGS")
        endings = sorted({*_GENERIC_ENDINGS, *vocabulary.words("pii.DOMAIN_ENDINGS")}, key=len, reverse=True)
        ending = "(?:{})(?![a-z])".format("|".join(" ?".join(map(self._said, ending)) for ending in endings))
        garbled = any_of([*_GENERIC_ENDINGS, *self.misheard_endings], whole=False)
        dot = vocabulary.pattern(r"(?:{~pii.DOTS}[ ,]*|\.|(?<= )\. )")
        garbled_dot = vocabulary.pattern(
            rf"(?:{dot}|{{~pii.MISHEARD_DOTS}}[ -]?|[.。] ?| (?=(?:com|org|edu)\b))"
        )
        self.domain_end = re.compile(
            f"{dot}(?P<ending>{ending})|{garbled_dot}(?P<garbled>{garbled})(?![a-z])"
        )
        self.more_domain = re.compile(
            rf"(?:[ ,]*+(?<![ ,](?=\.[^ ])){dot}[a-z]{{1,20}})??[ ,]*+(?<![ ,](?=\.[^ ])){dot}{ending}"
        )

    def _said(self, letter: str) -> str:
        return "(?:{})".format(
            "|".join([*(name for name, of in self.letters.items() if of == letter), letter])
        )

    def is_letter(self, piece: str) -> bool:
        return len(piece) == 1 or piece in self.letters

    def is_spelling(self, piece: str) -> bool:
        """A letter, number or symbol, as opposed to a word."""
        return self.is_letter(piece) or piece in self.any_symbols or piece in self.numbers or piece.isdigit()

    def without_asides(self, text: str) -> str:
        """With blanks for "all lower case", and for the "as in boy" after a letter."""
        text = self._example.sub(self._without_example, text)
        return self._vocabulary["pii.SPELLING_ASIDES"].sub(lambda aside: " " * len(aside[0]), text)

    def _without_example(self, said: re.Match[str]) -> str:
        # A link may itself be a letter's name, so then the example must begin with the letter.
        is_example = said[3] not in self.letters or said[4][0] == self.letters.get(said[1], said[1])
        return said[1].ljust(len(said[0])) if is_example else said[0]

    def written(self, spoken: str) -> str:
        """Part of an address as it is written."""
        spoken = self._named.sub(
            lambda name: self.letters.get(name[0]) or f"\n{self.any_symbols[name[0]]}\n", spoken
        )
        spoken = self._repeated_letter.sub(lambda letter: letter[2] * int(self.repeats[letter[1]]), spoken)
        parts = [part for run in read_numbers(spoken, self._vocabulary) for part in run.parts]
        for part in reversed(parts):
            # Among letters, "o" is a letter.
            if spoken[part.start : part.end] != "o":
                spoken = spoken[: part.start] + part.digits + spoken[part.end :]
        return re.sub(r"[\s,']", "", _SPELLING_HYPHEN.sub("", spoken))
