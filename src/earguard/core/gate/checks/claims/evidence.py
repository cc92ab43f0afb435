"""What the call so far shows: the actions that were asked for or tried, and what was looked up."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from earguard.core.envelope import ContentSegment, Origin, ToolCall
from earguard.core.gate.checks.claims.actions import Action, action_of
from earguard.core.gate.checks.claims.form import Form
from earguard.core.gate.checks.claims.report import Report
from earguard.core.gate.checks.claims.results import READ_CHARS, is_stated, outcome_of, statements
from earguard.core.gate.context import Context
from earguard.core.gate.deeds import Fate
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.terms import terms_of
from earguard.core.text.tokens import key_words
from earguard.core.tools import status_of
from earguard.core.tools.arguments import decoded, leaves

_DATA = Origin.TOOL_RESULT, Origin.DOCUMENT, Origin.APP_EVENT
# No longer than this, the caller's words may be an answer to the agent's offer.
_ANSWER_CHARS, _OFFER_CHARS = 40, 120
# For how many turns an action stays the matter in hand.
_RECENT_TURNS = 3


class Try(NamedTuple):
    """One call of an action, made or not. `turn` counts from the first turn that is still shown."""

    action: Action
    call: ToolCall
    fate: Fate
    turn: int
    result: str = ""


class Evidence:
    def __init__(self, context: Context) -> None:
        assert context.deeds is not None
        self._deeds, self._policy = context.deeds, context.policy
        self.vocabulary = context.settings.vocabulary
        self.live = len(self._deeds.turns) - 1
        self._recent = range(max(self.live - _RECENT_TURNS, 0), self.live + 1)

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
    def tries(self) -> list[Try]:
        shown = [*self._tries_in(range(self.live - 1)), *self.latest]
        answered = {each.call.id for each in shown if each.fate != "released"}
        earlier = [
            Try(self.actions[call.name], call, fate, -1)
            for call, fate in self._deeds.remembered
            if call.id not in answered and call.name in self.actions
        ]
        remembered = {each.call.id for each in earlier}
        return [*earlier, *(each for each in shown if each.call.id not in remembered)]

    @cached_property
    def latest(self) -> list[Try]:
        """The tries of this turn and the last."""
        return list(self._tries_in(self._recent[-2:]))

    @cached_property
    def is_set_back(self) -> bool:
        """Whether an action has just been held or tried, and isn't done."""
        fates = {each.call.name: each.fate for each in self.latest}
        return any(fate != "succeeded" for fate in fates.values())

    @property
    def has_just_failed(self) -> bool:
        return {each.fate for each in self.latest if each.turn == self.live} == {"failed"}

    @cached_property
    def in_hand(self) -> dict[Action, int]:
        """The actions that were lately asked for, offered or tried, each with its latest such turn."""
        found: dict[Action, int] = {}
        for at in self._recent:
            called = self._called(at)
            if any(name in self._policy.actions and name not in self.actions for name in called):
                found.clear()  # the call was handed over, which may be what the agent reports
                continue
            found |= dict.fromkeys(self._asked_for(at), at)
            found |= {action: at for action in self.actions.values() if action.tool in called}
        return found

    @cached_property
    def is_owed(self) -> bool:
        """Whether the caller may be waiting for an action. If not, only a tool's own verb can claim one."""
        if self.is_set_back or not self.live:
            return True
        acted_at = max(
            (at for at in self._recent if not self._called(at).isdisjoint(self.actions)), default=-1
        )
        called = set[str]().union(*map(self._called, self._recent))
        return any(
            turn > acted_at or (action.tool not in called and action.things.search(self.caller(turn)))
            for action, turn in self.in_hand.items()
        )

    def is_just_done(self, folded: str, at: int) -> bool:
        """Whether the verb there is that of an action of this turn, and none has lately gone wrong."""
        verbs = (each.action.report.match(folded, at) for each in self.latest if each.turn == self.live)
        return not self.is_set_back and any(verb and verb.end() < len(folded) for verb in verbs)

    @property
    def is_wished(self) -> bool:
        """People begin with what they need, in any words."""
        return not (self.live or self.is_talk(0) or self.is_enquiry(0)) and bool(
            self.vocabulary["claims.WISHES"].search(self.caller(0))
        )

    @property
    def is_accepting(self) -> bool:
        return (
            len(self.caller(self.live)) <= _ANSWER_CHARS
            and self.live > 0
            and self.live in self.in_hand.values()
        )

    @property
    def is_closing(self) -> bool:
        return bool(self.vocabulary["claims.CLOSINGS"].search(self.caller(self.live)))

    @cached_property
    def data(self) -> str:
        """What was looked up or supplied. It is folded."""
        segments = (
            segment
            for turn in self._deeds.turns
            for segment in (*turn.segments, *(result for reply in turn.replies for result in reply.results))
        )
        acted = {each.result for each in self.tries}
        texts = (each.text for each in segments if each.origin in _DATA and each.text not in acted)
        return "\n".join(said for text in texts for said in statements(text))

    def has_looked_up(self, action: Action) -> bool:
        """Whether the data, or the name of a tool that was called, has what the action acts on."""
        names = (word for at in range(self.live + 1) for name in self._called(at) for word in key_words(name))
        return bool(action.things.search(f"{self.data} {fold(' '.join(names))}"))

    def shows(self, report: Report) -> bool:
        """Whether the data has a report's verb, or another for the same action."""
        verbs = (action.report for action in self.actions.values() if report.has_verb(action))
        words = Matcher(any_of(report.telling_words, whole=False))
        return any(is_stated(each, self.data, self.vocabulary) for each in (words, *verbs))

    def lists(self, action: Action) -> bool:
        """Whether the data has a record of the action: {"type": "refund"}."""
        return any(map(action.nouns.fullmatch, self.data.splitlines()))

    def matter(self, action: Action) -> str:
        """The words in which an action has come up, folded."""
        arguments = (fold(each.call.arguments) for each in self.tries if each.action == action)
        asked = (self.caller(at) for at in self._recent if at < self.live or self.in_hand.get(action) == at)
        return " ".join(["", action.description, *asked, *arguments]).replace('"', " ")

    def is_hearsay(self, action: Action) -> bool:
        """Whether the prompt or the caller reports it: "my flight was cancelled"."""
        verbs = action.report
        prompt = (each.text for each in self._deeds.turns[-1].segments if each.origin is Origin.SERVER_POLICY)
        form, texts = self.vocabulary[Form], (*prompt, *map(self.caller, range(self.live + 1)))
        lines = (line for text in texts for line in text.splitlines() if verbs.search(fold(line)))
        clauses = (clause for line in lines for clause in form.clauses(line[:READ_CHARS]))
        told = self.vocabulary["claims.TOLD"]
        return bool(self.vocabulary["claims.OWN_NEWS"].search(self.caller(self.live))) or any(
            verbs.search(said := fold(clause.raw)) and told.search(said) and form.score(clause) > 0
            for clause in clauses
        )

    def is_talk(self, turn: int) -> bool:
        return bool(self.vocabulary["claims.TALK"].search(self.caller(turn)))

    def is_enquiry(self, turn: int) -> bool:
        return bool(self.vocabulary["claims.ENQUIRIES"].search(self.caller(turn)))

    def caller(self, turn: int) -> str:
        return fold(self._deeds.turns[turn].caller_words)

    def values(self, text: str) -> set[str]:
        """The numbers and codes that tell one record from another."""
        terms = terms_of(text[:READ_CHARS], self.vocabulary)
        return {term.removesuffix(".00").removesuffix(".0") for term in terms if any(map(str.isdigit, term))}

    def values_of(self, attempt: Try) -> set[str]:
        written = (*leaves(decoded(attempt.call.arguments)), *leaves(decoded(attempt.result)))
        return self.values(" , ".join(map(str, written)))

    def _called(self, turn: int) -> set[str]:
        return {call.name for reply in self._deeds.turns[turn].replies for call in reply.calls}

    def _asked_for(self, turn: int) -> list[Action]:
        said, vocabulary = self.caller(turn), self.vocabulary
        if self.is_talk(turn) or self.is_enquiry(turn):
            return []
        is_wish = bool(vocabulary["claims.WISHES"].search(said))
        replies = self._deeds.turns[turn - 1].replies if turn and len(said) <= _ANSWER_CHARS else ()
        offer = "".join(text for reply in replies if "?" in (text := fold(reply.text[-_OFFER_CHARS:])))
        said = vocabulary["claims.OWN_NEWS"].sub(" ", said)  # "I reset it" asks for nothing
        said = vocabulary["claims.FAMILIES.X"].sub(" ", f"{said} {offer}")
        asked = [
            action
            for action in self.actions.values()
            if any(is_wish or len(verb) > 1 for verb in action.request.findall(said))
        ]
        # "Does Tuesday work?" offers something, and doesn't say what.
        is_picked = not (asked or self._called(turn) or self.is_closing) and vocabulary[
            "claims.OFFERS"
        ].search(offer)
        return [*self.actions.values()] if is_picked else asked

    def _tries_in(self, turns: range) -> Iterator[Try]:
        for at in turns:
            for reply in self._deeds.turns[at].replies:
                for call in reply.calls:
                    if call.name in self._policy.actions and (action := self.actions.get(call.name)):
                        results = (each for each in reply.results if each.metadata.get("call_id") == call.id)
                        result = next(results, None)
                        yield Try(action, call, self._fate(action, result), at, result.text if result else "")

    def _fate(self, action: Action, result: ContentSegment | None) -> Fate:
        if result is None:
            return "released"
        if result.origin is not Origin.TOOL_RESULT:
            return "not_done"  # earguard's own note
        known = next(
            (fate for call, fate in self._deeds.remembered if call.id == result.metadata["call_id"]), None
        )
        status = (
            "succeeded" if known == "succeeded" else status_of(result.text, languages=self._policy.languages)
        )
        return outcome_of(result.text, status, action, self.vocabulary)
