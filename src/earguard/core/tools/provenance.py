"""Where the values in a conversation came from, and whether untrusted text could have chosen them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import msgspec

from earguard.core.envelope import AgentMessage, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.tools.arguments import leaves, parse_arguments
from earguard.core.tools.consent import begins_with_yes, is_consent
from earguard.core.tools.denial import Objection
from earguard.core.tools.dialogue import Exchange, exchanges
from earguard.core.tools.mentions import is_mentioned
from earguard.core.tools.numerals import is_number
from earguard.core.tools.utterance import affirmed
from earguard.core.tools.words import Words, listed, words_of


class Provenance:
    """Follows a conversation in order, since a result is only as trustworthy as what came before it."""

    def __init__(
        self, policy: Policy, envelopes: Sequence[TurnEnvelope], schemas: dict[str, Any], now_ms: int
    ) -> None:
        self._policy, self._schemas, self._now_ms = policy, schemas, now_ms
        self.has_untrusted_text = False
        self.trusted_results: list[Any] = []
        self._exchanges: list[_Said] = []
        self._operator: list[str] = []
        for exchange in exchanges(envelopes):
            self._exchanges.append(_Said(exchange))
            self._take_segments(exchange)
            for reply in exchange.envelope.replies:
                self._take_results(reply)

    def vouches_for(self, value: object, also: Iterable[str] = ()) -> bool:
        """Whether all of a value came from the caller, an offer that they accepted, or a trusted result."""
        missing = [leaf for leaf in leaves(value) if leaf is not None and not isinstance(leaf, bool)]
        known = [*also, *map(str, leaves(self.trusted_results))]
        exact = set(known)
        missing = [leaf for leaf in missing if str(leaf) not in exact]
        # The cheapest and likeliest sources come first, and the rest are read only if needed.
        sources: list[Iterable[Words]] = [
            (said.own for said in self._exchanges),
            (said.accepted_offer for said in self._exchanges),
            map(words_of, known),
        ]
        texts: list[Words] = []
        for source in sources:
            if missing:
                texts += source
                missing = [leaf for leaf in missing if not is_mentioned(leaf, texts, self._now_ms)]
        return not missing

    def _take_segments(self, exchange: Exchange) -> None:
        envelope = exchange.envelope
        for segment in envelope.segments:
            is_data = not segment.may_change_task or segment.origin in self._policy.untrusted_origins
            is_speech = segment.origin is Origin.USER_FINAL_ASR
            is_bystander = is_speech and envelope.task is Task.DIALOGUE and not exchange.caller
            if is_data or (is_bystander and segment.text):
                self.has_untrusted_text = True
            elif not is_speech:
                self._operator.append(segment.text)

    def _take_results(self, reply: AgentMessage) -> None:
        calls = {call.id: call for call in reply.calls}
        results = [result for result in reply.results if result.origin is Origin.TOOL_RESULT]
        # Calls in one reply were all written before any of their results was seen.
        trusted = [
            result for result in results if self._is_trusted(calls.get(result.metadata.get("call_id", "")))
        ]
        self.trusted_results += [_decoded(result.text) for result in trusted]
        self.has_untrusted_text = self.has_untrusted_text or len(trusted) < len(results)

    def _is_trusted(self, call: ToolCall | None) -> bool:
        if call is None or not (rule := self._policy.tools.get(call.name)) or not rule.trusted:
            return False
        if not self.has_untrusted_text:
            return True
        try:
            arguments = parse_arguments(call.arguments)
        except Objection:
            return False
        chosen = [
            value
            for name, value in arguments.items()
            if name not in rule.allow and not self._is_preset(call, name, value)
        ]
        return self.vouches_for(chosen, also=self._operator)

    def _is_preset(self, call: ToolCall, name: str, value: object) -> bool:
        """Whether the tool's own definition supplied the value."""
        try:
            field = self._schemas[call.name]["properties"][name]
            return value in field.get("enum", ()) or value == field.get("default")
        except (KeyError, TypeError, AttributeError):
            return False


class _Said:
    """One exchange, read only if a value has to be traced."""

    def __init__(self, exchange: Exchange) -> None:
        self._offer, self._answer = exchange.agent, exchange.caller

    @cached_property
    def own(self) -> Words:
        return affirmed(self._answer)

    @cached_property
    def accepted_offer(self) -> Words:
        offer = words_of(self._offer) if self._answer else ()
        return offer if offer and self._accepts(self.own, offer) else ()

    def _accepts(self, own: Words, offer: Words) -> bool:
        if is_consent(self._answer, self._offer):
            return True
        words = words_of(self._answer)
        if listed("tools", "NEGATIONS", "REFUSALS", "WITHDRAWALS", "RESERVATIONS").occur_in(words):
            return False
        values = {word for word in own if is_number(word) or word.startswith("weekday ")}
        if listed("tools", "CHOICES").occur_in(words):
            return True
        # An answer that names a value accepts the offer only if the offer has that value.
        if values:
            offered = {part.lstrip("0") for word in offer for part in (word, *word.split(":"))}
            return values <= offered
        return begins_with_yes(self._answer)


def _decoded(result: str) -> Any:
    try:
        return msgspec.json.decode(result)
    except (ValueError, RecursionError):
        return result
