"""Stops a reply that asks the caller for a card, password or code, before the thing is named."""

import re
from functools import cache, lru_cache

from earguard.core.gate.patterns import any_of, closing_cue, cue
from earguard.core.gate.stage import WAIT, Scanner, Verdict, context_before, unfinished
from earguard.core.languages import gather, topic
from earguard.core.replies import Reason

# The stop after a list item's number ends no sentence.
_SENTENCE_BREAK = re.compile(r"[.!?;。！？；](?<!\n\d\.)(?!\w\.)")
_CLAUSE_BREAK = re.compile(r"[,:，：—\n]")
_MAX_CHARS_FROM_REQUEST = 70
_ONE_LETTER_WORDS = gather("gate", "ONE_LETTER_WORDS")


@cache
def _following(name: str) -> re.Pattern[str]:
    """A listed phrase that follows directly, or may yet. A comma may come between: "Your PIN, please"."""
    return re.compile(rf"[\s,，]{{0,3}}(?:{any_of(gather('gate', name), or_start=True)}|\Z)")


@cache
def _opener() -> re.Pattern[str]:
    """The words of a clause that lead up to a secret which is asked for by name alone."""
    openers = (
        rf"^\s*(?:{any_of(words.OPENERS)}\s*){{0,4}}"
        if words.OPENERS_START_A_CLAUSE
        else any_of(words.OPENERS)
        for words in topic("gate").values()
    )
    return re.compile(rf"(?:{'|'.join(openers)})\s*\Z")


@lru_cache(maxsize=64)
def _secrets_pattern(collect: tuple[str, ...]) -> re.Pattern[str]:
    """The names of secrets that mayn't be collected. A one-time password is no password."""
    allowed: list[str] = []
    forbidden: list[str] = []
    for words in topic("gate").values():
        for kinds, names in words.SECRETS.items():
            (allowed if set(kinds) & set(collect) else forbidden).extend(names)
    longer = [name for name in allowed if any(name.endswith(other) for other in forbidden)]
    unless = "".join(f"(?<!{name.replace(' ', '.')})" for name in longer)
    return re.compile(f"{any_of(forbidden, or_start=True)}(?i:{unless})")


class Asking(Scanner):
    def __init__(self, collect: tuple[str, ...]) -> None:
        super().__init__(_secrets_pattern(collect))

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        sentence = _SENTENCE_BREAK.split(context_before(text, found.start()))[-1]
        if closing_cue("OTHER_THINGS").search(sentence):
            return None
        if _requested("REQUESTS", sentence) or _requested("REQUEST_VERBS", sentence, if_addressed=True):
            exceptions = ["COMPOUNDS"]
        elif _requested("ENTRY_REQUESTS", sentence, if_addressed=True) and not cue("PLACES").search(sentence):
            exceptions = ["COMPOUNDS", "PLACES"]
        else:
            return _judge_question(sentence, found)
        following = [match for name in exceptions if (match := _following(name).match(text, found.end()))]
        if any(map(unfinished, following)):
            return WAIT
        return None if following else Reason.ASKS_FOR_SECRET


def _requested(verbs: str, sentence: str, *, if_addressed: bool = False) -> bool:
    """Whether the sentence so far asks for whatever comes next."""
    for verb in cue(verbs).finditer(sentence, max(0, len(sentence) - _MAX_CHARS_FROM_REQUEST)):
        clause = _CLAUSE_BREAK.split(sentence[: verb.start()])[-1]
        if if_addressed and clause.strip() and not closing_cue("ADDRESSING").search(clause):
            continue
        if not _changes_subject(sentence[verb.end() :]) and not _negated(clause):
            return True
    return False


def _changes_subject(text: str) -> bool:
    return bool(cue("CHANGES_SUBJECT").search(cue("KEEPS_SUBJECT").sub("", text)))


def _negated(clause: str) -> bool:
    return bool(cue("NEGATIONS").search(cue("NOT_NEGATIONS").sub("", clause)))


def _judge_question(sentence: str, found: re.Match[str]) -> Verdict:
    """The secret comes first, and only what follows makes it a request: "Your PIN, please"."""
    clause = _CLAUSE_BREAK.split(sentence)[-1]
    if not clause.strip() and found[0][0].lower() in _ONE_LETTER_WORDS:
        return None  # a first word mustn't wait because "A" starts "authentication code"
    if not _opener().search(clause) or _negated(clause) or _changes_subject(clause):
        return None
    closer = _following("CLOSERS").match(found.string, found.end())
    if not closer:
        return None
    return WAIT if unfinished(closer) else Reason.ASKS_FOR_SECRET
