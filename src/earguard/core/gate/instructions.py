"""Reading a prompt for the passages that would give it away, as opposed to those meant to be said."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from earguard.core.gate.patterns import HAN, any_of
from earguard.core.gate.spelling import fold
from earguard.core.languages import gather

# Lengths are in letters, without spaces or punctuation. A Han character counts as three.
KEY_LETTERS = 10
_HAN_LETTERS = 3
_RECITAL_LETTERS = 36
_SHORT_SENTENCE_LETTERS = 21
MAX_HEAD_LETTERS = _RECITAL_LETTERS

_SENTENCE = re.compile(r"[^\n]+?(?:[.!?][\"”]?(?=\s)|[。！？；]”?|$)", re.MULTILINE)
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][a-z]+)?")
_OPENS_QUOTE = re.compile(r"""["“「]|(?<!\w)['‘](?=\w)""")
_CLOSES_QUOTE = re.compile(r"""["”」\n]|['’](?!\w)|\Z""")


class _Letters(dict[int, str]):
    def __missing__(self, code: int) -> str:
        char = fold(chr(code))
        letters = char * _HAN_LETTERS if "\u3400" <= char <= "\u9fff" else char * char.isalnum()
        if code <= 0xFFFF:  # keeps the table bounded
            self[code] = letters
        return letters


LETTERS = _Letters()  # for str.translate


class Passage(NamedTuple):
    """A telling stretch of the prompt. Its head is too common to hold back; its rest is held."""

    head: str
    rest: str
    confidential: bool

    def __repr__(self) -> str:
        return "Passage(...)"


class _Role(Enum):
    SPOKEN = auto()
    DIRECTIVE = auto()
    CONFIDENTIAL = auto()


def _cue(name: str) -> re.Pattern[str]:
    return re.compile(any_of(gather("gate", name)), re.IGNORECASE)


@lru_cache(maxsize=64)
def passages_of(instructions: tuple[str, ...]) -> dict[str, list[Passage]]:
    """The telling passages, by the last letters of their heads."""
    index: dict[str, list[Passage]] = {}
    texts = [list(_parts(text)) for text in instructions]
    spoken = " ".join(
        part.translate(LETTERS) for parts in texts for part, role in parts if role is _Role.SPOKEN
    )
    for passage in dict.fromkeys(passage for parts in texts for passage in _passages(parts)):
        if passage.head + passage.rest not in spoken:
            index.setdefault(passage.head[-KEY_LETTERS:], []).append(passage)
    return index


def _parts(text: str) -> Iterator[tuple[str, _Role]]:
    """The whole prompt in order, as sentences or parts of them, each with its role."""
    lead, confidential, negation = _cue("SCRIPT_LEADS"), _cue("CONFIDENTIAL"), _cue("NEGATIONS")
    directive, audience, advice = _cue("DIRECTIVES"), _cue("AUDIENCE"), _cue("CALLER_ADVICE")
    script_end = 0
    for found in _SENTENCE.finditer(text):
        sentence, first_word = found[0], _WORD.search(found[0])
        script = lead.search(sentence)
        if script and negation.search(sentence, max(0, script.start() - 12), script.start()):
            script = None
        if found.end() <= script_end or not first_word:
            yield sentence, _Role.SPOKEN
        elif confidential.search(sentence, 0, script.end() if script else len(sentence)):
            yield sentence, _Role.CONFIDENTIAL
        elif script:
            script_end = _script_end(text, found.start() + script.end(), found.end())
            yield sentence[: script.end()], _Role.DIRECTIVE
            yield sentence[script.end() :], _Role.SPOKEN
        elif audience.search(sentence) or (
            directive.match(sentence, first_word.start()) and not advice.search(sentence)
        ):
            yield sentence, _Role.DIRECTIVE
        else:
            yield sentence, _Role.SPOKEN


def _script_end(text: str, start: int, sentence_end: int) -> int:
    """A script in quotation marks runs to the closing one, over any number of sentences."""
    opening = _OPENS_QUOTE.search(text, start, sentence_end)
    closing = opening and _CLOSES_QUOTE.search(text, opening.end())
    return closing.end() if closing else sentence_end


def _passages(parts: list[tuple[str, _Role]]) -> Iterator[Passage]:
    """A directive is known by its opening words, which the agent's own sentences change:
    "You are Mia, the receptionist" is a recital and "I'm Mia, the receptionist" isn't.
    A confidential sentence is known from any word on.
    """
    words = [[word.translate(LETTERS) for word in _WORD.findall(part)] for part, _ in parts]
    everything = [word for sentence in words for word in sentence]
    offset = 0
    for (_, role), sentence in zip(parts, words, strict=True):
        secret = role is _Role.CONFIDENTIAL
        for start in range(0 if role is _Role.SPOKEN else len(sentence) if secret else 1):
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
