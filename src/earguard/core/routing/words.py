"""The words that a text stands for, once hesitations, mishearings and disguises are undone."""

import re
from collections.abc import Iterator

from earguard.core.languages import gather, topic
from earguard.core.routing.phrases import Phrases, spell_out
from earguard.core.text.normalize import token_spans, tokens

_HESITATIONS = frozenset(gather("hearing", "HESITATIONS"))
_KEY_WORDS = frozenset(gather("hearing", "KEY_WORDS"))
_SPELLABLE = _KEY_WORDS | frozenset(gather("hearing", "SMALL_WORDS"))
_SPELLED_WORD = re.compile("|".join(sorted(_SPELLABLE, key=len, reverse=True)))
_LETTERS = re.compile(r" [a-z] [a-z] [a-z] ")
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


def _slips(word: str) -> Iterator[tuple[str, ...]]:
    """A word cut in two or, if it is long, with an inner letter lost or two swapped."""
    for cut in range(2, len(word) - 1):
        yield word[:cut], word[cut:]
        if len(word) > 5:
            yield (word[:cut] + word[cut + 1 :],)
            yield (word[: cut - 1] + word[cut] + word[cut - 1] + word[cut + 1 :],)


def _repairs() -> Phrases:
    repairs = Phrases()
    for word in sorted(_KEY_WORDS):
        for slip in _slips(word):
            repairs.add(slip, word)
    for module in topic("hearing").values():
        for meant, heard in module.MISHEARD.items():
            for phrase in spell_out(heard):
                repairs.add(phrase, meant)
    return repairs


_REPAIRS = _repairs()


class Words:
    """A text's words, without punctuation, since speech has none to rely on."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.words: list[str] = []
        self._tokens = tokens(text)
        self._sources: list[int] = []  # for each word, the token at which it starts
        self._punctuated = False
        self._collect()
        if _LETTERS.search(f" {' '.join(self.words)} "):
            self._replace(list(self._spelled()))
        if repairs := _REPAIRS.find(self.words):
            self._replace([(start, end, labels[0]) for start, end, labels in repairs])

    def _collect(self) -> None:
        words, sources, previous = self.words, self._sources, ""
        for index, word in enumerate(self._tokens):
            if not word.isalpha():
                if not word.isalnum():
                    self._punctuated = True
                    continue
                if (letters := word.translate(_DIGITS_AS_LETTERS)) in _SPELLABLE and not word.isdigit():
                    word = letters
            if word in _HESITATIONS or (word == previous and len(word) > 1):
                continue
            words.append(previous := word)
            sources.append(index)

    def _spelled(self) -> Iterator[tuple[int, int, str]]:
        letters = "".join(word if len(word) == 1 else " " for word in self.words)
        for run in re.finditer("[a-z]{3,}", letters):
            for word in _SPELLED_WORD.finditer(letters, *run.span()):
                yield word.start(), word.end(), word[0]

    def _replace(self, edits: list[tuple[int, int, str]]) -> None:
        words: list[str] = []
        sources: list[int] = []
        done = 0
        for start, end, meant in edits:
            if start >= done:
                new = tokens(meant)
                words += self.words[done:start] + new
                sources += self._sources[done:start]
                sources += [self._sources[min(start + step, end - 1)] for step in range(len(new))]
                done = end
        self.words, self._sources = words + self.words[done:], sources + self._sources[done:]

    def marks(self) -> dict[int, str]:
        """The punctuation that stands before each position, where there is any."""
        marks = {}
        if self._punctuated:
            after = 0
            for position, source in enumerate([*self._sources, len(self._tokens)]):
                if source > after:
                    marks[position] = "".join(t for t in self._tokens[after:source] if not t.isalnum())
                after = source + 1
        return {position: mark for position, mark in marks.items() if mark}

    def offsets(self) -> list[tuple[int, int]]:
        """Where each word's first token stands in the text."""
        spans = list(token_spans(self.text))
        return [spans[source] for source in self._sources]
