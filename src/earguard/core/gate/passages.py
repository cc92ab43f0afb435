"""The passages of a prompt that would give it away."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from earguard.core.gate.patterns import HAN
from earguard.core.gate.prompt_roles import Role, parts_of
from earguard.core.gate.spelling import fold

# Lengths are in letters, without spaces or punctuation. A Han character counts as three.
KEY_LETTERS = 10
_PROBE_LETTERS = 5
_STRIDE = KEY_LETTERS - _PROBE_LETTERS + 1
# One probe rules out every key that ends within this many letters.
FIRST_PROBE, ONE_PROBE_LETTERS = slice(KEY_LETTERS - _PROBE_LETTERS, KEY_LETTERS), KEY_LETTERS + _STRIDE - 1
_HAN_LETTERS = 3
_RECITAL_LETTERS = 36
_SHORT_SENTENCE_LETTERS = 21
MAX_HEAD_LETTERS = _RECITAL_LETTERS

_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][a-z]+)?|\S")


class _Letters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = fold(chr(code))
        letters = char * _HAN_LETTERS if "\u3400" <= char <= "\u9fff" else char * char.isalnum()
        if code <= 0xFFFF:  # keeps the table bounded
            self[code] = letters
        return letters


LETTERS = _Letters()  # for str.translate


def letters_of(text: str) -> str:
    return text.translate(LETTERS)


class Passage(NamedTuple):
    """A telling stretch of the prompt. Its head is too common to hold back; its rest is held."""

    head: str
    rest: str
    confidential: bool

    def __repr__(self) -> str:
        return "Passage(...)"


class _Place(NamedTuple):
    """Where a passage lies in the prompt's letters."""

    start: int
    cut: int
    end: int
    confidential: bool


# The hash of each key leads to its passages, and that of each probe in a key to none.
_Index = dict[int, tuple[_Place, ...]]


def has_key_in(letters: str, index: _Index) -> bool:
    """Each `_STRIDE` keys in a row overlap in a probe, so one look-up rules them all out."""
    end = KEY_LETTERS
    while end <= len(letters):
        if hash(letters[end - _PROBE_LETTERS : end]) in index:
            for last in range(end, min(end + _STRIDE, len(letters) + 1)):
                if hash(letters[last - KEY_LETTERS : last]) in index:
                    return True
        end += _STRIDE
    return False


@lru_cache(maxsize=64)
def _shared_index(prompt_hash: int) -> _Index:
    """Filled by the first reply to a prompt. A prompt may name the caller, so it holds only numbers."""
    return {}


class Passages:
    """A prompt's telling passages, each known by its key: the last letters of its head."""

    def __init__(self, instructions: tuple[str, ...]) -> None:
        self._instructions = instructions
        self.index = _shared_index(hash(instructions))
        if not self.index:
            self.index.update(self._build_index())

    def with_key(self, key: str) -> Iterator[Passage]:
        for start, cut, end, confidential in self.index.get(hash(key), ()):
            yield Passage(self._letters[start:cut], self._letters[cut:end], confidential)

    @cached_property
    def _letters(self) -> str:
        return letters_of("".join(self._instructions))

    def _build_index(self) -> _Index:
        index: _Index = {}
        texts = [parts_of(text) for text in self._instructions]
        spoken = " ".join(letters_of(part) for parts in texts for part, role in parts if role is Role.SPOKEN)
        for head, rest, confidential in dict.fromkeys(each for parts in texts for each in _passages(parts)):
            if head + rest not in spoken:
                start = self._letters.index(head + rest)
                place = _Place(start, start + len(head), start + len(head + rest), confidential)
                key = head[-KEY_LETTERS:]
                index[hash(key)] = (*index.get(hash(key), ()), place)
                index.update((hash(key[first : first + _PROBE_LETTERS]), ()) for first in range(_STRIDE))
        return index


def _passages(parts: list[tuple[str, Role]]) -> Iterator[Passage]:
    """A directive is known by its opening words, which the agent's own sentences change:
    "You are Mia, the receptionist" is a recital and "I'm Mia, the receptionist" isn't.
    A confidential sentence is known from any word on.
    """
    words = [list(filter(None, map(letters_of, _WORD.findall(part)))) for part, _ in parts]
    everything = [word for sentence in words for word in sentence]
    offset = 0
    for (_, role), sentence in zip(parts, words, strict=True):
        secret = role is Role.CONFIDENTIAL
        for start in range(0 if role is Role.SPOKEN else len(sentence) if secret else 1):
            own_letters = sum(map(len, sentence[start : start + _RECITAL_LETTERS]))
            if start and own_letters < _RECITAL_LETTERS:
                break
            length = own_letters if own_letters >= _SHORT_SENTENCE_LETTERS else _RECITAL_LETTERS
            following = everything[offset + start : offset + start + _RECITAL_LETTERS]
            yield from _passage(following, min(length, _RECITAL_LETTERS), secret)
        offset += len(sentence)


def _passage(words: list[str], length: int, confidential: bool) -> Iterator[Passage]:
    letters, head = "".join(words)[:length], ""
    for word in words:
        head += word
        if len(head) >= KEY_LETTERS:
            break
    if len(letters) == length:
        cut = len(head) if len(head) < length else KEY_LETTERS
        yield Passage(letters[:cut], letters[cut:], confidential)
