"""The words that a text stands for, once hesitations, mishearings and disguises are undone."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import filterfalse

from earguard.core.languages import gather, topic
from earguard.core.routing.phrases import Phrases
from earguard.core.text.normalize import fold, token_spans, tokens

_HESITATIONS = frozenset(gather("hearing", "HESITATIONS"))
_KEY_WORDS = frozenset(gather("hearing", "KEY_WORDS"))
_SPELLABLE = _KEY_WORDS | frozenset(gather("hearing", "SMALL_WORDS"))
_SPELLED_WORD = re.compile("|".join(sorted(_SPELLABLE, key=len, reverse=True)))
_SHORT_HESITATIONS = "".join(word for word in sorted(_HESITATIONS) if len(word) == 1)
# As `tokens` cuts a text, except that a run of words of one character each, as in Chinese, is one piece.
_PIECE = re.compile(rf"[a-z0-9]+|[^\W\0-\x7f{_SHORT_HESITATIONS}]+|[^ \t]")
# Japanese writes with Han characters too, a few at a time between its kana. Those are no Chinese words.
_KANA = re.compile("[\u3041-\u30fa]")
_HAN = "[\u3400-\u9fff]"
_KANJI = re.compile(
    f"(?<!{_HAN}){_HAN}{{1,5}}(?={_KANA.pattern})|(?<={_KANA.pattern}){_HAN}{{1,5}}(?!{_HAN})"
)
_DIGITS_AS_LETTERS = str.maketrans("013457", "oieast")


def _slips(word: str) -> Iterator[str]:
    """A word cut in two or, if it is long, with an inner letter lost or two swapped."""
    for cut in range(2, len(word) - 1):
        yield f"{word[:cut]} {word[cut:]}"
        if len(word) > 5:
            yield word[:cut] + word[cut + 1 :]
            yield word[: cut - 1] + word[cut] + word[cut - 1] + word[cut + 1 :]


# What was meant, and a list of what may be heard instead. Of two readings, the earlier wins.
_HEARD_AS = [
    *((word, ",".join(_slips(word))) for word in sorted(_KEY_WORDS)),
    *(entry for module in topic("hearing").values() for entry in module.MISHEARD.items()),
]
_MEANT = [meant for meant, _ in _HEARD_AS]
_REPAIRS = Phrases(_HEARD_AS)
# A list of everything that `Words.mend` changes.
FLAWS = ",".join([*(heard for _, heard in _HEARD_AS), *map(" ".join, sorted(_SPELLABLE))])


def _collect(text: str) -> tuple[list[str], list[tuple[int, str]]]:
    """The words, and each other token with the number of words before it."""
    words: list[str] = []
    skipped: list[tuple[int, str]] = []
    previous = ""
    text = fold(text)
    if not text.isascii() and _KANA.search(text):
        text = _KANJI.sub(lambda run: "々" * len(run[0]), text)
    for word in _PIECE.findall(text):
        if not word.isalpha():
            if not word.isalnum():
                skipped.append((len(words), word))
                continue
            if not word.isdigit() and (letters := word.translate(_DIGITS_AS_LETTERS)) in _SPELLABLE:
                word = letters
        if word in _HESITATIONS or (word == previous and len(word) > 1):
            skipped.append((len(words), word))
        elif word.isascii():
            words.append(previous := word)
        else:
            words += word
            previous = ""
    return words, skipped


class Words:
    """A text's words, without punctuation, since speech has none to rely on."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.mended = False
        self.words, self._skipped = _collect(text)
        self._sources: list[int] = []  # kept only once mending has moved the words

    def sources(self) -> list[int]:
        """For each word, the token at which it starts."""
        if self.mended:
            return self._sources
        skipped = {position + number for number, (position, _) in enumerate(self._skipped)}
        return list(filterfalse(skipped.__contains__, range(len(self.words) + len(skipped))))

    def mend(self) -> None:
        """Join words that are spelled out, then correct those that are misheard."""
        self._sources, self.mended = self.sources(), True
        self._replace(list(self._spelled()))
        repairs = _REPAIRS.find(self.words)
        self._replace([(start, end, min(meant, key=_MEANT.index)) for start, end, meant in repairs])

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

    def marks(self) -> dict[int, list[str]]:
        """The punctuation that stands before each position, where there is any."""
        marks: dict[int, list[str]] = {}
        for number, (position, token) in enumerate(self._skipped):
            if not token.isalnum():
                at = bisect(self._sources, position + number) if self.mended else position
                marks.setdefault(at, []).append(token)
        return marks

    def offsets(self) -> list[tuple[int, int]]:
        """Where each word's first token stands in the text."""
        spans = list(token_spans(self.text))
        return [spans[source] for source in self.sources()]
