"""Mending a slip of one letter in a typed answer, such as "corect" or "adress"."""

from earguard.core.text.numerals.words import typos_of
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import Terms

_SHORTEST = 4


def without_typos(terms: Terms) -> Terms:
    meant = terms.vocabulary[_meant_words]
    return terms.like([meant.get(term, term) for term in terms])


def _meant_words(vocabulary: Vocabulary) -> dict[str, str]:
    real = vocabulary.words("consent.OFTEN_MISTYPED", "consent.NOT_TYPOS")
    return {
        typo: word
        for word in sorted(vocabulary.words("consent.OFTEN_MISTYPED"))
        for typo in (*typos_of(word), *_swaps(word))
        if len(typo) >= _SHORTEST and typo[0] == word[0] and typo not in real
    }


def _swaps(word: str) -> list[str]:
    return [word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(len(word) - 1)]
