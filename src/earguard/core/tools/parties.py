"""Whether a restated payment or message still goes the same way, to the same party."""

from collections.abc import Iterator
from itertools import pairwise

from earguard.core.tools.actions import restating_verbs
from earguard.core.tools.numerals import is_number
from earguard.core.tools.words import Phrases, Words, bare, listed, split_at


def keeps_parties(question: Words, answer: Words, action: str) -> bool:
    verbs = restating_verbs(action)
    names = _names(question, verbs)
    parties = names | {word for phrase in listed("consent", "OTHER_PEOPLE") for word in phrase}
    if parties & (set(_subjects(answer, verbs)) - set(_subjects(question, verbs))):
        return False  # in 张三转账150元, the payee pays
    is_for_another = _precedes(listed("consent", "RECIPIENT_ROLES"), names, question)
    if is_for_another and listed("consent", "TO_THE_CALLER").occur_in(answer):
        return False
    collecting = listed("consent", "COLLECTING")
    if not collecting.occur_in(question) and _precedes(collecting, parties, answer):
        return False  # "charge Alice" is not "pay Alice"
    # Each character of a name is a word, so 王明 could otherwise be made out of 王小明.
    said = {pair for pair in pairwise(answer) if names.issuperset(pair) and not "".join(pair).isascii()}
    return said <= set(pairwise(question))


def _precedes(phrases: Phrases, names: set[str], words: Words) -> bool:
    return any(names.intersection(words[end : end + 1]) for _, end in phrases.spans(words))


def _names(question: Words, verbs: Phrases) -> set[str]:
    """The question's words that may be part of a name."""
    words = listed("consent", "SENT_THINGS").removed_from(verbs.removed_from(bare(question)))
    words = listed("consent", "LINKS", "DEFINITE", "GOVERNING", "HANDED_OVER", "CURRENCY_UNITS").removed_from(
        words
    )
    return {word for word in listed("tools", "THINGS").removed_from(words) if not is_number(word)}


def _subjects(words: Words, verbs: Phrases) -> Iterator[str]:
    """The words that stand before a clause's verb with no preposition to govern them."""
    governing = listed("consent", "ROLES", "GOVERNING")
    for clause in split_at(words):
        if verb := next(verbs.spans(clause), None):
            before = clause[: verb[0]]
            yield from before[: next(governing.spans(before), verb)[0]]
