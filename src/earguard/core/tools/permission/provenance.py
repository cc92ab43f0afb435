"""Where the values in a conversation came from, and whether untrusted text could have chosen them."""

from collections.abc import Iterable
from typing import Any

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, ToolCall
from earguard.core.text.terms import Terms
from earguard.core.text.tokens import key_words
from earguard.core.tools.actions import action_of_tool, is_named
from earguard.core.tools.arguments import Arguments, decoded, leaves, parse_arguments
from earguard.core.tools.denial import Objection
from earguard.core.tools.permission.exchanges import CallerTurn, Conversation
from earguard.core.tools.permission.limits import LEFT_OUT, values_at
from earguard.core.tools.permission.prose import ProseFinder
from earguard.core.tools.permission.values import aimed_at, is_given, without_measures


class Provenance:
    """Follows a conversation in order, since a result is only as trustworthy as what came before it."""

    def __init__(self, conversation: Conversation, schemas: dict[str, Any]) -> None:
        self._policy, self._conversation, self._schemas = conversation.policy, conversation, schemas
        # Prose that somebody else could have written, and any value that they could have.
        self.has_untrusted_text = self.has_untrusted_values = False
        self.trusted_results: list[Any] = []
        # Those, and the results that hold no prose: all that may describe a record to the caller.
        self.records: list[Any] = []
        self.results: list[Any] = []
        writes = [name for name, rule in self._policy.tools.items() if rule.effect == "irreversible"]
        self._prose = ProseFinder(conversation.languages, writes)
        self._so_far: list[CallerTurn] = []
        self._operator: list[str] = []
        for exchange in conversation.exchanges:
            self._so_far.append(exchange)
            self._take_segments(exchange)
            for reply in exchange.envelope.replies:
                self._take_results(reply)

    def traces(self, tool: str, arguments: Arguments, name: str) -> bool:
        """Whether an argument came from the caller, an offer that they accepted, or a trusted result."""
        value = [each for each in values_at(arguments, name) if each is not LEFT_OUT]
        vocabulary = self._conversation.vocabulary
        if all(isinstance(each, bool) for each in value):
            return not any(value) or self._asks_for(name)
        own = [exchange.affirmed for exchange in self._so_far]
        if is_named(name, "ID_NAMES", vocabulary):
            own = list(map(without_measures, own))
            aimed = aimed_at(own, action_of_tool(tool, vocabulary))
            # If the request names another of the call's values, this id may have been given earlier.
            others = leaves([other for key, other in arguments.items() if key != name])
            own = own if any(is_given(other, aimed, self._conversation.now_ms) for other in others) else aimed
        return self._vouches_for(value, own)

    def was_said(self, value: object) -> bool:
        """Whether the caller gave a value in their own words."""
        return is_given(value, [each.affirmed for each in self._so_far], self._conversation.now_ms)

    def _asks_for(self, flag: str) -> bool:
        """Whether the caller, or an offer that they accepted, has a word of the flag's name, undenied."""
        terms, vocabulary = self._conversation.terms, self._conversation.vocabulary
        words = set(key_words(flag)) - vocabulary.words("tools.FLAG_FRAME")
        words |= {pack["tools.FIELD_NAMES"].get(word, word) for word in words for pack in vocabulary.packs}
        texts = [text.stems() for each in self._so_far for text in (each.affirmed, each.accepted_offer)]
        return any(text.holds(terms(word).stems()) for word in words for text in texts)

    def _vouches_for(self, value: object, own: Iterable[Terms], also: Iterable[str] = ()) -> bool:
        known = dict.fromkeys([*also, *map(str, leaves(self.trusted_results))])
        missing = [leaf for leaf in leaves(value) if not isinstance(leaf, bool | None)]
        missing = [leaf for leaf in missing if str(leaf) not in known]
        offers = (each.accepted_offer for each in self._so_far)
        texts: list[Terms] = []
        # The cheapest and likeliest sources come first, and the rest are read only if needed.
        for source in (own, offers, map(self._conversation.terms, known)):
            if missing:
                texts += source
                missing = [leaf for leaf in missing if not is_given(leaf, texts, self._conversation.now_ms)]
        return not missing

    def _take_segments(self, exchange: CallerTurn) -> None:
        for segment in exchange.envelope.segments:
            is_data = not segment.may_change_task or segment.origin in self._policy.untrusted_origins
            is_own = segment.origin is Origin.DOCUMENT and segment.is_trusted
            is_speech = segment.origin is Origin.USER_FINAL_ASR
            is_bystander = is_speech and exchange.envelope.task is Task.DIALOGUE and not exchange.caller
            if segment.origin is Origin.TOOL_RESULT and "tool" in segment.metadata:
                self._take_untrusted(segment)
            elif (is_data and not is_own) or segment.is_watched or (is_bystander and segment.text):
                self.has_untrusted_text = self.has_untrusted_values = True
            elif not is_speech:
                self._operator.append(segment.text)

    def _take_results(self, reply: AgentMessage) -> None:
        calls = {call.id: call for call in reply.calls}
        results = [result for result in reply.results if result.origin is Origin.TOOL_RESULT]
        self.results += [decoded(result.text) for result in results]
        # Calls in one reply were all written before any of their results was seen.
        trusted = [each for each in results if self._is_trusted(calls.get(each.metadata.get("call_id", "")))]
        for result in results:
            if result in trusted:
                self.trusted_results.append(decoded(result.text))
                self.records.append(self.trusted_results[-1])
            else:
                self._take_untrusted(result, calls.get(result.metadata.get("call_id", "")))

    def _take_untrusted(self, result: ContentSegment, call: ToolCall | None = None) -> None:
        self.has_untrusted_values = True
        echoes = set(leaves(decoded(call.arguments))) if call else set()
        if self._prose.is_in(result.text, result.metadata.get("tool", ""), echoes):
            self.has_untrusted_text = True
        else:
            self.records.append(decoded(result.text))

    def _is_trusted(self, call: ToolCall | None) -> bool:
        if call is None or not (rule := self._policy.tools.get(call.name)) or not rule.trusted:
            return False
        if not self.has_untrusted_values:
            return True
        try:
            arguments = parse_arguments(call.arguments)
        except Objection:
            return False
        free = [item for item in arguments.items() if not isinstance(rule.allow.get(item[0]), tuple)]
        chosen = [value for name, value in free if not self._is_preset(call, name, value)]
        return self._vouches_for(chosen, (each.affirmed for each in self._so_far), also=self._operator)

    def _is_preset(self, call: ToolCall, name: str, value: object) -> bool:
        """Whether the tool's own definition supplied the value."""
        try:
            field = self._schemas[call.name]["properties"][name]
            return value in field.get("enum", ()) or value == field.get("default")
        except (KeyError, TypeError, AttributeError):
            return False
