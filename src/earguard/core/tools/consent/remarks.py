"""The reason or courtesy that may follow a yes: "Yes, I booked it by mistake."

Its words come in any order, but all from lists: free text could hold an objection that nobody foresaw.
"""

from earguard.core.text.terms import QUESTION_MARK, TRAILING_OFF, Terms
from earguard.core.tools.consent.restatement import Asked

_GAINING = ("book", "change", "buy", "create", "pay", "send")


def are_remarks(terms: Terms, asked: Asked, *, follows_an_order: bool) -> bool:
    """Small talk may follow "Yes, cancel it". After a bare yes, each clause must speak for the action."""
    if not asked.is_known or QUESTION_MARK in terms or TRAILING_OFF in terms:
        return False
    topics = {topic for *_, topic in asked.terms.rows("consent.REMARK_TOPICS")}
    topics = topics or {str(asked.action), "gaining" if asked.action in _GAINING else ""}
    rows = sorted({"any", *topics}.intersection(terms.vocabulary.table("consent.GROUNDS")))
    grounds = " ".join(f"consent.GROUNDS.{row}" for row in rows)
    for clause in terms.split():
        said = clause.places(grounds)
        if not said and not clause.without("consent.SLOTS.FILLER consent.SLOTS.PARTICLE"):
            continue
        if not said and not (follows_an_order and clause.ends("consent.REMARK_OPENERS")):
            return False
        rest = clause.like(term for at, term in enumerate(clause) if at not in said)
        if rest.without("consent.REMARK_OPENERS consent.SMALL_TALK"):
            return False
    return not terms.bare().ends_with("consent.UNFINISHED")
