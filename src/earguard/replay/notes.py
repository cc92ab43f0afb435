"""Comparing what the guard did with the recording, and noting each difference."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from earguard.core.envelope import Origin, Task, ToolCall
from earguard.core.pii import TOKEN, Entry, Search, Vault
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.terms import terms_of
from earguard.core.text.text import read
from earguard.core.tools import is_consent, status_of
from earguard.core.tools.consent.answers import begins_with_yes
from earguard.core.tools.denial import loggable
from earguard.core.turns.context import AppContext
from earguard.core.turns.screen import CUT_MARK, Screened
from earguard.core.turns.session.record import ToolDecision, TurnRecord
from earguard.core.turns.session.state import Proposal, Question, State
from earguard.replay import advice
from earguard.replay.dropped import dropped_from
from earguard.replay.findings import Counts, Finding
from earguard.replay.script import RecordedTurn
from earguard.replay.showing import masked, without_withheld
from earguard.terminal_text import printable

# Results that say nothing against a reply's words.
_NOT_STOPS = ("ok", Reason.OUTPUT_TOO_LONG, Reason.TOOL_REFUSED)
# What the gate held back for these reasons is no personal value, so masking wouldn't hide it.
_SECRETS = (Reason.CANARY, Reason.SECRET, Reason.HIDDEN_INSTRUCTIONS)
_REFUSALS = ("denied", "returned", "repeated")
_OVERLAP_CHARS = 200


class RequestOutcome(NamedTuple):
    """What came of one request."""

    speech: str
    released: set[str]
    reached_model: bool
    decisions: tuple[ToolDecision, ...]
    state: State

    @property
    def record(self) -> TurnRecord:
        return self.state.speakers[""].turn.record

    @property
    def question(self) -> Question | None:
        return self.state.speakers[""].memory.question

    @property
    def language(self) -> str:
        return self.state.speakers[""].memory.language


class Notes:
    """The findings of one call."""

    def __init__(self, policy: Policy) -> None:
        self.counts = Counts()
        self.findings: list[Finding] = []
        self._policy, self._vault = policy, Vault()
        self._words = self._agent_said = ""
        self._said_yes = False
        # Every text of data as it was recorded, by its call's id or its label.
        self._data: dict[str, str] = {}
        # Each request brings the same texts and values again.
        self._seen: set[str] = set()

    def turn_began(self, turn: RecordedTurn, context: AppContext) -> None:
        self._words, languages = turn.words, self._policy.languages
        self._said_yes = any(answer.calls for answer in turn.answers) and (
            is_consent(turn.words, self._agent_said, languages=languages) or self._agrees_and_goes_on()
        )
        self.counts.caller_turns += bool(turn.words)
        for number, document in enumerate(context.documents or (), 1):
            label = str(document.id or number)
            self.counts.data_texts += label not in self._data
            self._data[label] = document.text
        for message in turn.inputs:
            if message.role == "tool":
                self.counts.data_texts += 1
                self._data["tool"] = message.text

    def _agrees_and_goes_on(self) -> bool:
        """After "What's your name?", "Sure, it's Lee" agrees to nothing."""
        vocabulary = read(self._words, self._policy.languages).vocabulary
        asked = terms_of(self._agent_said, vocabulary).has("readback.ASKING readback.TAGS readback.PROMPTS")
        return asked and begins_with_yes(self._words, vocabulary)

    def turn_ended(self, turn: RecordedTurn) -> None:
        if turn.answers:
            self._agent_said = turn.answers[-1].text

    def called(self, calls: list[ToolCall], results: Mapping[str, str]) -> None:
        answered = {call.id: results[call.id] for call in calls if call.id in results}
        self.counts.tool_calls += len(calls)
        rules = filter(None, (self._policy.tools.get(call.name) for call in calls))
        self.counts.writes_after_yes += sum(
            self._said_yes and rule.effect == "irreversible" for rule in rules
        )
        self.counts.data_texts += len(answered)
        self._data |= answered

    def routed(self, outcome: RequestOutcome) -> None:
        record = outcome.record
        if finding := advice.on_route(record.task, record.route_reason, len(self._words), self._policy):
            heard = "" if record.task in (Task.DIALOGUE, Task.REWRITE) else outcome.speech
            # The guard's own masking also knows the pieces of a number that is dictated over several turns.
            self._add(finding, record.caller_text or self._words, heard)

    def screened(self, outcome: RequestOutcome) -> None:
        self._vault = outcome.state.vault
        for entry in self._vault.entries:
            if not entry.public and self._is_new(entry.token):
                self._add(replace(advice.on_masking(entry.kind), text=entry.token))
        for key, segment in outcome.state.screened.items():
            # A quotation was reported when it was read out.
            if segment.lines_dropped and segment.origin is not Origin.USER_QUOTED_TEXT and self._is_new(key):
                self._note_losses(segment)

    def replied(self, text: str, outcome: RequestOutcome) -> None:
        if not (text and outcome.reached_model):
            return
        self.counts.replies += 1
        result, said, heard = outcome.record.result, "".join(text.split()), "".join(outcome.speech.split())
        # Words that come before a call are cut at the limit without a question.
        is_cut = len(text) > self._policy.output.max_speech_chars and not heard.startswith(said)
        was_earlier_stop = result == Reason.FALSE_CLAIM and heard.startswith(said)
        if result not in _NOT_STOPS and not was_earlier_stop:
            finding = advice.on_stop(result, text, self._policy)
        elif result == Reason.OUTPUT_TOO_LONG or (is_cut and outcome.decisions):
            finding = advice.on_length(len(text), self._policy)
        elif not heard.startswith(said):
            finding = advice.on_rewrite(self._values_in(text), self._policy)
        else:
            return
        shown = "" if result in _SECRETS else without_withheld(text, self._vault, self._policy)
        self._add(finding, shown, outcome.speech)

    def questioned(self, proposal: Proposal) -> None:
        self.counts.second_questions += self._said_yes
        self.counts.question_chars += len(proposal.question)
        finding = advice.on_question(loggable(proposal.call.name), self._said_yes)
        self._add(finding, self._words, proposal.question)

    def refused(self, calls: list[ToolCall], outcome: RequestOutcome) -> None:
        refusals = [decision for decision in outcome.decisions if decision.verdict in _REFUSALS]
        if not refusals:
            refusals = [ToolDecision("", "denied", outcome.record.result)]
        earlier = Counter[str]()
        for call in calls:
            # Decisions name only the tool, and come in the order of its calls.
            tool = loggable(call.name)
            own = [decision for decision in refusals if decision.tool == tool] or refusals[-1:]
            decision = replace(own[earlier[tool] % len(own)], tool=tool)
            earlier[tool] += 1
            status = status_of(self._data.get(call.id, ""), languages=self._policy.languages)
            self.counts.tool_calls_lost += status != "failed" and decision.verdict != "repeated"
            hidden = self._vault.hide(call.arguments, search=Search.of(self._policy)).text
            finding = advice.on_refusal(decision, hidden, self._vault, self._policy)
            self._add(finding, call.arguments)

    def _note_losses(self, segment: Screened) -> None:
        recorded = self._data.get(segment.metadata.get("call_id") or segment.segment_id, "")
        tool = loggable(name) if (name := segment.metadata.get("tool")) else ""
        is_cut = segment.text.endswith(CUT_MARK)
        if sentences := segment.lines_dropped - is_cut:
            # A little past the limit, so that a value lying across it is still masked.
            screened_part = recorded[: self._policy.max_document_chars + _OVERLAP_CHARS]
            hidden = self._vault.hide(screened_part, search=Search.of(self._policy)).text
            finding = advice.on_drop(segment.origin, tool, self._policy)
            self._add(replace(finding, sentences=sentences), dropped_from(hidden, segment.text))
        if is_cut:
            self._add(advice.on_cut(segment.origin, tool, len(recorded), self._policy))

    def _values_in(self, text: str) -> list[Entry]:
        tokens = TOKEN.findall(self._vault.hide(text, search=Search.of(self._policy)).text)
        return [entry for token in tokens if (entry := self._vault.get(token)) and not entry.public]

    def _is_new(self, key: str) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _add(self, finding: Finding, text: str = "", heard: str = "") -> None:
        text = finding.text or masked(text, self._vault, self._policy)
        heard = masked(heard, self._vault, self._policy)
        why, mend = printable(finding.why), finding.mend and printable(finding.mend)
        turn = self.counts.caller_turns
        self.findings.append(replace(finding, why=why, mend=mend, text=text, heard=heard, turn=turn))
