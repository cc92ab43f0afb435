"""Folding away differences that a listener wouldn't hear: case, width, accents, script, invisible marks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from earguard.core.languages import topic

_APOSTROPHES = (ord("'"), ord("’"), ord("ʼ"))
_UNSEEN = chain(
    (0x00AD, 0x061C, 0x115F, 0x1160, 0x180E, 0xFEFF),
    range(0x0300, 0x0370),  # accents, once decomposed
    range(0x200B, 0x2010),
    range(0x202A, 0x202F),
    range(0x2060, 0x2070),
    range(0xFE00, 0xFE10),
)
# Tag characters are invisible copies of ASCII, which models read.
_TAGS = {0xE0000 + code: chr(code).lower() for code in range(0x20, 0x7F)}


def _variants() -> dict[int, str]:
    pairs = "".join("".join(module.VARIANTS.split()) for module in topic("characters").values())
    return dict(zip(map(ord, pairs[::2]), pairs[1::2], strict=True))


_FOLDS = dict.fromkeys(chain(_APOSTROPHES, _UNSEEN), "") | _TAGS | _variants()
# Scanning for these is several times quicker than looking every character up.
_FOLDED = re.compile(f"[{''.join(chr(code) for code in _FOLDS if code <= 0xFFFF)}\U00010000-\U0010ffff]+")

# A Latin word, or any other single character: Chinese has no spaces, so each character is a token.
_TOKEN = re.compile(r"[a-z0-9]+|[^ \t]")


def fold(text: str) -> str:
    if text.isascii():
        return text.lower().replace("'", "")
    return _FOLDED.sub(lambda run: run[0].translate(_FOLDS), unicodedata.normalize("NFKD", text).lower())


def tokens(text: str) -> list[str]:
    """The words, Han characters, punctuation marks and line breaks of the folded text."""
    return _TOKEN.findall(fold(text))


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each of `tokens(text)` stands in `text` itself."""
    sources = [offset for offset, character in enumerate(text) for _ in fold(character)]
    for token in _TOKEN.finditer(fold(text)):
        yield sources[token.start()], sources[token.end() - 1] + 1
