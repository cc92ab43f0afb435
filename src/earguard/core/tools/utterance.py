"""The parts of an utterance that the speaker means as their own, and which of them they deny."""

import re
from collections.abc import Iterator

from earguard.core.tools.actions import first_action
from earguard.core.tools.numerals import is_number
from earguard.core.tools.words import BREAKS, PAUSE, Words, listed, split_at, words_of

_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|「[^「」]*」|『[^『』]*』|‘[^‘’]*’|(?<!\w)\'[^\']*\'(?!\w)')
_LONGEST_BRIDGE = 10


def own_clauses(text: str) -> Iterator[Words]:
    """The clauses of an utterance, without what it quotes or reports from someone else."""
    return _unreported(_QUOTED.sub(",", text))


def _unreported(text: str) -> Iterator[Words]:
    for sentence in split_at(words_of(text), BREAKS - {PAUSE}):
        is_reported = False
        for clause in _clauses(sentence):
            # "It says, please cancel" is still the report; "it says I'm late, so cancel" is not.
            is_reported = is_reported and not listed("tools", "AFTER_REPORT").ends(clause, 0)
            report = _first_report(clause)
            if not is_reported:
                yield clause[: report[0]] if report else clause
            is_reported = is_reported or report is not None


def _first_report(clause: Words) -> tuple[int, int] | None:
    spans = listed("tools", "REPORTING", "NOT_REPORTING").spans(clause)
    return next((span for span in spans if clause[slice(*span)] in listed("tools", "REPORTING")), None)


def denied_places(clause: Words) -> set[int]:
    """The places that a negation reaches: in "I don't want you to cancel it", as far as "cancel"."""
    harmless = {
        at for start, end in listed("tools", "NOT_NEGATIONS").spans(clause) for at in range(start, end)
    }
    bridges = listed("tools", "BRIDGES", "DETERMINERS", "THINGS")
    denied: set[int] = set()
    for start, at in listed("tools", "NEGATIONS").spans(clause):
        if start in harmless:
            continue
        for _ in range(_LONGEST_BRIDGE):
            denied.add(at)
            if at < len(clause) and is_number(clause[at]):
                at += 1
            elif ends := bridges.ends(clause, at):
                at = ends[0]
            else:
                break
    return denied


def affirmed(text: str) -> Words:
    """An utterance's own words, less those that it denies: "not twelve, thirteen" gives only 13."""
    words: list[str] = []
    # A quoted name or subject is the caller's value, but a quoted command is not.
    for clause in _unreported(
        _QUOTED.sub(lambda quote: "," if first_action(words_of(quote[0])) else quote[0], text)
    ):
        denied = denied_places(clause)
        words += [*(PAUSE if at in denied else word for at, word in enumerate(clause)), PAUSE]
    return tuple(words)


def _clauses(sentence: Words) -> Iterator[Words]:
    for part in _between_pauses(sentence):
        # "I want" begins a clause, except in "I don't think I want" and "what if I want".
        governed = denied_places(part) | {0, *(end for _, end in listed("tools", "CONDITIONS").spans(part))}
        starts = [start for start, _ in listed("tools", "CLAUSE_STARTS").spans(part) if start not in governed]
        yield from (part[start:end] for start, end in zip([0, *starts], [*starts, len(part)], strict=True))


def _between_pauses(sentence: Words) -> Iterator[Words]:
    """The pauses around an interjection end nothing: "don't, um, cancel"."""
    words: list[str] = []
    for part in split_at(sentence):
        if part not in listed("tools", "INTERJECTIONS"):
            words += [*part, PAUSE]
        elif words[-1:] == [PAUSE] and tuple(words[-2:-1]) in listed("tools", "NEGATIONS"):
            words.pop()
    return split_at(tuple(words))
