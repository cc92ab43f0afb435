"""Mending a slip of one letter in a typed answer, such as "corect" or "adress"."""

from functools import cache

from earguard.core.tools.phrase_lists import entries
from earguard.core.tools.words import Words

_SHORTEST, _LONGEST = 4, 14


def without_typos(words: Words) -> Words:
    return tuple(_mended(word) if _SHORTEST <= len(word) <= _LONGEST else word for word in words)


def _mended(word: str) -> str:
    if word in _correct_words():
        return word
    # Two words that are one slip apart become equal when each loses at most one letter.
    candidates = (_by_shortening().get(short, "") for short in _shortenings(word))
    return next((usual for usual in candidates if usual[:1] == word[0] and _is_one_slip(word, usual)), word)


def _is_one_slip(word: str, usual: str) -> bool:
    if len(word) != len(usual):
        return True
    wrong = [at for at in range(len(word)) if word[at] != usual[at]]
    return len(wrong) == 1 or sorted(word) == sorted(usual)


def _shortenings(word: str) -> list[str]:
    return [word, *(word[:at] + word[at + 1 :] for at in range(len(word)))]


@cache
def _by_shortening() -> dict[str, str]:
    return {short: word for word in entries("consent", "OFTEN_MISTYPED") for short in _shortenings(word)}


@cache
def _correct_words() -> frozenset[str]:
    return frozenset([*entries("consent", "OFTEN_MISTYPED"), *entries("consent", "NOT_TYPOS")])
