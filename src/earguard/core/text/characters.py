"""Folding away what a listener wouldn't hear: case, width, accents, look-alikes and unseen characters."""

import re
import unicodedata
from functools import cache
from itertools import chain

from earguard.data import read_toml

# Ranges for a pattern's character class.
HAN = "\u3400-\u9fff"
HAN_CHARACTER = re.compile(f"[{HAN}]")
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
_NOT_SPOKEN = re.compile(r"[\W_]+")


def fold(text: str) -> str:
    """One character for each of `text`, so that an offset in either is an offset in both."""
    if text.isascii():
        return text.lower()
    folds, changing = _folds()
    return changing.sub(lambda run: run[0].translate(folds), text)


def without_invisible(folded: str) -> str:
    """Blanks for unseen characters. Those inside a Latin word move to its end, so that it reads whole."""
    if INVISIBLE not in folded:
        return folded
    closed = _SPLIT_WORD.sub(lambda word: word[0].replace(INVISIBLE, "").ljust(len(word[0])), folded)
    return closed.replace(INVISIBLE, " ")


def bare(text: str) -> str:
    """Letters and digits alone: what survives when the same speech is transcribed again."""
    return _NOT_SPOKEN.sub("", fold(text))


def has_han(text: str) -> bool:
    """Whether any of it is written without spaces, where rules about words and their sounds don't hold."""
    return HAN_CHARACTER.search(text) is not None


@cache
def _folds() -> tuple[dict[int, str], re.Pattern[str]]:
    """What each character that changes becomes, and a pattern for a run that may hold some."""
    pairs = "".join("".join(read_toml("characters.toml").values()).split())
    read_as = dict(zip(pairs[::2], pairs[1::2], strict=True))
    plain = ((code, _plain(chr(code))) for code in chain(*(range(*block) for block in _BLOCKS)))
    folds = {code: read_as.get(form, form) for code, form in plain if form != chr(code)}
    folds |= {ord(written): read for written, read in read_as.items()} | _TAGS | dict.fromkeys(STAND_INS, "*")
    # A class is a quick table only below U+10000, and is skipped to only when it isn't repeated.
    changing = (
        "[" + re.escape("".join(chr(code) for code in folds if code <= 0xFFFF)) + "\U00010000-\U0010ffff]"
    )
    return folds, re.compile(f"{changing}{changing}*")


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
