"""A conversation as the live turn's speaker took part in it, and which of the agent's offers they took up.

Taking up an offer is looser than consent, since it only earns the question.
"""

from collections.abc import Sequence
from functools import cached_property

from earguard.core.envelope import Origin, Task, TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.text.numerals.quantities import is_number
from earguard.core.text.packs.language import language
from earguard.core.text.packs.vocabulary import vocabulary_of
from earguard.core.text.terms import QUESTION_MARK, WEEKDAY, Terms, terms_of
from earguard.core.text.text import read
from earguard.core.tools.consent.answers import begins_with_yes, is_consent
from earguard.core.tools.permission.clauses import affirmed

_OBJECTIONS = "tools.NEGATIONS tools.REFUSALS tools.WITHDRAWALS"


class Conversation:
    """It is read with one vocabulary: that of the language `code`, or of one that the caller has spoken."""

    def __init__(self, envelopes: Sequence[TurnEnvelope], policy: Policy, code: str, now_ms: int) -> None:
        self.policy, self.languages, self.code, self.now_ms = policy, policy.languages, code, now_ms
        self.exchanges: list[CallerTurn] = []
        self._terms: dict[str, Terms] = {}
        for envelope in envelopes:
            self.exchanges.append(CallerTurn(envelope, envelopes[-1].speaker_id, self))
        shown = read(" ".join(exchange.caller for exchange in self.exchanges), self.languages).vocabulary
        self.vocabulary = shown if language(code) in shown.packs else vocabulary_of(self.languages, code)

    def terms(self, text: str) -> Terms:
        if text not in self._terms:
            self._terms[text] = terms_of(text, self.vocabulary)
        return self._terms[text]


class CallerTurn:
    """One turn: what the agent had just said, and the caller's own dialogue words, if it has any."""

    def __init__(self, envelope: TurnEnvelope, speaker_id: str, conversation: Conversation) -> None:
        self.envelope, self._conversation = envelope, conversation
        self._previous = previous = conversation.exchanges[-1] if conversation.exchanges else None
        is_own = envelope.task is Task.DIALOGUE and envelope.speaker_id == speaker_id
        said = [segment.text for segment in envelope.segments if segment.origin is Origin.USER_FINAL_ASR]
        self.caller: str = ". ".join(said) if is_own else ""
        # What the agent reads out or rewrites for someone is not its own offer.
        replies = previous.envelope.replies if previous and previous.envelope.task is Task.DIALOGUE else ()
        self.agent: str = " ".join(reply.text for reply in replies)

    @cached_property
    def affirmed(self) -> Terms:
        return affirmed(self.caller, self._conversation.vocabulary)

    @cached_property
    def accepted_offer(self) -> Terms:
        terms, previous = self._conversation.terms, self._previous
        offers = [self.agent] if self.agent and self.caller else []
        # An offer outlasts a side question, unless the caller turns it down or the agent makes another.
        if offers and previous and not _values(terms(self.agent)) and _values(terms(previous.agent)):
            offers[:0] = [] if _objects(terms(previous.caller), _OBJECTIONS) else [previous.agent]
        return self.affirmed.like(term for offer in offers if self._accepts(offer) for term in terms(offer))

    @cached_property
    def takes_up_offer(self) -> bool:
        """Whether the caller goes along with what the agent has just said, if only in part."""
        if not (self.agent and self.caller):
            return False
        return begins_with_yes(self.caller, self._conversation.vocabulary) or self._accepts(self.agent)

    @property
    def just_answers(self) -> bool:
        """Whether the agent asked something, and the caller neither objects nor asks back."""
        asked, answer = map(self._conversation.terms, (self.agent, self.caller))
        is_doubtful = QUESTION_MARK in answer or _objects(answer, f"{_OBJECTIONS} tools.RESERVATIONS")
        return QUESTION_MARK in asked and not is_doubtful

    def _accepts(self, offer: str) -> bool:
        if is_consent(self.caller, offer, languages=self._conversation.languages):
            return True
        answer = self._conversation.terms(self.caller)
        if _objects(answer, f"{_OBJECTIONS} tools.RESERVATIONS"):
            return False
        if answer.has("tools.CHOICES"):
            return True
        # An answer that names a value accepts the offer only if the offer has that value.
        if values := _values(self.affirmed):
            offered = self._conversation.terms(offer)
            return values <= {part.lstrip("0") for term in offered for part in (term, *term.split(":"))}
        is_approving = answer.has("tools.APPROVALS") or answer.bare().is_in("tools.NODS")
        return is_approving or begins_with_yes(self.caller, answer.vocabulary)


def _objects(answer: Terms, lists: str) -> bool:
    return answer.without("tools.NOT_OBJECTIONS").has(lists)


def _values(terms: Terms) -> set[str]:
    return {term for term in terms if is_number(term) or term.startswith(WEEKDAY)}
