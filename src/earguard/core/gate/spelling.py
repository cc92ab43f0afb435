"""Following a known value through a reply, however it is spaced, cased or spelled out."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase
from typing import NamedTuple

from earguard.core.gate.patterns import BEGAN_WORD, HAN, one_of, or_end
from earguard.core.gate.stage import END, Beginning
from earguard.core.languages import gather, topic
from earguard.core.private import Private

_MAX_GAP_CHARS = 24
_BEGINNING_SYMBOLS = 4
_ANY = "*"
# Any of these may be a form of a canary's first letter.
_FOLDABLE = rf"[^\x00-\x7f{HAN}]"
_LATIN = frozenset(ascii_lowercase)
_MARK = re.compile(r"[\W_]")


def _symbol_names() -> dict[str, tuple[str, ...]]:
    names: dict[str, tuple[str, ...]] = {}
    for module in topic("gate").values():
        for symbol, spoken in module.SYMBOL_NAMES.items():
            names[symbol] = names.get(symbol, ()) + spoken
    return names


_NAMES = _symbol_names()
_GAP_WORDS = tuple(name for symbol in "._-+ " for name in _NAMES[symbol])
_PAIRS = {word: digits for words in topic("gate").values() for word, digits in words.PAIR_NAMES.items()}
_REPEATS = {word: times for words in topic("gate").values() for word, times in words.REPEAT_NAMES.items()}
_SPOKEN_WORDS = [word for words in (*_NAMES.values(), _PAIRS, _REPEATS) for word in words]
_INITIALS = sorted({word[0] for word in _SPOKEN_WORDS})
_EXAMPLE_LEADS = "|".join(map(or_end, gather("gate", "EXAMPLE_LEADS")))
_EXAMPLE = re.compile(rf"(?<= )(?:{_EXAMPLE_LEADS})([a-z]{{1,12}}|\Z)", re.IGNORECASE)
_EVERYDAY = sorted(gather("gate", "EVERYDAY_WORDS"), key=len, reverse=True)
_FIRST_OF_WORD = re.compile(rf"[^\W_]{BEGAN_WORD}")
_FIRST_OF_WORD_OR_MARK = re.compile(rf"\S{BEGAN_WORD}")


def fold(char: str) -> str:
    """One character without its case, width or accent."""
    if "가" <= char <= "힣":  # a Hangul syllable would fall apart into letters
        return char
    return unicodedata.normalize("NFKD", char)[0].lower()[0]


def symbols_of(value: str, keep: str = "") -> str:
    """The letters and digits of a value, and the marks in `keep`."""
    folded = value.lower() if value.isascii() else "".join(map(fold, value))
    if folded.isalnum():
        return folded
    if keep:
        return _MARK.sub(lambda mark: mark[0] if mark[0] in keep else "", folded)
    return _MARK.sub("", folded)


class Target(Private, frozen=True):
    """A value to follow. Its first `telling` symbols are enough to give it away."""

    symbols: str
    telling: int


class Trace(NamedTuple):
    matched: int  # symbols
    end: int  # offset after the last of them
    open: bool  # the text ended while the value could still go on


def trace(symbols: str, text: str, start: int) -> Trace:
    """How much of a value the text spells from `start`."""
    best, still_open = (0, start), False
    pending = [(0, start, 0)]
    seen = set()
    while pending:
        count, position, gap = pending.pop()
        if not gap:
            best = max(best, (count, position))
        if count == len(symbols) or gap > _MAX_GAP_CHARS or (count, position, gap) in seen:
            continue
        seen.add((count, position, gap))
        if position == len(text):
            still_open = True
            continue
        char = fold(text[position])
        if char == symbols[count]:
            pending.append((count + 1, position + 1, 0))
        if count and not char.isalnum() and char != END:
            pending.append((count, position + 1, gap + 1))
        if gap and (example := _EXAMPLE.match(text, position)):
            shows_letter = symbols[count - 1].startswith(example[1][:1].lower())
            if shows_letter:
                pending.append((count, example.end(), 1))
        for word, named in _words_for(symbols, count, char):
            said = text[position : position + len(word)].lower()
            if said == word and named:
                pending.append((count + named, position + len(word), 0))
            elif said == word and count:
                pending.append((count, position + len(word), gap + len(word)))
            elif word.startswith(said) and (count or named):
                still_open = True
    return Trace(*best, still_open)


def _words_by_initial(symbol: str) -> dict[str, list[tuple[str, bool]]]:
    words: dict[str, list[tuple[str, bool]]] = {}
    for word in (*_NAMES.get(symbol, ()), *_GAP_WORDS):
        words.setdefault(word[0], []).append((word, word not in _GAP_WORDS or word in _NAMES.get(symbol, ())))
    return words


_WORDS_BY_INITIAL = {symbol: _words_by_initial(symbol) for symbol in (*_NAMES, "")}


def _starts_of(words: Iterable[str]) -> frozenset[str]:
    """Each word's first one and two letters. Anything may follow a word of one letter."""
    return frozenset(start for word in words for start in (word[:1], f"{word}{_ANY}"[:2]))


_NEXT_LETTERS = {
    symbol: _starts_of([symbol, *_NAMES.get(symbol, ()), *_GAP_WORDS]) for symbol in _WORDS_BY_INITIAL
}
_AFTER_INITIAL = {word: _starts_of([word[1:]] if word[1:] else _LATIN) for word in _SPOKEN_WORDS}


def _words_for(symbols: str, count: int, initial: str) -> Iterator[tuple[str, int]]:
    """The words with this initial that can follow `count` symbols, and how many more each one names."""
    symbol, pair = symbols[count], symbols[count : count + 2]
    yield from _WORDS_BY_INITIAL[symbol if symbol in _NAMES else ""].get(initial, ())
    if len(pair) == 2 and pair.isdigit():
        for word, digits in _PAIRS.items():
            if word[0] == initial and digits in (pair, symbol + "0"):
                yield word, 2 if digits == pair else 1
    if pair == symbol * 2:
        for word, times in _REPEATS.items():
            if word[0] == initial and symbols.startswith(symbol * times, count):
                yield word, times - 1


def _first_words(symbols: str) -> Iterable[str]:
    """The words that may name the start of a value: "one", "eleven" or "double" for "11…"."""
    if symbols[0].isdigit() or symbols[0] == symbols[1:2]:
        return [word for initial in _INITIALS for word, named in _words_for(symbols, 0, initial) if named]
    return _NAMES.get(symbols[0], ())


def everyday_starts(text: str, start: int) -> Iterator[str]:
    """The everyday words with which the text at `start` begins, longest first."""
    return filter(text[start : start + len(_EVERYDAY[0])].lower().startswith, _EVERYDAY)


def may_begin_with(target: Target, word: str) -> bool:
    traced = trace(target.symbols, word, 0)
    return traced.open or traced.matched > 0


def beginnings_of(target: Target) -> Iterator[Beginning]:
    """Wherever `trace` gets anywhere, the text has the first symbols, or leaves them by a mark or a word."""
    symbols = target.symbols
    depth = min(target.telling, _BEGINNING_SYMBOLS)
    yield Beginning(symbols[:depth])
    for count in range(depth):
        if count:
            yield Beginning(symbols[:count], followed_by="mark")
        for initial in _INITIALS:
            for word, named in _words_for(symbols, count, initial):
                if count or named:
                    yield Beginning(symbols[:count] + word[:_BEGINNING_SYMBOLS])


class Beginnings:
    """Finds where a session's values may begin. It compiles no pattern, which would outlive the session."""

    def __init__(self, values: Iterable[str]) -> None:
        # By first character, the one or two that may come next if they are Latin letters.
        self._next: dict[str, frozenset[str]] = {}
        for head in {value[:_BEGINNING_SYMBOLS] for value in values}:
            self._allow(head[0], _NEXT_LETTERS.get(head[1], _NEXT_LETTERS[""]))
            for word in _first_words(head):
                self._allow(word[0], _AFTER_INITIAL[word])
        self._firsts = _FIRST_OF_WORD
        self.lacks_initials: Callable[[str], bool] = frozenset(
            (*self._next, *map(str.upper, self._next))
        ).isdisjoint
        if not "".join(self._next).isalnum():  # a mark has too many forms to list
            self._firsts, self.lacks_initials = _FIRST_OF_WORD_OR_MARK, str.isspace

    def are_in(self, chunk: str, before: str) -> bool:
        word = chunk.lstrip().lower()
        if word.isascii() and word.isalpha():  # as most chunks are
            return word[0] in self._next and self._may_begin(word[0], word[1:3])
        return bool(self.search(before + chunk, len(before)))

    def search(self, text: str, position: int) -> re.Match[str] | None:
        for found in self._firsts.finditer(text, position):
            first = found[0].lower() if found[0].isascii() else fold(found[0])
            if first in self._next and self._may_begin(first, text[found.end() : found.end() + 2].lower()):
                return found
        return None

    def _may_begin(self, first: str, then: str) -> bool:
        allowed = self._next[first]
        return then[:1] not in _LATIN or then in allowed or then[0] + _ANY in allowed

    def _allow(self, first: str, then: frozenset[str]) -> None:
        self._next[first] = self._next[first] | then if first in self._next else then


def starts(heads: Iterable[str], where: str) -> tuple[set[str], str]:
    """The characters that these canaries can begin with, and a pattern for such a beginning at `where`."""
    initials: set[str] = set()
    options: set[str] = set()
    for head in heads:
        first, second = head[0], head[1:2]
        words = (word for initial in _INITIALS for word, _ in _words_for(head, 1, initial)) if second else ()
        others = "".join(sorted(_LATIN - {second, *(word[0] for word in words)}))
        options.add(re.escape(first) + (f"(?![{others}])" if second else ""))
        options.update(name[0] + or_end(name[1:]) for name in _first_words(head))
        initials.update(first, (name[0] for name in _first_words(head)))
    return initials, f"{where}(?:{'|'.join(sorted(options))})"


def candidates(*beginnings: tuple[set[str], str]) -> re.Pattern[str]:
    """Matches the first character of any of the beginnings that `starts` gave, and any that may fold."""
    initials = one_of(char for chars, _ in beginnings for char in chars)
    patterns = "|".join(pattern for _, pattern in beginnings)
    return re.compile(f"{_FOLDABLE}|{initials}(?<=(?=(?i:{patterns})).)")
