"""What the call so far shows: the actions that were asked for or tried, and what results say."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import msgspec

from earguard.core.envelope import ContentSegment, Origin, ToolCall
from earguard.core.gate.checks.claims.actions import Action, action_of
from earguard.core.gate.checks.claims.reading import is_hedged
from earguard.core.gate.checks.claims.verbs import ANY, Verbs
from earguard.core.gate.context import Context
from earguard.core.gate.cues import last_sentence
from earguard.core.gate.deeds import Fate
from earguard.core.text.characters import fold
from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools import status_of
from earguard.core.tools.arguments import decoded, leaves, nodes
from earguard.core.tools.permission.exchanges import Conversation
from earguard.core.tools.permission.requests import Request

_DATA = Origin.TOOL_RESULT, Origin.DOCUMENT, Origin.APP_EVENT
_VOID: tuple[object, ...] = "", "None", None, {}
_READ_CHARS = 4000
_FIRST_SENTENCE = re.compile(r"[.;。]\s|[;。]")


class Try(NamedTuple):
    """One call of an action, made or not. `turn` counts from the first turn that is still shown."""

    call: ToolCall
    fate: Fate
    turn: int
    result: str = ""


class Evidence:
    def __init__(self, context: Context) -> None:
        assert context.deeds is not None
        deeds, policy, verbs = context.deeds, context.policy, context.settings.once(Verbs)
        self._deeds, self._policy, self._verbs, self._language = deeds, policy, verbs, context.language
        self.live = len(deeds.turns) - 1
        specs = (tool.get("function", tool) for tool in deeds.tools)
        described = {spec.get("name"): str(spec.get("description") or "") for spec in specs}
        actions = (
            action_of(name, rule.description or described.get(name, ""), tuple(rule.asked_by), verbs)
            for name, rule in policy.tools.items()
            if rule.effect != "read"
        )
        self.actions = {action.tool: action for action in actions if action}

    @cached_property
    def tries(self) -> list[Try]:
        shown = []
        for at, turn in enumerate(self._deeds.turns):
            for reply in turn.replies:
                results = {result.metadata.get("call_id"): result for result in reply.results}
                for call in (call for call in reply.calls if call.name in self.actions):
                    result = results.get(call.id)
                    shown.append(Try(call, self._fate(call, result), at, result.text if result else ""))
        answered = {each.call.id for each in shown if each.fate != "released"}
        earlier = [
            Try(call, fate, -1)
            for call, fate in self._deeds.remembered
            if call.id not in answered and call.name in self.actions
        ]
        remembered = {each.call.id for each in earlier}
        return [*earlier, *(each for each in shown if each.call.id not in remembered)]

    def tries_of(self, action: Action) -> list[Try]:
        return [each for each in self.tries if each.call.name == action.tool]

    @cached_property
    def data(self) -> list[str]:
        """What was looked up or supplied, and the results of the actions that succeeded."""
        segments = (
            segment
            for turn in self._deeds.turns
            for segment in (*turn.segments, *(result for reply in turn.replies for result in reply.results))
        )
        unmet = {each.result for each in self.tries if each.fate != "succeeded"}
        return [each.text for each in segments if each.origin in _DATA and each.text not in unmet]

    @cached_property
    def reported(self) -> set[str]:
        """The actions that the data says were done, as {"status": "refunded"} does."""
        return set().union(*map(self.reported_in, self.data))

    @cached_property
    def hearsay(self) -> set[str]:
        """The actions that the prompt or the caller speaks of as done: "my flight was cancelled"."""
        prompt = (each.text for each in self._deeds.turns[-1].segments if each.origin is Origin.SERVER_POLICY)
        return set().union(*map(self.reported_in, (*prompt, *self.caller))) - {ANY}

    def reported_in(self, text: str) -> set[str]:
        found: set[str] = set()
        for said in _statements(decoded(text)):
            for verb in self._verbs.any.finditer(said):
                form, before = self._verbs.forms[verb[0]], last_sentence(said[: verb.start()])
                # Where a verb has one form, a mark of the past has to go with it.
                is_past = form.is_past and (not form.is_plain or self._is_marked(said, verb))
                if is_past and not is_hedged(before, self._verbs.vocabulary):
                    found |= form.actions
        return found

    def is_wanted(self, action: Action) -> bool:
        """Whether the caller has asked for it, and has neither withdrawn that nor had it done."""
        return Request(action.tool, {}, self._conversation).stands("")

    def is_raised(self, action: Action, since: int = 0) -> bool:
        """Whether it is wanted, or the caller has named it at all from some turn on."""
        return any(self._names(action, said) for said in self.caller[max(since, 0) :]) or self.is_wanted(
            action
        )

    def values(self, text: str) -> set[str]:
        """The numbers and codes that tell one record from another."""
        terms = terms_of(text[:_READ_CHARS], self._verbs.vocabulary)
        return {term.removesuffix(".00").removesuffix(".0") for term in terms if any(map(str.isdigit, term))}

    def values_of(self, attempt: Try) -> set[str]:
        written = (*leaves(decoded(attempt.call.arguments)), *leaves(decoded(attempt.result)))
        return self.values(" , ".join(map(str, written)))

    @cached_property
    def caller(self) -> list[str]:
        return [
            fold(" ".join(each.text for each in turn.segments if each.origin is Origin.USER_FINAL_ASR))
            for turn in self._deeds.turns
        ]

    @cached_property
    def _conversation(self) -> Conversation:
        return Conversation(self._deeds.turns, self._policy, self._language, now_ms=0)

    def _names(self, action: Action, said: str) -> bool:
        for verb in self._verbs.any.finditer(said):
            form = self._verbs.forms[verb[0]]
            is_noun = self._verbs.vocabulary["{tools.POSSESSIVES} ?"].ending(said[: verb.start()][-8:])
            if form.is_plain and form.actions & action.does and not is_noun:
                return True
        return False

    def _is_marked(self, said: str, verb: re.Match[str]) -> bool:
        marks = self._verbs.vocabulary["claims.PAST_MARKS"]
        return verb[0].isascii() or bool(marks.search(said[max(verb.start() - 6, 0) : verb.end() + 3]))

    def _fate(self, call: ToolCall, result: ContentSegment | None) -> Fate:
        if result is None:
            return "released"
        if result.origin is not Origin.TOOL_RESULT:
            return "not_done"  # earguard's own note
        value, vocabulary = decoded(result.text), self._verbs.vocabulary
        if value in _VOID:
            return "succeeded"  # a function that returns nothing fails by raising
        does = self.actions[call.name].does
        # What follows the verdict is often advice: "Cancelled. You will not be billed again."
        verdict = result.text
        if isinstance(value, dict):
            fields = {" ".join(key_words(key)): field for key, field in value.items()}
            if any(field is False and self.reported_in(key) & {*does, ANY} for key, field in fields.items()):
                return "failed"
            if any(
                fields.get(key) is True or self._is_done(fields.get(key), does)
                for key in vocabulary.words("tools.VERDICT_KEYS", "tools.CODE_KEYS")
            ):
                telling = vocabulary["tools.VERDICT_KEYS tools.CODE_KEYS tools.ERROR_KEYS claims.STATE_KEYS"]
                brief = {key: field for key, field in fields.items() if key in telling}
                verdict = msgspec.json.encode(brief).decode()
        elif isinstance(value, str) and self._is_done(first := _FIRST_SENTENCE.split(value)[0], does):
            verdict = first
        elif isinstance(value, str) and vocabulary["claims.FAULTS"].search(fold(value)):
            return "unknown" if status_of(value, languages=self._policy.languages) == "unknown" else "failed"
        return status_of(verdict, languages=self._policy.languages)

    def _is_done(self, said: object, does: frozenset[str]) -> bool:
        if not isinstance(said, str):
            return False
        return fold(said) in self._verbs.vocabulary["claims.SUCCESSES"] or bool(self.reported_in(said) & does)


def _statements(value: object) -> Iterator[str]:
    """A result's strings, and the keys of the fields that are set."""
    for node in nodes(value):
        if isinstance(node, str):
            yield fold(node[:_READ_CHARS].replace("_", " "))
        elif isinstance(node, dict):
            yield from (fold(" ".join(key_words(key))) for key, field in node.items() if field)
