"""Folding away what a listener wouldn't hear: case, width, accents, look-alikes and unseen characters."""

import re
import unicodedata
from functools import cache
from itertools import chain

from earguard.data import read_toml

# Ranges for a pattern's character class.
HAN = "\u3400-\u9fff"
# What every unseen character folds to.
INVISIBLE = "\u200b"
# Private characters that the output gate puts in place of voice tags. They fold to "*", a mark of emphasis.
STAND_INS = range(0x100000, 0x100800)

_ACCENT = re.compile("[\u0300-\u036f]")
_UNSEEN = re.compile("[\u0300-\u036f\ufe00-\ufe0f\u115f\u1160]")
# Unseen copies of ASCII, which models read.
_TAGS = {0xE0000 + code: chr(code).lower() for code in range(0x20, 0x7F)}
# Where Unicode has characters with a plainer form. The last two hold styled and enclosed letters.
_BLOCKS = ((0, 0x3400), (0xA000, 0xAC00), (0xF900, 0x10000), (0x1D400, 0x1D800), (0x1F100, 0x1F190))
_SPLIT_WORD = re.compile(f"(?<![a-z])[a-z]++(?:{INVISIBLE}++[a-z]++)+")
_HAN = re.compile(f"[{HAN}]")


def fold(text: str) -> str:
    """One character for each of `text`, so that an offset in either is an offset in both."""
    return text.lower() if text.isascii() else text.translate(_folds())


def without_invisible(folded: str) -> str:
    """Blanks for unseen characters. Those inside a Latin word move to its end, so that it reads whole."""
    if INVISIBLE not in folded:
        return folded
    closed = _SPLIT_WORD.sub(lambda word: word[0].replace(INVISIBLE, "").ljust(len(word[0])), folded)
    return closed.replace(INVISIBLE, " ")


def has_han(text: str) -> bool:
    """Whether any of it is written without spaces, where rules about words and their sounds don't hold."""
    return _HAN.search(text) is not None


@cache
def _folds() -> dict[int, str]:
    pairs = "".join("".join(read_toml("characters.toml").values()).split())
    read_as = dict(zip(pairs[::2], pairs[1::2], strict=True))
    # Han characters are entered though few change, since `translate` is slow on one that it can't find.
    han = {code: chr(code) for code in range(0x3400, 0xA000)}
    plain = {code: _plain(chr(code)) for code in chain(*(range(*block) for block in _BLOCKS))}
    folds = {code: read_as.get(form, form) for code, form in (han | plain).items()}
    return (
        folds
        | {ord(written): read for written, read in read_as.items()}
        | _TAGS
        | dict.fromkeys(STAND_INS, "*")
    )


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Cf" or _UNSEEN.match(character):
        return INVISIBLE
    if category == "Nd":
        return str(int(character))
    # A footnote's "²" or a list's "①" is no digit of the number beside it.
    if category == "No":
        return character
    plain = _ACCENT.sub("", unicodedata.normalize("NFKD", character).lower())
    return plain if len(plain) == 1 else character.lower()[0]
