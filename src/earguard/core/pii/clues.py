"""One quick look at a text, which tells the finders that may find something in it from those that can't."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import chain
from string import ascii_lowercase, digits
from typing import NamedTuple

from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_LATIN = re.compile("[a-z]+")
_LATIN_ALONE = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))


class Clues(NamedTuple):
    """What a finder searches for first. It finds nothing in a text that has none of these."""

    # In the folded text: phrases that it seeks as whole words, those that it seeks anywhere, and shapes.
    words: Collection[str] = ()
    parts: Collection[str] = ()
    shapes: Iterable[str] = ()
    # A shape in the raw text, and one in the question that makes any answer worth a look.
    written: str = ""
    asked: str = ""


def number_clues(vocabulary: Vocabulary) -> Clues:
    return Clues(vocabulary[number_words].openers, tuple(digits))


class Prefilter:
    """The clues of some finders, by their names. A phrase is known by one word, since its gaps may vary."""

    def __init__(self, clues: Mapping[str, Clues], vocabulary: Vocabulary) -> None:
        self._words: dict[bytes, set[str]] = {}
        inside: dict[str, list[str]] = {}
        for name, (words, parts, *_) in clues.items():
            for phrase in (*words, *parts):
                if phrase not in parts and (latin := _LATIN.findall(phrase)):
                    self._words.setdefault(max(latin, key=len).encode(), set()).add(name)
                else:
                    inside.setdefault(name, []).append(max(phrase.split(), key=len))
        self._any_word = frozenset(self._words)
        self._any_part = re.compile(any_of(chain(*inside.values()), whole=False)).search
        self._parts = [(name, re.compile(any_of(inside[name], whole=False)).search) for name in inside]
        # Each with the text that it is sought in, by its place among the arguments of `clued`.
        shapes = [(name, 0, shape) for name, each in clues.items() for shape in each.shapes]
        shapes += [(name, 1, each.written) for name, each in clues.items()]
        shapes += [(name, 2, each.asked) for name, each in clues.items()]
        self._shapes = [(name, place, vocabulary[shape].search) for name, place, shape in shapes if shape]

    def clued(self, folded: str, raw: str = "", question: str = "") -> set[str]:
        """The names of the finders that have a clue in a text or in the question that it answers."""
        names: set[str] = set()
        words = folded.encode("ascii", "replace").translate(_LATIN_ALONE).split()
        for word in self._any_word.intersection(words):
            names |= self._words[word]
        if first := self._any_part(folded):
            names.update([name for name, search in self._parts if search(folded, first.start())])
        texts = folded, raw, question
        for name, place, search in self._shapes:
            if texts[place] and search(texts[place]):
                names.add(name)
        return names
