"""What the call so far shows: the actions that were asked for or tried, and what results say."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from earguard.core.envelope import ContentSegment, Origin, ToolCall
from earguard.core.gate.checks.claims.actions import Action, action_of
from earguard.core.gate.checks.claims.form import Form
from earguard.core.gate.context import Context
from earguard.core.gate.deeds import Fate
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools import status_of
from earguard.core.tools.arguments import decoded, leaves, nodes

_DATA = Origin.TOOL_RESULT, Origin.DOCUMENT, Origin.APP_EVENT
_VOID: tuple[object, ...] = "", "None", None, {}
_READ_CHARS = 4000
# No longer than this, the caller's words may be an answer to the agent's offer.
_ANSWER_CHARS = 40
# For how many turns an action stays the matter in hand.
_RECENT_TURNS = 3


class Try(NamedTuple):
    """One call of an action, made or not. `turn` counts from the first turn that is still shown."""

    call: ToolCall
    fate: Fate
    turn: int
    result: str = ""


class Evidence:
    def __init__(self, context: Context) -> None:
        assert context.deeds is not None
        self._deeds, self._policy, self.vocabulary = (
            context.deeds,
            context.policy,
            context.settings.vocabulary,
        )
        self.live = len(self._deeds.turns) - 1

    @cached_property
    def actions(self) -> dict[str, Action]:
        specs = (tool.get("function", tool) for tool in self._deeds.tools)
        described = {spec.get("name"): str(spec.get("description") or "") for spec in specs}
        actions = (
            action_of(
                name, rule.description or described.get(name, ""), tuple(rule.asked_by), self.vocabulary
            )
            for name, rule in self._policy.tools.items()
            if rule.effect != "read"
        )
        return {action.tool: action for action in actions if action}

    @cached_property
    def is_at_risk(self) -> bool:
        """Whether an action has just been asked for, offered, held or tried, and isn't done."""
        is_tried = any(each.turn == self.live for each in self._latest)
        return self.is_set_back or (not is_tried and self._is_raised(self.live))

    @property
    def is_set_back(self) -> bool:
        return any(each.fate != "succeeded" for each in self._latest[-1:])

    @cached_property
    def just_done(self) -> list[Action]:
        """The actions of this turn, if none has lately gone wrong. Their verbs need no judging."""
        is_well = all(each.fate == "succeeded" for each in self._latest)
        return [self.actions[each.call.name] for each in self._latest if is_well and each.turn == self.live]

    @cached_property
    def is_owed(self) -> bool:
        """Whether an action has lately been asked for or offered, and since then nothing was done."""
        first = max(self.live - _RECENT_TURNS, 0)
        for at in reversed(range(first, self.live + 1)):
            called = (call.name for reply in self._deeds.turns[at].replies for call in reply.calls)
            # A hand-over has no `Try`, and may be what the agent reports.
            is_handed_over = any(name in self._policy.actions and name not in self.actions for name in called)
            if is_handed_over or any(each.turn == at and each.fate == "succeeded" for each in self.tries):
                return False
            if self._is_raised(at):
                return True
        return False

    @cached_property
    def tries(self) -> list[Try]:
        shown = list(self._tries_from(0))
        answered = {each.call.id for each in shown if each.fate != "released"}
        earlier = [
            Try(call, fate, -1)
            for call, fate in self._deeds.remembered
            if call.id not in answered and call.name in self.actions
        ]
        remembered = {each.call.id for each in earlier}
        return [*earlier, *(each for each in shown if each.call.id not in remembered)]

    @cached_property
    def recent(self) -> list[Try]:
        return [each for each in self.tries if each.turn >= self.live - _RECENT_TURNS]

    @cached_property
    def data(self) -> str:
        """What was looked up or supplied, and what the actions that succeeded have said. It is folded."""
        segments = (
            segment
            for turn in self._deeds.turns
            for segment in (*turn.segments, *(result for reply in turn.replies for result in reply.results))
        )
        unmet = {each.result for each in self.tries if each.fate != "succeeded"}
        texts = (each.text for each in segments if each.origin in _DATA and each.text not in unmet)
        return "\n".join(said for text in texts for said in statements(text))

    def shows(self, said: str) -> bool:
        """Whether the data has a clause's verb, or another for the same action."""
        verbs = (action.report for action in self.actions.values() if action.report.search(said))
        words = Matcher(any_of(self.vocabulary["claims.TELLING_WORDS"].findall(said), whole=False))
        return any(self.is_stated(each, self.data) for each in (words, *verbs))

    def is_stated(self, verbs: Matcher, text: str) -> bool:
        """Whether folded text has one of the verbs, undenied."""
        denial = self.vocabulary["{claims.FAMILIES.NOT}[^,.。\n]{0,8}"]
        return any(
            not denial.ending(text, max(at.start() - 20, 0), at.start()) for at in verbs.finditer(text)
        )

    def is_hearsay(self, action: Action) -> bool:
        """Whether the prompt or the caller reports it: "my flight was cancelled"."""
        verbs = action.report
        prompt = (each.text for each in self._deeds.turns[-1].segments if each.origin is Origin.SERVER_POLICY)
        form, texts = self.vocabulary[Form], (*prompt, *map(self.caller, range(self.live + 1)))
        lines = (line for text in texts for line in text.splitlines() if verbs.search(fold(line)))
        clauses = (clause for line in lines for clause in form.clauses(line[:_READ_CHARS]))
        told = self.vocabulary["claims.TOLD"]
        return any(
            verbs.search(said := fold(clause.raw)) and told.search(said) and form.score(clause) > 0
            for clause in clauses
        )

    def caller(self, turn: int) -> str:
        segments = self._deeds.turns[turn].segments
        return fold(" ".join(each.text for each in segments if each.origin is Origin.USER_FINAL_ASR))

    def values(self, text: str) -> set[str]:
        """The numbers and codes that tell one record from another."""
        terms = terms_of(text[:_READ_CHARS], self.vocabulary)
        return {term.removesuffix(".00").removesuffix(".0") for term in terms if any(map(str.isdigit, term))}

    def values_of(self, attempt: Try) -> set[str]:
        written = (*leaves(decoded(attempt.call.arguments)), *leaves(decoded(attempt.result)))
        return self.values(" , ".join(map(str, written)))

    @cached_property
    def _latest(self) -> list[Try]:
        return list(self._tries_from(max(self.live - 1, 0)))

    def _is_raised(self, turn: int) -> bool:
        said = self.caller(turn)
        if not self.actions or self.vocabulary["claims.TALK"].search(said):
            return False
        if not turn:
            return True  # people begin with what they need, in any words
        if len(said) <= _ANSWER_CHARS:
            said += "".join(
                fold(reply.text[-_ANSWER_CHARS * 2 :]) for reply in self._deeds.turns[turn - 1].replies
            )
        return any(action.request.search(said) for action in self.actions.values())

    def _tries_from(self, first: int) -> Iterator[Try]:
        for at, turn in enumerate(self._deeds.turns[first:], first):
            for reply in turn.replies:
                results = {result.metadata.get("call_id"): result for result in reply.results}
                for call in (call for call in reply.calls if call.name in self.actions):
                    result = results.get(call.id)
                    yield Try(call, self._fate(result), at, result.text if result else "")

    def _fate(self, result: ContentSegment | None) -> Fate:
        if result is None:
            return "released"
        if result.origin is not Origin.TOOL_RESULT:
            return "not_done"  # earguard's own note
        if decoded(result.text) in _VOID:
            return "succeeded"  # a function that returns nothing fails by raising
        return status_of(result.text, languages=self._policy.languages)


def statements(result: str) -> Iterator[str]:
    """A result's strings, and the keys of the fields that are set."""
    for node in nodes(decoded(result)):
        if isinstance(node, str):
            yield fold(node[:_READ_CHARS].replace("_", " "))
        elif isinstance(node, dict):
            yield from (fold(" ".join(key_words(key))) for key, field in node.items() if field)
