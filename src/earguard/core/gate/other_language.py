"""Noticing that a reply is in another language than the turn, though in the same script."""

import re

from earguard.core.text.matching.notation import phrases_of
from earguard.core.text.packs.language import Language
from earguard.core.text.packs.vocabulary import Vocabulary

_COMPLETE_WORD = re.compile(r"(?<![a-z0-9'])[a-z]{2,}+(?=[^0-9'])")
_ENOUGH = 2


class OtherLanguage:
    """One of its own words shows it, or two that it shares. Words of the turn's language count against it."""

    def __init__(self, pack: Language, usual: Vocabulary) -> None:
        usual_words = frozenset[str]().union(*(each.words for each in usual.packs))
        usual_everyday = usual.words("language.EVERYDAY_WORDS", "gate.EVERYDAY_WORDS")
        everyday = set(phrases_of(pack["language.EVERYDAY_WORDS"])) - usual_everyday
        self._weights = {
            **dict.fromkeys(usual_words - pack.words, -1),
            **dict.fromkeys((pack.words - usual_words) | everyday, _ENOUGH),
            **dict.fromkeys(phrases_of(pack["language.SHARED_WORDS"]), 1),
        }
        self._in_favour = {word for word, weight in self._weights.items() if weight > 0}

    def shown_from(self, folded: str, start: int, reach: int) -> int:
        """The first offset from `start` on at which the text has shown it, or else the length of the text."""
        weight, first = 0, max(0, start - reach)
        if self._in_favour.isdisjoint(_COMPLETE_WORD.findall(folded, first)):
            return len(folded)
        for word in _COMPLETE_WORD.finditer(folded, first):
            if weight >= _ENOUGH and word.end() > start:
                return start
            weight = max(0, weight + self._weights.get(word[0], 0))
            if weight >= _ENOUGH and word.end() > start:
                return word.end()
        return start if weight >= _ENOUGH else len(folded)
