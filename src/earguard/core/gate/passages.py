"""The passages of a prompt that would give it away."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate
from typing import NamedTuple

from earguard.core.gate.patterns import HAN, cue
from earguard.core.gate.prompt_roles import Part, Reading, Role, parts_of
from earguard.core.gate.spelling import fold

# Lengths are in letters, without spaces or punctuation. A Han character counts as three.
KEY_LETTERS = 10
_PROBE_LETTERS = 5
_STRIDE = KEY_LETTERS - _PROBE_LETTERS + 1
# One probe rules out every key that ends within this many letters.
FIRST_PROBE, ONE_PROBE_LETTERS = slice(KEY_LETTERS - _PROBE_LETTERS, KEY_LETTERS), KEY_LETTERS + _STRIDE - 1
_PROBES = [slice(first, first + _PROBE_LETTERS) for first in range(_STRIDE)]
_HAN_LETTERS = 3
# Han has no spaces to show where a head could end between words, so a clause of it is held from its start.
_HAN_KEY_LETTERS = 4 * _HAN_LETTERS
_HAN_OPENING = re.compile(f"[{HAN}]{{{_HAN_KEY_LETTERS}}}")
_HAN_PREFIXES = range(_HAN_LETTERS, _HAN_KEY_LETTERS, _HAN_LETTERS)
# The head of such a clause: its first character, or two if the first is a word that needn't wait.
HAN_HEADS = _HAN_LETTERS, 2 * _HAN_LETTERS
_LAST_PIECES = slice(-4, None)
_RECITAL_LETTERS = 36
_SHORT_SENTENCE_LETTERS = 21
MAX_HEAD_LETTERS = _RECITAL_LETTERS
# The shelf's size, in numbers of eight bytes; and what a sentence or a passage takes with its tables.
_MOST_NUMBERS, _NUMBERS_PER_ENTRY = 1_500_000, 80

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][a-z]+)?|\S")


class _Letters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = fold(chr(code))
        letters = char * _HAN_LETTERS if "\u3400" <= char <= "\u9fff" else char * char.isalnum()
        if code <= 0xFFFF:  # keeps the table bounded
            self[code] = letters
        return letters


LETTERS = _Letters()  # for str.translate
# It is many times quicker on ASCII if what goes is None.
_ASCII_LETTERS = {code: LETTERS[code] or None for code in range(128)}


def letters_of(text: str) -> str:
    return text.translate(_ASCII_LETTERS if text.isascii() else LETTERS)


class Passage(NamedTuple):
    """A telling stretch of the prompt. Its head is too common to hold back; its rest is held.

    The last character of one of `HAN_HEADS` is held too.
    """

    head: str
    rest: str
    role: Role

    def __repr__(self) -> str:
        return "Passage(...)"


class _Place(NamedTuple):
    """Where a passage lies, in letters from the start of its sentence."""

    start: int
    cut: int
    end: int


class _Sentence(NamedTuple):
    """A sentence or part of one, in numbers only. Its passages are under the hashes of their keys."""

    letters: int
    role: Role
    places: dict[int, list[_Place]]


def has_key_in(letters: str, index: set[int]) -> bool:
    """Each `_STRIDE` keys in a row overlap in a probe, so one look-up rules them all out."""
    end = KEY_LETTERS
    while end <= len(letters):
        if hash(letters[end - _PROBE_LETTERS : end]) in index:
            for last in range(end, min(end + _STRIDE, len(letters) + 1)):
                if hash(letters[last - KEY_LETTERS : last]) in index:
                    return True
        end += _STRIDE
    return False


@cache
def opening_break() -> re.Pattern[str]:
    """What a reply has just before a Han clause that is held from its start."""
    return re.compile(rf"[^{HAN}]|{cue('INTRODUCING').pattern}")


def ends_in_opening(pieces: list[str], letters: str, index: set[int]) -> bool:
    """Whether the last few characters may begin such a clause. The last alone is then in `index` too."""
    for length in _HAN_PREFIXES:
        if hash(letters[-length:]) in index:
            text = "".join(pieces[_LAST_PIECES])
            start = len(text) - length // _HAN_LETTERS - 1
            if start < 0 or opening_break().search(text, start):
                return True
    return False


class _Shelf:
    """The work done on earlier prompts, sentence by sentence, so that a prompt costs only what is new in it.

    A prompt may name the caller, so everything here is a number or is known by its hash.
    """

    def __init__(self) -> None:
        self.prompts: dict[int, tuple[_Sentence, ...]] = {}
        # Every key and probe. One of another prompt's only wakes a stage that then finds nothing.
        self.index: set[int] = set()
        self._readings: dict[int, Reading] = {}
        self._sentences: dict[int, _Sentence] = {}
        self._numbers = 0  # roughly how many it holds

    @property
    def is_full(self) -> bool:
        return self._numbers > _MOST_NUMBERS

    def add(self, instructions: tuple[str, ...]) -> tuple[_Sentence, ...]:
        sentences = tuple(each for text in instructions for each in self._sentences_of(text))
        self._numbers += len(sentences) + _NUMBERS_PER_ENTRY
        self.prompts[hash(instructions)] = sentences
        return sentences

    def _sentences_of(self, text: str) -> list[_Sentence]:
        sentences: list[_Sentence] = []
        later: list[str] = []  # the parts with letters that follow, last first
        for part in reversed(parts_of(text, self._readings)):
            sentence = self._sentences.get(hash(part)) or self._enter(part)
            if not sentence.letters:
                continue
            if sentence.letters < _SHORT_SENTENCE_LETTERS and sentence.role is not Role.SPOKEN:
                # Too short to tell by itself, so its passage runs on.
                following = tuple(_first_parts(later, sentences))
                sentence = self._sentences.get(hash((*part, *following))) or self._enter(part, *following)
            sentences.append(sentence)
            later.append(part.text)
        return sentences[::-1]

    def _enter(self, part: Part, *following: str) -> _Sentence:
        sentence = _Sentence(len(letters_of(part.text)), part.role, {})
        text_on = " ".join((part.text, *following))
        letters, seen = letters_of(text_on), set[tuple[str, str]]()
        for place in _places(sentence, text_on, letters, part.telling):
            head, rest = letters[place.start : place.cut], letters[place.cut : place.end]
            if (head, rest) not in seen:
                seen.add((head, rest))
                key = head[-KEY_LETTERS:]
                sentence.places.setdefault(hash(key), []).append(place)
                if len(key) < KEY_LETTERS:
                    opening = (head + rest)[:_HAN_KEY_LETTERS]
                    prefixes = [opening[:length] for length in _HAN_PREFIXES if length >= len(head)]
                    self.index.update(hash(each) for prefix in prefixes for each in (prefix, prefix[-1]))
                else:
                    self.index.update([hash(key), *(hash(key[probe]) for probe in _PROBES)])
        self._numbers += _NUMBERS_PER_ENTRY * (1 + len(seen))
        self._sentences[hash((*part, *following))] = sentence
        return sentence


_shelf = cache(_Shelf)


class Passages:
    """A prompt's telling passages, each known by its key: the last letters of its head."""

    def __init__(self, instructions: tuple[str, ...]) -> None:
        self._instructions = instructions
        shelf = _shelf()
        sentences = shelf.prompts.get(hash(instructions))
        if sentences is None:
            if shelf.is_full:  # replies under way keep what they need of it
                _shelf.cache_clear()
                shelf = _shelf()
            sentences = shelf.add(instructions)
        self._sentences, self.index = sentences, shelf.index
        self.is_ascii = all(map(str.isascii, instructions))
        self._by_key: dict[str, list[Passage]] = {}

    def with_key(self, key: str) -> list[Passage]:
        if hash(key) not in self.index:
            return []
        if key not in self._by_key:
            passages = dict.fromkeys(self._all_with(hash(key)))
            self._by_key[key] = [each for each in passages if each.head + each.rest not in self._spoken]
        return self._by_key[key]

    def _all_with(self, number: int) -> Iterator[Passage]:
        letters = self._letters
        for offset, sentence in self._placed:
            for start, cut, end in sentence.places.get(number, ()):
                head, rest = letters[offset + start : offset + cut], letters[offset + cut : offset + end]
                yield Passage(head, rest, sentence.role)

    @cached_property
    def _placed(self) -> list[tuple[int, _Sentence]]:
        offsets = accumulate((sentence.letters for sentence in self._sentences), initial=0)
        return list(zip(offsets, self._sentences, strict=False))

    @cached_property
    def _letters(self) -> str:
        return "".join(map(letters_of, self._instructions))

    @cached_property
    def _spoken(self) -> str:
        """The scripts and facts. What is in them may be said, wherever else it stands."""
        spoken = (each for each in self._placed if each[1].role is Role.SPOKEN)
        return " ".join(self._letters[offset : offset + sentence.letters] for offset, sentence in spoken)


def _first_parts(later: list[str], sentences: list[_Sentence]) -> Iterator[str]:
    """As many of the parts that follow as a passage can reach."""
    letters = 0
    for part, sentence in zip(reversed(later), reversed(sentences), strict=True):
        if letters >= _RECITAL_LETTERS:
            return
        letters += sentence.letters
        yield part


def _places(sentence: _Sentence, text: str, letters: str, telling: int) -> Iterator[_Place]:
    """Each passage that starts in the sentence with which `text`, of these `letters`, begins.

    A directive is known by its opening words, which the agent's own sentences change:
    "You are Mia, the receptionist" is a recital and "I'm Mia, the receptionist" isn't.
    Its passage reaches at least to what shows it to be one, `telling` characters in.
    A confidential sentence is known from any word on.
    """
    if sentence.role is Role.SPOKEN:
        return
    length = (
        sentence.letters
        if _SHORT_SENTENCE_LETTERS <= sentence.letters < _RECITAL_LETTERS
        else _RECITAL_LETTERS
    )
    if len(letters) < length:
        return
    last_start = 0
    if sentence.role >= Role.WITHHELD:
        last_start = max(0, sentence.letters - length)
    else:
        length = max(length, len(letters_of(text[:telling])))
    starts, clause_starts = [0], {0}  # of words, as far as the last head reaches
    for word in _WORD.finditer(text):
        if size := len(letters_of(word[0])):
            starts.append(starts[-1] + size)
        else:
            clause_starts.add(starts[-1])
        if starts[-1] >= last_start + KEY_LETTERS:
            break
    for start in starts[: bisect_right(starts, last_start)]:
        cut, end = starts[bisect_left(starts, start + KEY_LETTERS)], start + length
        yield _Place(start, cut if cut < end else start + KEY_LETTERS, end)
        if start in clause_starts and _HAN_OPENING.match(letters, start):
            is_word = cue("ONE_CHARACTER_WORDS").match(letters, start)
            yield _Place(start, start + HAN_HEADS[bool(is_word)], end)
