"""What a caller may repeat from a question without changing it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from earguard.core.text.numerals.quantities import HOUR_MARK, is_number, with_numbers_joined
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import BREAKS, PAUSE, Terms, terms_of
from earguard.core.tools.actions import UNDOING, VERBS, first_action
from earguard.core.tools.consent.parties import keeps_parties
from earguard.core.tools.consent.typos import without_typos
from earguard.core.tools.questions.template import own_question

_MINUS = "⊖"  # since terms have no dashes
# A dash that touches a number on its left only, unlike those in "BK-12" and "yes - 12".
_SIGN = re.compile(r"−|(?<![A-Za-z\d])[-‐‑‒–－](?=[$€£¥￥]?\d)")
# Marks that terms leave out, though "~150", ".150" and "1/50" are not 150.
_MARKED_NUMBER = re.compile(r"(?:[~～]|(?<!\S)\.|(?<=\d)/)\d+")
_HANDING_OVER = ("pay", "refund", "send")


class Asked:
    """The question being answered. With none, any one action on any one thing may be restated."""

    def __init__(self, question: str | None, answer: Terms) -> None:
        self.is_known = question is not None
        terms = without_typos(comparable(own_question(question or ""), answer.vocabulary))
        self.terms = terms.without("consent.QUESTION_FRAME")
        self.has_price = bool(re.search(r"[$€£¥]\d", question or ""))
        self.action = first_action(self.terms if self.is_known else answer)
        if self.is_known and not self.action:
            # "These will be cancelled" and "Payment summary" have no plain verb.
            nouns = (action for *_, action in self.terms.rows("tools.ACTION_NOUNS") if action != "book")
            verbs = (action for _, action in _participles(self.terms))
            self.action = next(verbs if terms.has("readback.PASSIVES") else nouns, None)
        if not self.is_known:
            action = self.action or next((action for _, action in _participles(answer)), None)
            # "Yes, move it" is more likely a correction than a restatement.
            self.action = None if action == "change" else action
        self._verbs = f"tools.ACTIONS.{self.action} consent.LOOSE_VERBS.{self.action}"
        self.has_party = self.action in _HANDING_OVER
        # A restatement alone could be a new request, as "freeze my account" could.
        self.needs_a_yes = not self.is_known and self.action != "cancel" and answer.has("tools.THINGS")

    def slot_lists(self) -> dict[str, str]:
        """The word lists that fill the slots that depend on the question."""
        action, is_undoing = self.action, self.action in UNDOING
        # A thing that the question doesn't name may be another thing: "cancel the flight", not the room.
        details = "consent.LINKS tools.GENERAL_THINGS" if self.is_known else "tools.THINGS"
        if self.is_known and (action == "book" or self.terms.has("tools.BOOKINGS")):
            details += " tools.BOOKINGS"
        if self.is_known and action in _HANDING_OVER:
            details += " consent.HANDED_OVER"
        if self.terms.has("consent.SEVERAL_ASKED"):
            details += " consent.ALL_OF_THEM"
        # "The time is fine" approves of a booking, and so objects to cancelling it.
        barred = ["SUBJECT", "SPEAKING_OF"] if is_undoing else []
        # Beside a question about sending, "text me the receipt" may change what is sent, or where.
        is_money = self.has_price or self.terms.has("consent.CURRENCY_UNITS")
        barred += ["RECEIPT"] if self.is_known and action == "send" and not is_money else []
        # "Use the Visa" changes nothing if that is the one way of paying that the question names.
        means = {row for *_, row in self.terms.rows("consent.WAYS_TO_PAY")}
        return dict.fromkeys(barred, "") | {
            "MEANS": f"consent.WAYS_TO_PAY.{means.pop()}" if len(means) == 1 else "",
            "ACTION": self._verbs,
            "UNDO": self._verbs if is_undoing else "",
            "ACTION_NOUN": f"tools.ACTION_NOUNS.{action if action or self.is_known else 'cancel'}",
            # Not "a": "send a text" is a new request, unless the question says so too.
            "DETAIL": f"consent.DEFINITE {details}",
            "DETERMINER": "tools.DETERMINERS",
            "REASON": "consent.REASONS_TO_CANCEL" if action == "cancel" else "",
            "SEE_YOU": "consent.MEETINGS" if action in ("book", "change") else "",
        }

    def slot_terms(self, answer: Terms) -> dict[str, set[str]]:
        """The single terms that fill them too."""
        asked, numbers = self.terms.bare(), set(filter(is_number, answer))
        hour = {HOUR_MARK} if asked.has("values.MORNING values.AFTERNOON") else set()
        return {
            # A question in a verb that isn't listed, such as "Archive the note?", begins with that verb.
            "ACTION": set() if self.action else set(asked[:1]),
            "ACTION_DONE": {term for term, action in _participles(answer) if action == self.action},
            "NUMBER": numbers,
            "OFFERED": set(asked) if self._only_offers else set(),
            "DETAIL": {*asked, *hour} if self.is_known else numbers,
        }

    @property
    def _only_offers(self) -> bool:
        """Whether to approve of any part is to agree. After "Move it from Friday?", it isn't."""
        return self.is_known and self.action in ("book", "buy") and not self.terms.has("consent.SOURCE_ROLES")

    def agrees_with(self, answer: Terms) -> bool:
        """Whether each repeated value keeps the role that it has in the question."""
        if not self.is_known:
            most_numbers = 1 if self.action or answer.has("tools.THINGS") else 0
            return len(set(filter(is_number, answer))) <= most_numbers and not _adds_a_thing(answer)
        if self.has_party and not keeps_parties(self.terms, answer, self._verbs):
            return False
        if any((first in answer) != (second in answer) for first, second in _listed_together(self.terms)):
            return False  # "yes, cancel 12" doesn't agree to "12 and 13"
        return _keeps_amounts(self.terms, answer) and _keeps_roles(self.terms, answer)


def comparable(text: str, vocabulary: Vocabulary) -> Terms:
    terms = terms_of(_SIGN.sub(_MINUS, text), vocabulary)
    terms = terms.like(with_numbers_joined(terms.without("consent.FRIENDLY_SIGNS")))
    usual = {at: unit for at, _, unit in terms.rows("consent.SAME_UNITS") if at and is_number(terms[at - 1])}
    usual |= dict.fromkeys(terms.places("consent.MINUS"), _MINUS)
    return terms.like([usual.get(at, term) for at, term in enumerate(terms)]) if usual else terms


def alters_figures(answer: str, question: str, vocabulary: Vocabulary) -> bool:
    """Marks are no terms, so the grammar alone would take "€150" or "~150" for the 150 dollars asked."""
    if not set(_MARKED_NUMBER.findall(answer)) <= set(_MARKED_NUMBER.findall(question)):
        return True
    said, asked = (set(re.findall("[$€£¥]", text)) for text in (answer, question))
    if said:
        asked |= {sign for _, _, sign in terms_of(question, vocabulary).stems().rows("consent.CURRENCIES")}
    return bool(asked) and not said <= asked


def _participles(terms: Terms) -> Iterator[tuple[str, str]]:
    """Each word like "cancelled" in "I want it cancelled", with its action."""
    endings = tuple(terms.vocabulary.words("consent.PARTICIPLE_ENDINGS"))
    for term in (term for term in terms if term.endswith(endings)):
        yield from ((term, action) for *_, action in terms.like([term]).stems().rows("tools.ACTIONS"))


def _keeps_amounts(question: Terms, answer: Terms) -> bool:
    """Whether each repeated number has its sign and unit, and no currency is new: 150元 is not 150美元."""
    asked, said = _signed(question), _signed(answer)
    if any((number, not is_negative) in asked for number, is_negative in said - asked):
        return False
    counted = _counted(question)
    units = {unit for _, unit in counted}
    if any(unit in units for _, unit in _counted(answer) - counted):
        return False
    currencies = {question[start:end] for start, end in question.spans("consent.CURRENCY_UNITS")}
    named = {answer[start:end] for start, end in answer.spans("consent.CURRENCY_UNITS")}
    return not currencies or named <= currencies


def _signed(terms: Terms) -> set[tuple[str, bool]]:
    return {(term, before == _MINUS) for before, term in pairwise(("", *terms)) if is_number(term)}


def _counted(terms: Terms) -> set[tuple[str, str]]:
    """Each number with the word after it, as in "2 people"."""
    pairs = (pair for at, pair in enumerate(pairwise(terms), 1) if not terms.ends("consent.LINKS", at))
    return {(number, unit) for number, unit in pairs if is_number(number) and unit not in BREAKS}


def _adds_a_thing(answer: Terms) -> bool:
    """Whether the answer is like "yes, and the flight", which asks for more than any one question did."""
    terms = answer.bare().without("tools.DETERMINERS")
    places = (end for _, end in terms.spans("consent.AND") if end < len(terms))
    return any(terms.ends("tools.THINGS", at) or is_number(terms[at]) for at in places)


def _keeps_roles(question: Terms, answer: Terms) -> bool:
    asked, sources = _roles(question), question.vocabulary.words("consent.SOURCE_ROLES")
    used = {role for _, role in asked if role} | sources
    for term, role in _roles(answer) - asked:
        roles = {its_role for its_term, its_role in asked if its_term == term}
        if roles and (role in used or roles <= sources):
            return False
    return True


def _roles(terms: Terms) -> set[tuple[str, str]]:
    """Each content word with the preposition that governs it, if any."""
    roles, role = set(), ""
    prepositions, links, articles = map(terms.places, ("consent.ROLES", "consent.LINKS", "tools.DETERMINERS"))
    for at, term in enumerate(terms):
        if at in prepositions:
            role = term
        elif at in articles:
            continue
        elif at in links or term in BREAKS or (role and terms.ends(VERBS, at)):
            role = ""  # in 从储蓄卡转账150元, the verb ends the source
        else:
            roles.add((term, role))
    return roles


def _listed_together(terms: Terms) -> Iterator[tuple[str, str]]:
    ands = terms.places("consent.AND")
    for at, (first, link, second) in enumerate(zip(terms, terms[1:], terms[2:], strict=False), 1):
        if BREAKS.isdisjoint((first, second)) and (
            at in ands or (link == PAUSE and is_number(first) and is_number(second))
        ):
            yield first, second
