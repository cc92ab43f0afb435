"""The working copy that one step changes: a speaker's turn, and the effects so far."""

from typing import Any

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.gate import Gate, Outcome, gap_after
from earguard.core.pii import mask_for_log
from earguard.core.policy import Action, Policy
from earguard.core.replies import Reason, safe_reply
from earguard.core.routing.alerts import Alert
from earguard.core.tools import speaking_time_ms
from earguard.core.turns.effects import Effect, Record, Say
from earguard.core.turns.help_line import end_of_number, in_place_of_answer, referral
from earguard.core.turns.session.phases import MOVES, Move
from earguard.core.turns.session.record import ToolDecision, ToolFate
from earguard.core.turns.session.state import (
    Clarification,
    Confirmation,
    GoOn,
    ReadBack,
    Referral,
    Speaker,
    State,
)

_AGENT_SAID_CHARS = 300
_MAX_SPEAKERS = 200
_RECITALS_KEPT = 8

Transition = tuple[State, list[Effect]]


class Draft:
    def __init__(
        self,
        policy: Policy,
        state: State,
        speaker_id: str,
        speaker: Speaker,
        now: int,
    ) -> None:
        self.policy, self.state, self.now = policy, state, now
        self.speaker_id, self.past = speaker_id, speaker.past
        self.turn, self.memory = speaker.turn, speaker.memory
        self.effects: list[Effect] = []
        # What this reply has said so far.
        self.spoken = ""
        # What comes ahead of a reading or a rewrite.
        self.introduction = ""
        # What comes ahead of everything: that the agent is an AI.
        self.notice = ""

    @property
    def language(self) -> str:
        return self.memory.language or self.policy.language

    @property
    def turn_id(self) -> str:
        return self.turn.record.turn_id

    def done(self) -> Transition:
        speakers = dict(self.state.speakers)
        speakers.pop(self.speaker_id, None)
        speakers[self.speaker_id] = Speaker(self.turn, self.memory, self.past)
        if len(speakers) > _MAX_SPEAKERS:
            del speakers[next(iter(speakers))]
        return replace(self.state, speakers=speakers), self.effects

    def can(self, move: Move) -> bool:
        return move in MOVES[self.turn.phase]

    def move(self, move: Move, **changes: Any) -> None:
        self.turn = replace(self.turn, phase=MOVES[self.turn.phase][move], **changes)

    def note(self, **fields: Any) -> None:
        self.turn = replace(self.turn, record=replace(self.turn.record, **fields))

    def note_tool(self, tool: str, verdict: ToolFate, reason: str = "", hint: str = "") -> None:
        self.note(
            tool_decisions=(*self.turn.record.tool_decisions, ToolDecision(tool, verdict, reason, hint))
        )

    def record(self, **fields: Any) -> None:
        turn = self.turn
        # Sound that began before the first words was a filler's, and measures nothing.
        if 0 < turn.spoke_ms <= turn.heard_ms and turn.record.heard_ms is None:
            fields["heard_ms"] = turn.heard_ms - turn.spoke_ms
        self.note(**fields, updated_at_ms=max(self.now, turn.record.updated_at_ms + 1))
        self.effects.append(Record(self.turn.record))

    def await_answer(self, question: Confirmation | ReadBack | Clarification | GoOn) -> None:
        self.memory = replace(self.memory, question=replace(question, turn_id=self.turn_id))

    def gated(
        self, text: str, task: Task = Task.DIALOGUE, *, limit: bool = False, is_verbatim: bool = False
    ) -> Outcome:
        gate = Gate(
            self.policy,
            language=self.language,
            vault=self.state.vault,
            task=task,
            limit=limit,
            is_verbatim=is_verbatim,
            speaker_id=self.speaker_id,
        )
        gate.feed(text)
        return gate.finish()

    def emit(self, gated_text: str) -> None:
        if gated_text:
            self.effects.append(Say(gated_text))
            self.spoken += gated_text

    def say(self, text: str) -> None:
        """Add one of earguard's own sentences to the reply."""
        self.give_help_line()  # First, since a question must end its reply.
        self.emit(
            gap_after(self.spoken, self.language, languages=self.policy.languages)
            + self.gated(text, is_verbatim=True).speech
        )

    def say_phrase(self, key: str) -> None:
        self.say(self.policy.phrase(key, self.language))

    def give_help_line(self) -> None:
        """If it is owed. The model's own mention of it will do."""
        if (owed := self.memory.referral) is None or owed.status != "owed":
            return
        policy, language = self.policy, self.language
        if not self.spoken.removeprefix(self.notice).strip():
            self._say_ungated(policy.phrase("care", language))
        if not end_of_number(policy, language, self.spoken):
            self._say_ungated(referral(policy, language))
        so_far = self.spoken[: end_of_number(policy, language, self.spoken) or None]
        ends_ms = (self.turn.spoke_ms or self.now) + speaking_time_ms(so_far, languages=policy.languages)
        self.memory = replace(self.memory, referral=Referral("said", owed.tries + 1, language, ends_ms))
        if not (owed.tries or self.turn.is_counted):
            self.turn = replace(self.turn, is_counted=True)
            self.note(referred=True)

    def _show_care(self) -> bool:
        """What a caller in danger hears when the model's answer fails. False for any other caller."""
        is_owed = self.memory.referral and self.memory.referral.status != "settled"
        concerns = (*self.turn.concerns, Alert.SELF_HARM) if is_owed else self.turn.concerns
        sentences = in_place_of_answer(self.policy, self.language, concerns)
        self._say_unsaid(sentences)
        return bool(sentences)

    def _say_unsaid(self, sentences: list[str]) -> None:
        for sentence in sentences:
            if sentence not in self.spoken:
                self._say_ungated(sentence)

    def _say_ungated(self, text: str) -> None:
        self.emit(gap_after(self.spoken, self.language, languages=self.policy.languages) + text)

    def end_reply(self, action: Action, reason: Reason | None = None, move: Move = Move.SAY) -> None:
        is_stopped = reason not in (None, Reason.OUTPUT_TOO_LONG, Reason.TOKEN_LIMIT)
        if is_stopped and Alert.EMERGENCY in self.turn.concerns:
            self._say_unsaid([self.policy.phrase("emergency", self.language)])
        self.give_help_line()
        self.move(move)
        if self.spoken:
            self.turn = replace(self.turn, spoke_ms=self.turn.spoke_ms or self.now)
            self.memory = replace(self.memory, agent_said=self.spoken[-_AGENT_SAID_CHARS:])
            if self.turn.record.task in (Task.READ_ALOUD, Task.REWRITE):
                self.state = replace(
                    self.state,
                    recited=(*self.state.recited, self.spoken.removeprefix(self.notice))[-_RECITALS_KEPT:],
                )
        if self.policy.audit.keep_text:
            self.note(
                reply_text=mask_for_log(
                    self.spoken, custom=self.policy.kinds, languages=self.policy.languages
                )
            )
        # A turn goes on after a false claim, to the call that it meant, and its record still shows the stop.
        has_claimed = self.turn.record.result == Reason.FALSE_CLAIM
        self.record(output_action=action, result=reason or (Reason.FALSE_CLAIM if has_claimed else "ok"))

    def end_safely(self, reason: Reason) -> None:
        reply = safe_reply(reason, self.language, self.policy)
        if reason in (Reason.OUTPUT_TOO_LONG, Reason.CLAIMS_HUMAN) or not self._show_care():
            self.say(reply.speech)
        self.end_reply(reply.action, reason)

    def end_with(self, outcome: Outcome) -> None:
        """End a reply whose text has been through the gate and emitted."""
        if outcome.reason is Reason.OUTPUT_TOO_LONG:
            self.await_answer(GoOn(outcome.rest, self.turn.record.task, bool(self.introduction)))
        if outcome.reason:
            self.end_safely(outcome.reason)
        else:
            self.end_reply(outcome.action)

    def read_out(self, text: str, task: Task) -> None:
        outcome = self.gated(self.introduction + text, task, limit=True)
        self.emit(outcome.speech)
        self.end_with(outcome)
