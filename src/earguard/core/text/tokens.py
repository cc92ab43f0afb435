"""Cutting a folded text into tokens."""

import re
from unicodedata import normalize

from earguard.core.text.characters import INVISIBLE, fold

# Text from a PDF has "ﬁ" for "fi". Folding leaves these alone, since each stands for several letters.
LIGATURES = "\ufb00\ufb01\ufb02\ufb03\ufb04\ufb05\ufb06"
_LIGATURE = re.compile(f"[{LIGATURES}]")
_WORD = f"[a-z0-9{LIGATURES}]+"
_TOKEN = re.compile(rf"{_WORD}(?:'{_WORD})*|[^ \t{INVISIBLE}]")
_KEY_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")


def tokens_of(folded: str) -> list[str]:
    """Runs of Latin letters and digits, and each other character: a Han one, a mark or a line break."""
    tokens = _TOKEN.findall(folded)
    if folded.isascii() or not _LIGATURE.search(folded):
        return tokens
    return [normalize("NFKC", token) if _LIGATURE.search(token) else token for token in tokens]


def token_spans(folded: str) -> list[tuple[int, int]]:
    """Where each of `tokens_of(folded)` starts and ends."""
    return [token.span() for token in _TOKEN.finditer(folded)]


def key_words(key: str) -> tuple[str, ...]:
    """The words of a JSON key or a tool's name, in snake case or camel case."""
    return tuple(_KEY_BREAK.sub(" ", key).lower().split())


def key_phrase(key: str) -> str:
    """Those words as one folded phrase, as the packs list it."""
    return fold(" ".join(key_words(key)))
