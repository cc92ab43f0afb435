"""Speech as a row of comparable words: one spelling each, and numbers as digits however they were said."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from earguard.core.languages import topic
from earguard.core.tools.numerals import fold_numbers
from earguard.core.tools.phrase_lists import entries, merged, split

Words = tuple[str, ...]

PAUSE, STOP, QUESTION_MARK, TRAILING_OFF = ",", ".", "?", "…"
BREAKS = frozenset({PAUSE, STOP, QUESTION_MARK, TRAILING_OFF})
HAN = r"\u3400-\u9fff〇"

_LETTERS = rf"[^\W\d_{HAN}]+"
_PIECE = re.compile(
    "|".join(
        (
            r"\[[a-z_]{1,40}\d{0,6}\]",  # a stand-in for personal data
            r"\d{4}-\d\d-\d\d(?!\d)",
            r"\d\d?:\d\d(?!\d)",
            r"\d+(?:,\d{3}(?!\d))*(?:\.\d+)?",
            rf"{_LETTERS}(?:'{_LETTERS})?",
            r"\.\.\.",
            r"[^\s\-_'\"“”「」『』()/$€£¥#*~]",
        )
    )
)
_PUNCTUATION = {
    "...": TRAILING_OFF,
    **dict.fromkeys("!。;", STOP),
    **dict.fromkeys("、:—–", PAUSE),
}
_DOTTED = re.compile(r"\b([ap])\.m\b\.?|\bo\.k\b\.?|(?<=\d)st\b")


def words_of(text: str) -> Words:
    """The words and breaks of a text. Each Han character is a word, unless it is part of a set phrase."""
    pieces = _pieces(text)
    spelled: list[str] = []
    at = 0
    while at < len(pieces):
        end, replacement = _respell(pieces, at)
        spelled += replacement
        at = end
    return fold_numbers(spelled)


def bare(words: Iterable[str]) -> Words:
    return tuple(word for word in words if word not in BREAKS)


def is_day_name(word: str) -> bool:
    """Whether a word stands for a weekday or a month, which are the same word in every language."""
    return word.startswith(("weekday ", "month "))


def split_at(words: Words, breaks: frozenset[str] = BREAKS) -> Iterator[Words]:
    start = 0
    for at, word in enumerate((*words, STOP)):
        if word in breaks or at == len(words):
            if at > start:
                yield words[start:at]
            start = at + 1


def name_words(name: str) -> Words:
    """The words of an identifier, in snake case or camel case."""
    return tuple(re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", name).lower().split())


def stem(word: str) -> str:
    """A crude root, the same for "cancel", "cancelled" and "cancellation". Never shown to anyone."""
    irregular, endings = _inflections()
    word = irregular.get(word, word)
    if len(word) < 4 or not word.isalpha():
        return word
    root = next(
        (word[: -len(end)] for end in endings if word.endswith(end) and len(word) > len(end) + 2), word
    )
    root = root.removesuffix("e")
    return root[:-1] if root[-1] == root[-2] else root


def stems(words: Iterable[str]) -> Words:
    return tuple(map(stem, words))


class Phrases:
    """A set of phrases to look for in a row of words."""

    def __init__(self, phrases: Iterable[Words]) -> None:
        self._by_first: dict[str, list[Words]] = {}
        for phrase in sorted(set(phrases) - {()}, key=len, reverse=True):
            self._by_first.setdefault(phrase[0], []).append(phrase)

    def ends(self, words: Words, at: int) -> list[int]:
        """Where each phrase that begins at `at` ends, longest first."""
        candidates = self._by_first.get(words[at], ()) if at < len(words) else ()
        return [at + len(phrase) for phrase in candidates if words[at : at + len(phrase)] == phrase]

    def spans(self, words: Words) -> Iterator[tuple[int, int]]:
        """The longest matches from left to right, without overlap."""
        end = 0
        for at, word in enumerate(words):
            if at >= end and word in self._by_first and (ends := self.ends(words, at)):
                end = ends[0]
                yield at, end

    def occur_in(self, words: Words) -> bool:
        return any(self.spans(words))

    def removed_from(self, words: Words) -> Words:
        covered = {at for start, end in self.spans(words) for at in range(start, end)}
        return tuple(word for at, word in enumerate(words) if at not in covered)

    def __iter__(self) -> Iterator[Words]:
        return (phrase for phrases in self._by_first.values() for phrase in phrases)

    def __contains__(self, words: Words) -> bool:
        return len(words) in self.ends(words, 0)


def phrases_of(lists: Iterable[str]) -> Phrases:
    return Phrases(words_of(entry) for text in lists for entry in split(text))


@cache
def listed(topic_name: str, *constants: str) -> Phrases:
    """The phrases of some word lists, from every language."""
    return phrases_of(entry for constant in constants for entry in entries(topic_name, constant))


def _pieces(text: str) -> Words:
    text = unicodedata.normalize("NFKC", text).casefold().translate(_letter_variants())
    text = _DOTTED.sub(lambda found: f"{found[1]}m" if found[1] else "th" if found[0] == "st" else "ok", text)
    pieces = (_PUNCTUATION.get(piece, piece) for piece in _PIECE.findall(text.replace(" - ", ", ")))
    return tuple(piece.replace(",", "") if piece[0].isdigit() else piece for piece in pieces)


def _respell(pieces: Words, at: int) -> tuple[int, Sequence[str]]:
    known, spellings = _spellings()
    if ends := known.ends(pieces, at):
        return ends[0], spellings[pieces[at : ends[0]]]
    word = pieces[at]
    if "'" in word:
        for ending, meaning in merged("values", "CONTRACTIONS").items():
            if word.endswith(ending):
                return at + 1, [*_respell((word.removesuffix(ending),), 0)[1], *meaning.split()]
    return at + 1, [word]


@cache
def _spellings() -> tuple[Phrases, dict[Words, Words]]:
    table = {
        _pieces(variant): tuple(usual.split())
        for usual, variants in merged("values", "SPELLINGS").items()
        for variant in split(variants)
    }
    # As single words, these keep their numerals out of the number that follows: 周五十点 is not fifty.
    table |= {_pieces(idiom): (idiom,) for idiom in entries("values", "NOT_NUMBERS")}
    for language in topic("values").values():
        for kind, names in (("weekday", language.WEEKDAYS), ("month", language.MONTHS)):
            for number, variants in enumerate(names, 1):
                table |= {_pieces(variant): (f"{kind} {number}",) for variant in split(variants)}
    return Phrases(table), table


@cache
def _letter_variants() -> dict[int, int]:
    pairs = "".join("".join(language.VARIANTS.split()) for language in topic("characters").values())
    return str.maketrans(pairs[::2] + "’‘", pairs[1::2] + "''")


@cache
def _inflections() -> tuple[dict[str, str], list[str]]:
    return merged("tools", "IRREGULAR"), entries("tools", "ENDINGS")
