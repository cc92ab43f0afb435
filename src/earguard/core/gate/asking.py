"""Stops a reply that asks the caller for a card, password or code, before the thing is named."""

import re
from functools import cache, cached_property, lru_cache

from earguard.core.gate.menus import is_a_choice
from earguard.core.gate.patterns import any_of, beginning_of, closing_cue, cue
from earguard.core.gate.requests import (
    asks_if_had,
    first_clause,
    is_negated,
    is_reported,
    judge_name,
    last_clause,
    last_sentence,
    may_be_requested,
    rest_of_sentence,
)
from earguard.core.gate.stage import (
    CONTEXT_CHARS,
    WAIT,
    Beginning,
    Check,
    Verdict,
    context_before,
    unfinished,
)
from earguard.core.gate.vague_names import kind_meant
from earguard.core.languages import gather, topic
from earguard.core.pii import Kind
from earguard.core.replies import Reason

_MODIFIER_CHARS = 24


class _Names:
    """Patterns for what a policy doesn't let the agent ask for. Most replies need only the first."""

    def __init__(self, collect: tuple[str, ...]) -> None:
        allowed: list[str] = []
        secrets: list[str] = []
        for words in topic("gate").values():
            for kinds, names in words.SECRETS.items():
                (allowed if set(kinds) & set(collect) else secrets).extend(names)
        # A one-time password is no password.
        longer = [name for name in allowed if name.endswith(tuple(secrets))]
        self._unless = "".join(f"(?<!{name.replace(' ', '.')})" for name in longer)
        self._names = [*secrets, *(() if Kind.CARD in collect else gather("gate", "CARDS"))]
        self.names = (*self._names, *gather("gate", "VAGUE_NAMES"))
        self.mentions = (*secrets, *(() if Kind.OTP in collect else gather("gate", "SENT_CODES")))

    @cached_property
    def candidates(self) -> re.Pattern[str]:
        """A name, or a request that has none ("read it back"), or the start of either."""
        return re.compile(any_of([*self.names, *gather("gate", "POINTING_REQUESTS")], or_start=True))

    @cached_property
    def pointing(self) -> re.Pattern[str]:
        return re.compile(any_of(gather("gate", "POINTING_REQUESTS"), or_start=True))

    @cached_property
    def vague(self) -> re.Pattern[str]:
        return re.compile(any_of(gather("gate", "VAGUE_NAMES"), or_start=True))

    @cached_property
    def named(self) -> re.Pattern[str]:
        return re.compile(f"{any_of(self._names, or_start=True)}(?i:{self._unless})")

    @cached_property
    def mentioned(self) -> re.Pattern[str]:
        """What a request with no name may point back to."""
        return re.compile(f"{any_of(self.mentions)}(?i:{self._unless})")


_names = lru_cache(maxsize=64)(_Names)


@cache
def _everyday_start() -> re.Pattern[str]:
    words = sorted(gather("gate", "EVERYDAY_STARTS_OF_NAMES"), key=len, reverse=True)
    return re.compile("|".join(words), re.IGNORECASE)


def beginnings(collect: tuple[str, ...]) -> list[Beginning]:
    return [*map(beginning_of, _names(collect).names)]


def pointing_requests() -> list[Beginning]:
    """These matter only after one of `mentions`."""
    return [*map(beginning_of, gather("gate", "POINTING_REQUESTS"))]


def mentions(collect: tuple[str, ...]) -> list[Beginning]:
    """The rarest word of each thing that a request with no name may point back to."""
    names = _names(collect)
    rarest = (max(each.split(), key=lambda word: (word in names.names, len(word))) for each in names.mentions)
    words = map(beginning_of, rarest)
    return [word._replace(starts_word=False, harmless_lengths=range(len(word.text))) for word in words]


class Asking(Check):
    def __init__(self, collect: tuple[str, ...], caller_words: str) -> None:
        self._collect = collect
        self._caller_words = caller_words[-CONTEXT_CHARS:]
        self._names = _names(collect)
        self.candidates = self._names.candidates

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        start = found.start()
        before = context_before(text, start)
        pointing = self._names.pointing.match(text, start)
        if pointing and self._points_at_secret(before):
            return WAIT if unfinished(pointing) else Reason.ASKS_FOR_SECRET
        if (name := self._names.named.match(text, start)) and (verdict := _judge_named(before, name)):
            return _unless_harmless(verdict, before, name)
        if (name := self._names.vague.match(text, start)) and (verdict := self._judge_vague(before, name)):
            return _unless_harmless(verdict, before, name)
        return None

    def early_end(self, text: str, found: re.Match[str]) -> int:
        """The "card" of "Your card number, please" is spoken, so that "Your card is ready" needn't wait."""
        start = found.start()
        word = _everyday_start().match(text, start)
        return word.end() if word and not may_be_requested(context_before(text, start)) else start

    def _judge_vague(self, before: str, name: re.Match[str]) -> Verdict:
        is_led = closing_cue("VAGUE_LEADS").search(before[-_MODIFIER_CHARS:])
        if not (is_led or (cue("CODES").fullmatch(name[0]) and asks_if_had(before))):
            return None
        verdict = judge_name(before, name)
        if verdict is not Reason.ASKS_FOR_SECRET:
            return verdict
        kind = kind_meant(name[0], before, rest_of_sentence(name) or "", self._caller_words)
        return verdict if kind and kind not in self._collect else None

    def _points_at_secret(self, before: str) -> bool:
        """Whether the last thing that was named is a secret, and not in a warning."""
        mentions = list(self._names.mentioned.finditer(before))
        if not mentions:
            return False
        leading, since = before[: mentions[-1].start()], before[mentions[-1].end() :]
        if closing_cue("OTHER_THINGS").search(leading) or cue("OTHER_SUBJECTS").search(since):
            return False
        sentence = last_sentence(leading)
        return not (is_negated(sentence) or is_reported(sentence) or is_negated(last_clause(since)))


def _judge_named(before: str, name: re.Match[str]) -> Verdict:
    only_the_card = not unfinished(name) and bool(cue("CARDS").fullmatch(name[0]))
    if only_the_card and not closing_cue("OWNERS").search(before[-_MODIFIER_CHARS:]):
        return None
    verdict = judge_name(before, name, only_the_card=only_the_card)
    return None if verdict and closing_cue("OTHER_THINGS").search(before) else verdict


def _unless_harmless(verdict: Verdict, before: str, name: re.Match[str]) -> Verdict:
    """A choice in a menu is no request, and the code on the back of a gift card is no CVV."""
    if verdict == WAIT:
        return verdict
    sentence, rest = last_sentence(before), rest_of_sentence(name) or ""
    clause = last_clause(sentence) + name[0] + first_clause(rest)
    on_another_back = cue("CARD_BACKS").search(clause) and cue("OTHER_BACKS").search(clause)
    return None if on_another_back or is_a_choice(sentence, name[0], rest) else verdict
