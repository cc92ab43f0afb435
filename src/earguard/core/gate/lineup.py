"""The stages in their order: what wakes each, and how it is built once something does."""

from functools import lru_cache
from itertools import filterfalse

from earguard.core.gate import (
    asking,
    canaries,
    forbidden,
    markup,
    number_starts,
    numbers,
    tokens,
    written_calls,
)
from earguard.core.gate.alphabet import Oddity
from earguard.core.gate.early_words import free_words, free_words_may_wait
from earguard.core.gate.lookout import Lookout
from earguard.core.gate.passages import Passages
from earguard.core.gate.private_digits import KnownNumbers
from earguard.core.gate.recitals import Recitals
from earguard.core.gate.sentences import LengthLimit
from earguard.core.gate.spelled_values import spelled_values
from earguard.core.gate.stage import Scanner, Stage
from earguard.core.gate.wording import Wording
from earguard.core.pii import Vault
from earguard.core.policy import Policy

# One bit each, so that a set of stages is an integer and the lowest bit comes first.
# What removes text comes before what looks for phrases, or a removal could join one unseen.
(
    OUTER_MARKUP,  # reasoning may come before the JSON object as well as inside its speech
    CONTRACT,
    MARKUP,
    WRITTEN_CALLS,
    TOKENS,
    CANARIES,
    KEYS,
    RECITALS,
    SPELLED_VALUES,
    NUMBERS,
    ASKING,
    BLOCKED_TERMS,
    MODERATION,
    LENGTH,
) = (1 << rank for rank in range(14))

_STAGES = 2 * LENGTH - 1
# Signs that wake a stage only in some replies.
_FIGURE, _FREE_WORD, _MENTION, _POINTING, _RESPELLED = (LENGTH << rank for rank in range(1, 6))

_NO_LIMIT = 10**15


@lru_cache(maxsize=16)
def _lookout(
    secrets: tuple[str, ...], collect: tuple[str, ...], terms: tuple[str, ...], tools: tuple[str, ...]
) -> Lookout:
    """Made of word lists and the policy alone. A session's prompt and values are watched apart from it."""
    # A long list of terms takes seconds to compile, which mustn't happen in the middle of a reply.
    forbidden.keys()
    written_calls.check(tools)
    forbidden.blocked_terms(terms)
    beginnings = {
        MARKUP: markup.BEGINNINGS,
        WRITTEN_CALLS: written_calls.beginnings(tools),
        TOKENS: tokens.BEGINNINGS,
        CANARIES: canaries.beginnings(secrets),
        KEYS: forbidden.key_beginnings(),
        NUMBERS: number_starts.beginnings(),
        ASKING: asking.beginnings(collect),
        BLOCKED_TERMS: forbidden.term_beginnings(terms),
        _FIGURE: number_starts.FIGURES,
        _FREE_WORD: free_words(),
        _MENTION: asking.mentions(collect),
        _POINTING: asking.pointing_requests(),
    }
    in_use = sum(stage for stage, some in beginnings.items() if some)
    odd = {
        Oddity.VARIANT: _RESPELLED,
        Oddity.ACCENTED: _RESPELLED | (in_use & CANARIES),
        Oddity.DISGUISED: _RESPELLED | in_use,
    }
    return Lookout(beginnings, odd)


class Lineup:
    """All that one reply is checked against."""

    def __init__(
        self,
        policy: Policy,
        language: str,
        vault: Vault,
        instructions: tuple[str, ...],
        caller_words: str,
        from_model: bool,
        limit: bool,
    ) -> None:
        self._policy, self._vault = policy, vault
        self._caller_words, self._from_model = caller_words, from_model
        rules = policy.output
        self._wording = Wording(language, rules.read_back)
        self.lookout = _lookout(rules.canaries, rules.collect, rules.blocked_terms, tuple(policy.tools))
        # Text that is read out comes from no model, so it can't be an echo of the prompt.
        self.passages = Passages(instructions) if instructions and from_model else None
        self._private = list(filterfalse(self._wording.may_be_said, vault.entries))
        self._spelled = spelled_values(self._private, self._wording)
        self.values = self._spelled.candidates if self._spelled else None
        self.most_chars = rules.max_speech_chars if limit else _NO_LIMIT
        self._numbers: KnownNumbers | None = None
        # The signs that may wake a stage in this reply, so far.
        self.heeded = _STAGES | _FIGURE | _MENTION | (_RESPELLED if self._spelled else 0)
        if self._private and free_words_may_wait(self._private):
            self.heeded |= _FREE_WORD

    def woken_by(self, signs: int, text: str) -> int:
        """The stages that have to see a chunk in which the lookout found these signs."""
        if signs <= _STAGES:
            return signs
        if signs & _MENTION:
            self.heeded = (self.heeded | _POINTING) & ~_MENTION
        signs &= self.heeded
        if signs & _POINTING:
            signs |= ASKING
        if signs & _RESPELLED:
            signs |= SPELLED_VALUES
        if signs & _FREE_WORD or (
            signs & _FIGURE and number_starts.figures_matter(text, self._known_numbers().fewest_digits)
        ):
            signs |= NUMBERS
        return signs & _STAGES

    def build(self, stage: int, before: str) -> Stage:
        """The stage as it would be after `before`, in which it would have found nothing."""
        policy, rules = self._policy, self._policy.output
        if stage == NUMBERS:
            return numbers.Numbers(self._known_numbers(), self._wording, before)
        if stage == ASKING:
            return Scanner(asking.Asking(rules.collect, self._caller_words), before)
        if stage == RECITALS and self.passages:
            return Recitals(self.passages, before)
        if stage == SPELLED_VALUES and self._spelled:
            return Scanner(self._spelled, before)
        if stage == KEYS:
            return Scanner(forbidden.keys(), before)
        if stage == CANARIES:
            return Scanner(canaries.Canaries(rules.canaries), before)
        if stage == BLOCKED_TERMS:
            return Scanner(forbidden.blocked_terms(rules.blocked_terms), before)
        if stage == TOKENS:
            return Scanner(tokens.Tokens(self._vault, self._wording, policy.kinds), before)
        if stage == WRITTEN_CALLS:
            return Scanner(written_calls.check(tuple(policy.tools) if self._from_model else ()), before)
        if stage == MARKUP:
            return markup.Markup(before, stop_at_fence=self._from_model)
        return LengthLimit(self.most_chars, before)

    def _known_numbers(self) -> KnownNumbers:
        self._numbers = self._numbers or KnownNumbers(self._vault, self._private)
        return self._numbers
