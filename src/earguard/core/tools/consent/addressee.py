"""The name by which a caller may address the agent in a yes: "Yes, Riley." It must not be a new party's."""

import re
from collections.abc import Iterator

from earguard.core.text.dates import is_day_name
from earguard.core.text.terms import Terms, terms_of

_CAPITALISED = re.compile(r"(?<=[a-z\d,] )[A-Z][a-z]+")


def addressees(answer: Terms, question: str, introductions: str, *, has_party: bool) -> set[tuple[int, int]]:
    """Where the answer has the agent's own name, or any given name if the question is about no person."""
    if not (found := set(_names(answer))) and not introductions:
        return found
    vocabulary = answer.vocabulary
    proper = terms_of(" ".join(_CAPITALISED.findall(question)), vocabulary)
    is_about_somebody = not all(map(is_day_name, proper)) or any(_names(terms_of(question, vocabulary)))
    if has_party or is_about_somebody:
        found = set()
    for name in _own_names(introductions, answer):
        places = range(len(answer))
        found |= {(at, at + len(name)) for at in places if answer[at : at + len(name)] == name}
    # In "to Riley" and "with Sarah", the name is a party's.
    return {span for span in found if not answer.ends_with("consent.LINKS consent.GOVERNING", span[0])}


def _names(terms: Terms) -> Iterator[tuple[int, int]]:
    """Given names, and familiar ones such as 小王."""
    unsure = terms.places("consent.NOT_ADDRESSEES")
    yield from (
        span for span in terms.spans("identity.GIVEN_NAMES consent.AGENT_NAMES") if span[0] not in unsure
    )
    for start, end in terms.spans("identity.FAMILIAR"):
        if start not in unsure:
            yield from ((start, last) for last in terms.ends("identity.SURNAMES", end))


def _own_names(introductions: str, answer: Terms) -> Iterator[tuple[str, ...]]:
    terms = terms_of(introductions, answer.vocabulary)
    capitalised = {word.lower() for word in _CAPITALISED.findall(introductions)}
    for _, end in terms.spans("consent.OWN_NAME_CUES"):
        if terms.ends("identity.FAMILIAR", end):
            yield terms[end : end + 2]
        elif capitalised.intersection(terms[end : end + 1]) and not terms.ends("identity.NOT_NAMES", end):
            yield terms[end : end + 1]
