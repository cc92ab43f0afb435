"""Telling at a glance that a turn names no kind of value, which is true of most turns."""

import re

from earguard.core.pii.cues import QUESTION_REACH, STEM
from earguard.core.pii.words import (
    COMMON_WORDS,
    either,
    field_words,
    keyed,
    latin_words,
    listed,
    with_plurals,
)
from earguard.core.text.folding import fold

_NAMES = with_plurals(
    [*(phrase for _, phrases in keyed("CUES") for phrase in phrases), *listed("EMAIL_CUES")]
)
_EVERYDAY = COMMON_WORDS.union(listed("GLUE"))
_MISHEARD: dict[str, list[str]] = dict(keyed("MISHEARD_CUES"))


def _latin_names() -> dict[bytes, list[frozenset[bytes]]]:
    """The words of each, however its last is heard, under the one that is least likely by chance."""
    names: dict[bytes, list[frozenset[bytes]]] = {}
    for name in filter(str.isascii, _NAMES):
        *words, last = latin_words(name)
        for heard in (last, *map(str.encode, _MISHEARD.get(last.decode(), ()))):
            telling = max([*words, heard], key=lambda word: (word.decode() not in _EVERYDAY, len(word)))
            names.setdefault(telling, []).append(frozenset([*words, heard]))
    return names


_LATIN_NAMES = _latin_names()
_TELLING_WORDS = frozenset(_LATIN_NAMES)
_NAME_WORDS = frozenset(word for names in _LATIN_NAMES.values() for name in names for word in name)
# These are known at the end of a longer word too.
_ENDINGS = (
    *listed("ABBREVIATIONS"),
    *{word[-STEM:].decode() for word in _TELLING_WORDS if len(word) >= STEM},
)
# A cue is read across spaces and commas.
_OTHER_NAME = re.compile(either([name for name in _NAMES if not name.isascii()], whole=False, gap=r"[\W_]*+"))


def may_name_a_kind(asked: str, text: str = "") -> bool:
    """False only if neither has a firm cue or a word for an e-mail address, and `asked` is no JSON key."""
    folded = fold(f"{asked[-QUESTION_REACH:]}.{text}")
    words = latin_words(folded)
    present = _NAME_WORDS.intersection(words)
    for word in present & _TELLING_WORDS:
        for name in _LATIN_NAMES[word]:
            if name <= present:
                return True
    for ending in _ENDINGS if words else ():
        if ending in folded:
            return True
    if not folded.isascii() and _OTHER_NAME.search(folded):
        return True
    return " " not in asked and field_words(asked) != ""
