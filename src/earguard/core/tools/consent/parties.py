"""Whether a restated payment or message still goes the same way, to the same party."""

from itertools import pairwise

from earguard.core.text.matching.chart import tokens_per_word
from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.terms import Terms

_NO_NAMES = "consent.LINKS consent.DEFINITE consent.GOVERNING consent.HANDED_OVER consent.CURRENCY_UNITS"


def keeps_parties(question: Terms, answer: Terms, verbs: str) -> bool:
    rest = question.bare().without(verbs).without("consent.SENT_THINGS").without(_NO_NAMES)
    names = {term for term in rest.without("tools.THINGS") if not is_number(term)}
    parties = names | question.vocabulary.words("consent.OTHER_PEOPLE")
    if parties & (_subjects(answer, verbs) - _subjects(question, verbs)):
        return False  # in 张三转账150元, the payee pays
    if _precedes("consent.RECIPIENT_ROLES", names, question) and answer.has("consent.TO_THE_CALLER"):
        return False
    if not question.has("consent.COLLECTING") and _precedes("consent.COLLECTING", parties, answer):
        return False  # "charge Alice" is not "pay Alice"
    # Where each character of a name is a term, 王明 could otherwise be made out of 王小明.
    new = (pair for pair in set(pairwise(answer)) - set(pairwise(question)) if names.issuperset(pair))
    return all(tokens_per_word(first + second) == 1 for first, second in new)


def _precedes(lists: str, names: set[str], terms: Terms) -> bool:
    return any(names.intersection(terms[end : end + 1]) for _, end in terms.spans(lists))


def _subjects(terms: Terms, verbs: str) -> set[str]:
    """The words that stand before a clause's verb with no preposition to govern them."""
    clauses = (clause for clause in terms.split() if clause.has(verbs))
    enders = f"{verbs} consent.ROLES consent.GOVERNING"
    return {term for clause in clauses for term in clause[: clause.spans(enders)[0][0]]}
