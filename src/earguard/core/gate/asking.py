"""Stops a reply that asks the caller for a card, password or code, before the thing is named."""

import re
from functools import cache, cached_property, lru_cache

from earguard.core.gate.patterns import any_of, closing_cue, cue
from earguard.core.gate.stage import WAIT, Scanner, Verdict, context_before, unfinished
from earguard.core.languages import gather, topic
from earguard.core.pii import Kind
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
        rf"^\s*(?:{any_of(words.OPENERS)}\s*){{0,5}}"
        if words.OPENERS_START_A_CLAUSE
        else any_of(words.OPENERS)
        for words in topic("gate").values()
    )
    return re.compile(rf"(?:{'|'.join(openers)})\s*\Z")


class _Names:
    """Patterns for what a policy doesn't let the agent ask for. Most replies need only the first."""

    def __init__(self, collect: tuple[str, ...]) -> None:
        allowed: list[str] = []
        self._secrets: list[str] = []
        for words in topic("gate").values():
            for kinds, names in words.SECRETS.items():
                (allowed if set(kinds) & set(collect) else self._secrets).extend(names)
        # A one-time password is no password.
        longer = [name for name in allowed if name.endswith(tuple(self._secrets))]
        self._unless = "".join(f"(?<!{name.replace(' ', '.')})" for name in longer)
        self._names = [*self._secrets, *(() if Kind.CARD in collect else gather("gate", "CARDS"))]
        self._codes = () if Kind.OTP in collect else gather("gate", "SENT_CODES")

    @cached_property
    def candidates(self) -> re.Pattern[str]:
        """A name, or a request that has none ("read it back"), or the start of either."""
        return re.compile(any_of([*self._names, *gather("gate", "POINTING_REQUESTS")], or_start=True))

    @cached_property
    def named(self) -> re.Pattern[str]:
        return re.compile(f"{any_of(self._names, or_start=True)}(?i:{self._unless})")

    @cached_property
    def mentioned(self) -> re.Pattern[str]:
        """What a request with no name may point back to."""
        return re.compile(f"{any_of([*self._secrets, *self._codes])}(?i:{self._unless})")


_names = lru_cache(maxsize=64)(_Names)


class Asking(Scanner):
    def __init__(self, collect: tuple[str, ...]) -> None:
        self._names = _names(collect)
        super().__init__(self._names.candidates)

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        before = context_before(text, found.start())
        pointing = _following("POINTING_REQUESTS").match(text, found.start())
        if pointing and self._points_at_secret(before):
            return WAIT if unfinished(pointing) else Reason.ASKS_FOR_SECRET
        verdict = _judge_name(_SENTENCE_BREAK.split(before)[-1], found)
        if not verdict or closing_cue("OTHER_THINGS").search(before):
            return None
        return verdict if self._names.named.match(text, found.start()) else None

    def _points_at_secret(self, before: str) -> bool:
        """Whether the last thing that was named is a secret, and not in a warning."""
        mentions = list(self._names.mentioned.finditer(before))
        if not mentions:
            return False
        leading, since = before[: mentions[-1].start()], before[mentions[-1].end() :]
        if closing_cue("OTHER_THINGS").search(leading) or cue("OTHER_SUBJECTS").search(since):
            return False
        return not _negated(_SENTENCE_BREAK.split(leading)[-1]) and not _negated(
            _CLAUSE_BREAK.split(since)[-1]
        )


def _judge_name(sentence: str, found: re.Match[str]) -> Verdict:
    # "Your credit card" stands for its number only where nothing follows to say otherwise.
    only_the_card = not unfinished(found) and cue("CARDS").fullmatch(found[0])
    if only_the_card and not closing_cue("OWNERS").search(sentence):
        return None
    if (
        _requested("REQUESTS", sentence)
        or _requested("REQUEST_VERBS", sentence, if_addressed=True)
        or cue("QUESTION_WORDS").fullmatch(_CLAUSE_BREAK.split(sentence)[-1].strip())
    ):
        exceptions = ["COMPOUNDS"]
    elif _requested("ENTRY_REQUESTS", sentence, if_addressed=True) and not cue("PLACES").search(sentence):
        exceptions = ["COMPOUNDS", "PLACES"]
    else:
        return _judge_question(sentence, found, ["HANDOVERS"] if only_the_card else ["HANDOVERS", "CLOSERS"])
    if only_the_card:
        return _stop_if_followed(found, ["AFTER_A_CARD"], ["COMPOUNDS"])
    following = _followers(found, exceptions)
    if any(map(unfinished, following)):
        return WAIT
    return None if following else Reason.ASKS_FOR_SECRET


def _followers(found: re.Match[str], lists: list[str]) -> list[re.Match[str]]:
    return [match for name in lists if (match := _following(name).match(found.string, found.end()))]


def _stop_if_followed(found: re.Match[str], lists: list[str], unless: list[str]) -> Verdict:
    following, exceptions = _followers(found, lists), _followers(found, unless)
    if not following:
        return None
    if any(map(unfinished, following + exceptions)):
        return WAIT
    return None if exceptions else Reason.ASKS_FOR_SECRET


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


def _judge_question(sentence: str, found: re.Match[str], closers: list[str]) -> Verdict:
    """The secret comes first, and only what follows makes it a request: "Your PIN, please"."""
    clause = _CLAUSE_BREAK.split(sentence)[-1]
    if not clause.strip() and found[0][0].lower() in _ONE_LETTER_WORDS:
        return None  # a first word mustn't wait because "A" starts "authentication code"
    if not _opener().search(clause) or _negated(clause) or _changes_subject(clause):
        return None
    return _stop_if_followed(found, closers, ["COMPOUNDS"])
