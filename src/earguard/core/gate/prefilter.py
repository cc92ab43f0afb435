"""Finding where the checks' candidates begin.

A check lists its openings once. From that list come both its own search and the gate's prefilter, so a check
is never asleep for a candidate that it would have found.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from ahocorasick import Automaton

from earguard.core.text.matching.matcher import WORD_START, Matcher, any_of

# The most that an opening may ask to come `after`.
LEAD_LETTERS = 2

_WORDS = re.compile(f"({WORD_START}[a-z]+)")
# Marks for the edges of words and the end of a chunk, since an automaton only finds literal text.
_EDGE, _CHUNK_END = "\1", "\2"


class Opening(NamedTuple):
    """Folded text with which a candidate begins: where a word starts, or inside one `after` some letters."""

    text: str
    is_whole_word: bool = True
    after: str = ""


def beginnings_of(phrase: str) -> list[str]:
    return [phrase[:end] for end in range(1, len(phrase) + 1)]


def or_cut_off(phrases: Collection[str]) -> str:
    """A pattern for any of the phrases, or for as much of one as fits before the text ends."""
    beginnings = (beginning for phrase in phrases for beginning in beginnings_of(phrase))
    return rf"(?:{any_of(beginnings)}\Z|{any_of(phrases)})"


def matcher_of(openings: Iterable[Opening]) -> Matcher:
    """Matches at each of the openings, whole or cut off."""
    whole, in_words = [], defaultdict(list)
    for text, is_whole_word, after in openings:
        if is_whole_word and not after:
            whole.append(text)
        else:
            in_words[after].append(text)
    patterns = [or_cut_off(whole)]
    for after, texts in in_words.items():
        beginnings = any_of((each for text in texts for each in beginnings_of(text)), whole=False)
        lead = f"(?<={re.escape(after)})" if after else f"(?:{WORD_START}|(?![a-z]))"
        patterns.append(rf"{lead}(?:{beginnings}\Z|{any_of(texts, whole=False)})")
    return Matcher("|".join(patterns))


class Prefilter:
    """One Aho-Corasick automaton over the openings of some checks, each known by its place in the list."""

    def __init__(self, openings: Sequence[Iterable[Opening] | None]) -> None:
        # The checks that it can't speak for, which must see every chunk.
        self.uncovered = [check for check, some in enumerate(openings) if some is None]
        self._automaton = Automaton()
        for check, some in enumerate(openings):
            for key in (key for opening in some or () for key in _keys(opening)):
                self._automaton.add_word(key, {check, *self._automaton.get(key, ())})
        self._automaton.make_automaton()

    def alerts(self, folded: str, new: int) -> Any:
        """For the chunk at `new`: each place where a candidate may be, with the checks that it concerns."""
        start = new if folded[new] == " " else max(0, new - LEAD_LETTERS)
        return self._automaton.iter(_with_edges(folded[start:]) + _CHUNK_END)


def _keys(opening: Opening) -> list[str]:
    """Its first word, since what parts words may vary; and that word's beginnings at the end of a chunk."""
    first_word = opening.text.partition(" ")[0]
    *cut_off, word = (_with_edges(opening.after + each) for each in beginnings_of(first_word))
    keys = [word if opening.is_whole_word else word.rstrip(_EDGE), *(cut + _CHUNK_END for cut in cut_off)]
    return [key.strip(_EDGE) for key in keys] if opening.after else keys


def _with_edges(folded: str) -> str:
    return _EDGE.join(_WORDS.split(folded))
