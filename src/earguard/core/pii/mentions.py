"""Telling at a glance that a turn names no kind of value, which is true of most turns."""

import re

from earguard.core.pii.cues import QUESTION_REACH, STEM
from earguard.core.pii.kinds import Kind
from earguard.core.pii.reading import Reading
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

_NAMES = [
    (name, kind)
    for kind, names in [
        *keyed("CUES"),
        (Kind.EMAIL, listed("EMAIL_CUES")),
        (Kind.SECRET, listed("PASSWORD_CUES")),
    ]
    for name in with_plurals(names)
]
_EVERY_KIND = frozenset(kind for _, kind in _NAMES)
_EVERYDAY = COMMON_WORDS.union(listed("GLUE"))
_MISHEARD: dict[str, list[str]] = dict(keyed("MISHEARD_CUES"))


def _latin_names() -> dict[bytes, list[tuple[list[bytes], str]]]:
    """The words of each, however its last is heard, under the one that is least likely by chance."""
    names: dict[bytes, list[tuple[list[bytes], str]]] = {}
    for name, kind in _NAMES:
        if name.isascii():
            *words, last = latin_words(name)
            for heard in (last, *map(str.encode, _MISHEARD.get(last.decode(), ()))):
                telling = max([*words, heard], key=lambda word: (word.decode() not in _EVERYDAY, len(word)))
                names.setdefault(telling, []).append(([*words, heard], kind))
    return names


_LATIN_NAMES = _latin_names()
_TELLING_WORDS = frozenset(_LATIN_NAMES)
_NAME_WORDS = frozenset(word for names in _LATIN_NAMES.values() for name, _ in names for word in name)
# These are known at the end of a longer word too.
_ABBREVIATIONS = listed("ABBREVIATIONS")
_STEMS = frozenset(word[-STEM:] for word in _TELLING_WORDS if len(word) >= STEM)
# A cue is read across spaces and commas.
_OTHER_NAMES = [name for name, _ in _NAMES if not name.isascii()]
_OTHER_NAME = re.compile(either(_OTHER_NAMES, whole=False, gap=r"[\W_]*+"))
_OTHER_EMAIL_NAME = re.compile(either(name for name in listed("EMAIL_CUES") if not name.isascii()))


def kinds_named(asked: str, said: Reading | None = None) -> frozenset[str]:
    """At least every kind that the question or the turn has a firm cue for. A JSON key may name any."""
    question = fold(asked[-QUESTION_REACH:])
    folded = f"{question}.{said.folded}" if said else question
    words = latin_words(question) + said.words if said else latin_words(question)
    kinds: frozenset[str] = frozenset()
    if field_words(asked):
        return _EVERY_KIND
    if words:
        for abbreviation in _ABBREVIATIONS:
            if abbreviation in folded:
                return _EVERY_KIND
        for word in words:
            if len(word) >= STEM and word[-STEM:] in _STEMS:
                return _EVERY_KIND
        present = _NAME_WORDS.intersection(words)
        for word in present & _TELLING_WORDS:
            for name, kind in _LATIN_NAMES[word]:
                if present.issuperset(name) and b" ".join(name) in b" ".join(words):
                    kinds |= {kind}
    if not folded.isascii() and _OTHER_NAME.search(folded):
        return _EVERY_KIND if _OTHER_EMAIL_NAME.search(folded) else kinds | (_EVERY_KIND - {Kind.EMAIL})
    return kinds
