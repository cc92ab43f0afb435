"""The clauses of an utterance that the speaker means as their own, and what in them they deny."""

import re
from collections.abc import Iterator
from itertools import pairwise

from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import BREAKS, PAUSE, Terms, terms_of
from earguard.core.tools.actions import VERBS

_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|«[^«»]*»|「[^「」]*」|『[^『』]*』|‘[^‘’]*’|(?<!\w)\'[^\']*\'(?!\w)')
_LONGEST_BRIDGE = 10


def own_clauses(text: str, vocabulary: Vocabulary) -> Iterator[Terms]:
    """The clauses of an utterance, without what it quotes or reports from someone else."""
    return _unreported(terms_of(_QUOTED.sub(PAUSE, text), vocabulary))


def affirmed(text: str, vocabulary: Vocabulary) -> Terms:
    """An utterance's own words, less those that it denies: "not twelve, thirteen" gives only 13."""
    # A quoted name or subject is the caller's value, but a quoted command is not.
    text = _QUOTED.sub(lambda quote: PAUSE if terms_of(quote[0], vocabulary).has(VERBS) else quote[0], text)
    terms, kept = terms_of(text, vocabulary), []
    for clause in _unreported(terms):
        denied = denied_places(clause)
        kept += [*(PAUSE if at in denied else term for at, term in enumerate(clause)), PAUSE]
    return terms.like(kept)


def denied_places(clause: Terms) -> set[int]:
    """The places that a negation reaches: in "I don't want you to cancel it", as far as "cancel"."""
    negations = clause.spans("tools.NEGATIONS")
    harmless = clause.places("tools.NOT_NEGATIONS") if negations else set()
    denied = set()
    for at in (end for start, end in negations if start not in harmless):
        for _ in range(_LONGEST_BRIDGE):
            denied.add(at)
            bridges = clause.ends("tools.BRIDGES tools.DETERMINERS tools.THINGS", at)
            at = at + 1 if any(map(is_number, clause[at : at + 1])) else max(bridges, default=at)
    return denied


def _unreported(terms: Terms) -> Iterator[Terms]:
    for sentence in terms.split(BREAKS - {PAUSE}):
        is_reported = False
        for clause in _clauses(sentence):
            # "It says, please cancel" is still the report; "it says I'm late, so cancel" is not.
            is_reported = is_reported and not clause.ends("tools.AFTER_REPORT")
            spans = clause.spans("tools.REPORTING tools.NOT_REPORTING")
            reports = [start for start, end in spans if clause.is_in("tools.REPORTING", start, end)]
            if not is_reported:
                yield clause.like(clause[: reports[0]]) if reports else clause
            is_reported = is_reported or bool(reports)


def _clauses(sentence: Terms) -> Iterator[Terms]:
    kept: list[str] = []
    for part in sentence.split():
        if not part.is_in("tools.INTERJECTIONS"):
            kept += [*part, PAUSE]
        elif kept[-1:] == [PAUSE] and part.like(kept[-2:-1]).is_in("tools.NEGATIONS"):
            kept.pop()  # the pauses in "don't, um, cancel" end nothing
    for part in sentence.like(kept).split():
        # "I want" begins a clause, except in "I don't think I want" and "what if I want".
        governed = denied_places(part) | {0, *(end for _, end in part.spans("tools.CONDITIONS"))}
        starts = [start for start, _ in part.spans("tools.CLAUSE_STARTS") if start not in governed]
        yield from (part.like(part[start:end]) for start, end in pairwise([0, *starts, len(part)]))
