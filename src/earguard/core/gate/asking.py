"""Stops a reply that asks the caller for a card, password or code, before the thing is named."""

import re
from functools import cached_property, lru_cache

from earguard.core.gate.menus import is_a_choice
from earguard.core.gate.other_things import is_on_other_card, opens_something_else
from earguard.core.gate.patterns import any_of, beginning_of, closing_cue, cue
from earguard.core.gate.requests import (
    asks_if_had,
    is_negated,
    is_reported,
    judge_name,
    last_clause,
    last_sentence,
    on_a_card,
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
from earguard.core.gate.stories import is_make_believe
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
            return self._unless_harmless(verdict, before, name, bool(on_a_card().fullmatch(name[0])))
        if name := self._names.vague.match(text, start):
            return self._judge_vague(before, name)
        return None

    def _unless_harmless(self, verdict: Verdict, before: str, name: re.Match[str], on_card: bool) -> Verdict:
        if verdict == WAIT:
            return verdict
        rest = rest_of_sentence(name) or ""
        is_harmless = (
            is_a_choice(last_sentence(before), name[0], rest)
            or opens_something_else(before, rest)
            or is_make_believe(before, name[0], rest, self._caller_words)
            or (on_card and is_on_other_card(before, name[0], rest, self._caller_words))
        )
        return None if is_harmless else verdict

    def _judge_vague(self, before: str, name: re.Match[str]) -> Verdict:
        is_led = closing_cue("VAGUE_LEADS").search(before[-_MODIFIER_CHARS:])
        if not (is_led or (cue("CODES").fullmatch(name[0]) and asks_if_had(before))):
            return None
        verdict = judge_name(before, name)
        if verdict is not Reason.ASKS_FOR_SECRET:
            return verdict
        kind = kind_meant(name[0], before, rest_of_sentence(name) or "", self._caller_words)
        if not kind or kind in self._collect:
            return None
        return self._unless_harmless(verdict, before, name, kind is not Kind.OTP)

    def _points_at_secret(self, before: str) -> bool:
        """Whether the last thing that was named is a secret, and not in a warning."""
        mentions = list(self._names.mentioned.finditer(before))
        if not mentions:
            return False
        leading, since = before[: mentions[-1].start()], before[mentions[-1].end() :]
        name, words = mentions[-1][0], self._caller_words
        is_other = (
            cue("OTHER_SUBJECTS").search(since)
            or opens_something_else(leading, since)
            or is_make_believe(leading, name, since, words)
            or (on_a_card().fullmatch(name) and is_on_other_card(leading, name, since, words))
        )
        if is_other or is_negated(last_clause(since)):
            return False
        # "Never share your code, but do tell it to me."
        sentence = last_sentence(leading)
        return bool(closing_cue("EXCEPTIONS").search(since)) or not (
            is_negated(sentence) or is_reported(sentence)
        )


def _judge_named(before: str, name: re.Match[str]) -> Verdict:
    only_the_card = not unfinished(name) and bool(cue("CARDS").fullmatch(name[0]))
    if only_the_card and not closing_cue("OWNERS").search(before[-_MODIFIER_CHARS:]):
        return None
    return judge_name(before, name, only_the_card=only_the_card)
