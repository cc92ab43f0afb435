"""The passages of a prompt that would give it away.

Only letters are compared, as bytes of UTF-8, so that a Han character counts as three.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate

from earguard.core.gate.checks.recitals.roles import Role, cues_for, pieces_of
from earguard.core.text.caches import cached_by_digest
from earguard.core.text.characters import HAN, fold

RECITAL_LETTERS = 36
_SHORT_SENTENCE_LETTERS = 21
# A passage is looked up by its key: the last letters of its head.
KEY_LETTERS = 10
# Any run of this many letters in a key is a sign of it, so a reply needn't be looked up at every letter.
SIGN_LETTERS = 6
# Han has no spaces to show where a head could end between words, so a clause of it is held from its start.
# Its head is one character, or two if the first is a word that needn't wait.
_HAN_CLAUSE = re.compile(f"[{HAN}]{{4}}")
# How much of what follows a short sentence is enough for its passage.
_RUN_ON_CHARS = 200
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:'[a-z]+)?|\S")
_MARKS = re.compile(r"[\W_]+")
_ASCII_MARKS = bytes(code for code in range(128) if _MARKS.match(chr(code)))


def letters_of(folded: str) -> bytes:
    if folded.isascii():
        return folded.encode().translate(None, _ASCII_MARKS)
    if folded.isalnum():
        return folded.encode()
    # Most marks are ASCII, and bytes lose them far faster.
    return _MARKS.sub("", folded.encode(errors="ignore").translate(None, _ASCII_MARKS).decode()).encode()


@dataclass(frozen=True, eq=False, slots=True)
class _Sentence:
    """A sentence or a piece of one, in numbers only. Its passages are under the hashes of their keys."""

    letters: int
    role: Role
    # Each passage's start, cut and end, in letters. Its head, up to the cut, is too common to hold back.
    passages: dict[int, list[tuple[int, int, int]]]
    # The hashes of those keys, of their signs, and of the last character of each Han head.
    signs: set[int]


class Passages:
    """Those of one reply's instructions."""

    def __init__(self, instructions: tuple[str, ...], languages: tuple[str, ...]) -> None:
        self._instructions = instructions
        self._sentences: tuple[_Sentence, ...] = ()
        for text in instructions:
            self._sentences += _cached_sentences(text, languages)
        self.signs = _all_signs(self._sentences)

    def with_key(self, key: bytes) -> Iterator[tuple[bytes, bytes, Role]]:
        """The head, rest and role of each. What is also in a script or a fact may be said."""
        sought = hash(key)
        for offset, sentence in (each for each in self._placed if sought in each[1].passages):
            for passage in sentence.passages[sought]:
                start, cut, end = (offset + each for each in passage)
                if self._letters[start:end] not in self._spoken:
                    yield self._letters[start:cut], self._letters[cut:end], sentence.role

    @cached_property
    def _placed(self) -> list[tuple[int, _Sentence]]:
        offsets = accumulate((sentence.letters for sentence in self._sentences), initial=0)
        return list(zip(offsets, self._sentences, strict=False))

    @cached_property
    def _letters(self) -> bytes:
        return b"".join(letters_of(fold(text)) for text in self._instructions)

    @cached_property
    def _spoken(self) -> bytes:
        spoken = (each for each in self._placed if each[1].role is Role.SPOKEN)
        return b" ".join(self._letters[offset : offset + sentence.letters] for offset, sentence in spoken)


@lru_cache(maxsize=64)
def _all_signs(sentences: tuple[_Sentence, ...]) -> frozenset[int]:
    return frozenset[int]().union(*(sentence.signs for sentence in sentences))


def _sentences(prompt: str, languages: tuple[str, ...]) -> tuple[_Sentence, ...]:
    sentences, following = [], ""
    for raw, role, telling in reversed(pieces_of(prompt, languages)):
        folded = fold(raw)
        if letters := len(letters_of(folded)):
            # A sentence that is too short to tell by itself has a passage that runs on.
            runs_on = letters < _SHORT_SENTENCE_LETTERS and role is not Role.SPOKEN
            following = f"{folded} {following[:_RUN_ON_CHARS]}"
            text = following if runs_on else folded
            sentences.append(_cached_sentence(text, letters, role, telling, languages))
    return tuple(reversed(sentences))


def _sentence(folded: str, own: int, role: Role, telling: int, languages: tuple[str, ...]) -> _Sentence:
    """With each passage that starts in the first `own` letters of the text.

    A directive is known by its opening words, which the agent's own sentences change: "You are Mia, the
    receptionist" is a recital and "I'm Mia, the receptionist" isn't. Its passage reaches at least to what
    shows it to be one, `telling` characters in. A confidential sentence is known from any word on.
    """
    sentence, letters, seen = _Sentence(own, role, {}, set()), letters_of(folded), set()
    length = own if _SHORT_SENTENCE_LETTERS <= own < RECITAL_LETTERS else RECITAL_LETTERS
    if role is Role.SPOKEN or len(letters) < length:
        return sentence
    last_start = max(0, own - length) if role >= Role.WITHHELD else 0
    length = length if role >= Role.WITHHELD else max(length, len(letters_of(folded[:telling])))
    sizes = [len(letters_of(word)) for word in _WORD.findall(folded)]
    starts = [*accumulate(sizes, initial=0)]
    clause_starts = {0, *(start for start, size in zip(starts, sizes, strict=False) if not size)}
    for start in starts[: bisect_right(starts, last_start)]:
        cut, end = starts[bisect_left(starts, start + KEY_LETTERS)], start + length
        cuts = [cut if cut < end else start + KEY_LETTERS]
        if start in clause_starts and _HAN_CLAUSE.match(said := letters[start:end].decode(errors="ignore")):
            chars = 2 if cues_for(said, languages).opens("ONE_CHARACTER_WORDS", said) else 1
            cuts.append(start + len(said[:chars].encode()))
            sentence.signs.add(hash(said[chars - 1]))
        for cut in cuts:
            if (head := letters[start:cut], letters[cut:end]) not in seen:
                seen.add((head, letters[cut:end]))
                key = head[-KEY_LETTERS:]
                sentence.passages.setdefault(hash(key), []).append((start, cut, end))
                signs = (key[at - SIGN_LETTERS : at] for at in range(SIGN_LETTERS, len(key) + 1))
                sentence.signs.update(map(hash, (key, *signs)))
    return sentence


# Most of a prompt's sentences come again in the next call's, even if it names the caller or the time.
_cached_sentences = cached_by_digest(_sentences, 1024)
_cached_sentence = cached_by_digest(_sentence, 16_384)
