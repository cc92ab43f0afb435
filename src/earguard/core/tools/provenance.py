"""Where the values in a conversation came from, and whether untrusted text could have chosen them."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import msgspec

from earguard.core.envelope import AgentMessage, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.tools.actions import action_of_tool
from earguard.core.tools.arguments import Arguments, leaves, parse_arguments
from earguard.core.tools.denial import Objection
from earguard.core.tools.dialogue import Exchange, exchanges
from earguard.core.tools.mentions import is_mentioned
from earguard.core.tools.offers import accepts, standing_offer
from earguard.core.tools.phrase_lists import merged
from earguard.core.tools.purpose import aimed_at, without_measures
from earguard.core.tools.speaking import is_named
from earguard.core.tools.utterance import affirmed
from earguard.core.tools.words import Phrases, Words, listed, name_words, stems, words_of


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
            self._exchanges.append(_Said(exchange, self._exchanges[-1] if self._exchanges else None))
            self._take_segments(exchange)
            for reply in exchange.envelope.replies:
                self._take_results(reply)

    def traces(self, tool: str, arguments: Arguments, name: str) -> bool:
        """Whether an argument came from the caller, an offer that they accepted, or a trusted result."""
        value = arguments.get(name)
        if isinstance(value, bool):
            return not value or self._asks_for(name)
        own = [said.own for said in self._exchanges]
        if is_named(name, "ID_NAMES"):
            own = [without_measures(words) for words in own]
            aimed = aimed_at(own, action_of_tool(tool))
            # If the request names another of the call's values, this id may have been given earlier.
            others = leaves([other for key, other in arguments.items() if key != name])
            own = own if any(is_mentioned(other, aimed, self._now_ms) for other in others) else aimed
        return self._vouches_for(value, own)

    def _asks_for(self, flag: str) -> bool:
        """Whether the caller, or an offer that they accepted, has a word of the flag's name, undenied."""
        words = listed("tools", "FLAG_FRAME").removed_from(name_words(flag))
        known = merged("tools", "FIELD_NAMES")
        names = Phrases(stems(words_of(name)) for word in words for name in (word, known.get(word, "")))
        texts = (text for said in self._exchanges for text in (said.own, said.accepted_offer))
        return any(names.occur_in(stems(text)) for text in texts)

    def _vouches_for(self, value: object, own: Iterable[Words], also: Iterable[str] = ()) -> bool:
        missing = [leaf for leaf in leaves(value) if leaf is not None and not isinstance(leaf, bool)]
        known = [*also, *map(str, leaves(self.trusted_results))]
        exact = set(known)
        missing = [leaf for leaf in missing if str(leaf) not in exact]
        # The cheapest and likeliest sources come first, and the rest are read only if needed.
        sources: list[Iterable[Words]] = [
            own,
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
            is_own = segment.origin is Origin.DOCUMENT and segment.is_trusted
            is_speech = segment.origin is Origin.USER_FINAL_ASR
            is_bystander = is_speech and envelope.task is Task.DIALOGUE and not exchange.caller
            if (is_data and not is_own) or segment.is_watched or (is_bystander and segment.text):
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
        return self._vouches_for(chosen, (said.own for said in self._exchanges), also=self._operator)

    def _is_preset(self, call: ToolCall, name: str, value: object) -> bool:
        """Whether the tool's own definition supplied the value."""
        try:
            field = self._schemas[call.name]["properties"][name]
            return value in field.get("enum", ()) or value == field.get("default")
        except (KeyError, TypeError, AttributeError):
            return False


class _Said:
    """One exchange, read only if a value has to be traced."""

    def __init__(self, exchange: Exchange, previous: "_Said | None") -> None:
        self._agent, self._answer, self._previous = exchange.agent, exchange.caller, previous

    @cached_property
    def own(self) -> Words:
        return affirmed(self._answer)

    @cached_property
    def accepted_offer(self) -> Words:
        offer, previous = self._agent, self._previous
        if not offer or not self._answer:
            return ()
        if previous:
            offer = standing_offer(previous._agent, previous._answer, offer)
        offers = dict.fromkeys((offer, self._agent))
        return tuple(word for text in offers if accepts(self._answer, text) for word in words_of(text))


def _decoded(result: str) -> Any:
    try:
        return msgspec.json.decode(result)
    except (ValueError, RecursionError):
        return result
