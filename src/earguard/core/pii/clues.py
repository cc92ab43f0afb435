"""One quick look at a text, which tells the finders that may find something in it from those that can't."""

import re
from collections.abc import Collection, Iterable, Mapping
from string import ascii_lowercase, digits
from typing import NamedTuple

from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_LATIN = re.compile("[a-z]+")
_LATIN_ALONE = bytes(code if chr(code) in ascii_lowercase else ord(" ") for code in range(256))


class Clues(NamedTuple):
    """What a finder searches for first. It finds nothing in a folded text that has none of these."""

    # Phrases that it seeks as whole words, and those that it seeks inside words too.
    words: Collection[str] = ()
    parts: Collection[str] = ()
    shapes: Iterable[str] = ()
    # A shape in the question that makes any answer worth a look.
    asked: str = ""


def number_clues(vocabulary: Vocabulary) -> Clues:
    return Clues(vocabulary[number_words].openers, tuple(digits))


class Prefilter:
    """The clues of some finders, by their names. A phrase is known by one word, since its gaps may vary."""

    def __init__(self, clues: Mapping[str, Clues], vocabulary: Vocabulary) -> None:
        self._words: dict[bytes, set[str]] = {}
        inside: list[tuple[str, str]] = []
        for name, (words, parts, _, _) in clues.items():
            for phrase in (*words, *parts):
                if phrase not in parts and (latin := _LATIN.findall(phrase)):
                    self._words.setdefault(max(latin, key=len).encode(), set()).add(name)
                else:
                    inside.append((max(phrase.split(), key=len), name))
        self._any_word = frozenset(self._words)
        # The longest part at each place is found, so it stands for those that it begins with too.
        self._parts = {part: {name for each, name in inside if part.startswith(each)} for part, _ in inside}
        firsts = re.escape("".join({part[0] for part in self._parts}))
        self._parts_in = re.compile(f"[{firsts}](?<=(?=({any_of(self._parts, whole=False)})).)").findall
        self._shapes = [(name, vocabulary[shape].search) for name in clues for shape in clues[name].shapes]
        self._asked = [(name, vocabulary[each.asked].search) for name, each in clues.items() if each.asked]

    def clued(self, folded: str, question: str = "") -> set[str]:
        """The names of the finders that have a clue in a text or in the question that it answers."""
        names: set[str] = set()
        words = folded.encode("ascii", "replace").translate(_LATIN_ALONE).split()
        for word in self._any_word.intersection(words):
            names |= self._words[word]
        for part in self._parts_in(folded):
            names |= self._parts[part]
        for name, search in self._shapes:
            if search(folded):
                names.add(name)
        for name, search in self._asked if question else ():
            if search(question):
                names.add(name)
        return names
