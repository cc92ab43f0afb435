"""The gate itself: a chain of stages between a model's stream and the speaker."""

from collections.abc import Callable

from earguard.core.envelope import Task
from earguard.core.gate.asking import Asking
from earguard.core.gate.canaries import Canaries
from earguard.core.gate.contract import JsonContract
from earguard.core.gate.forbidden import blocked_terms, keys
from earguard.core.gate.markup import Markup, after_unopened_reasoning
from earguard.core.gate.numbers import Numbers
from earguard.core.gate.recitals import Recitals
from earguard.core.gate.sentences import LengthLimit, Moderation
from earguard.core.gate.spelled_values import SpelledValues, spelled_targets
from earguard.core.gate.stage import END, Check, Scanner, Stage
from earguard.core.gate.tokens import Tokens
from earguard.core.gate.wording import Wording
from earguard.core.languages import language_of
from earguard.core.pii import Vault
from earguard.core.policy import Action, Policy
from earguard.core.private import Private
from earguard.core.replies import Reason, SafeReply, safe_reply

# Held text is measured at fixed offsets of the stream, so that the cap doesn't depend on chunking.
_CHECKPOINT_CHARS = 512
_MAX_HELD_CHARS = 2048
_EMPTY_VAULT = Vault()


class Outcome(Private, frozen=True):
    """How a reply ended. `speech` is all that was released, `tail` the part released by `finish`."""

    shown = ("action", "reason")

    tail: str = ""
    speech: str = ""
    action: Action = "speak"
    reason: Reason | None = None
    rest: str = ""


class Gate:
    """Checks one reply as it streams, holding back only a tail that could still become forbidden."""

    def __init__(
        self,
        policy: Policy,
        *,
        language: str,
        vault: Vault = _EMPTY_VAULT,
        instructions: tuple[str, ...] = (),
        caller_words: str = "",
        json_turn_id: str | None = None,
        task: Task = Task.DIALOGUE,
        limit: bool = True,
        moderate: Callable[[str], bool] | None = None,
    ) -> None:
        self.stopped = False
        self._language = language
        self._contract = None if json_turn_id is None else JsonContract(json_turn_id, policy.output)
        self._length = LengthLimit(policy.output.max_speech_chars) if limit else None
        self._reason: Reason | None = None
        self._speech = ""
        self._to_checkpoint = _CHECKPOINT_CHARS
        # Text that is read out comes from no model, so it can't be an echo of the prompt.
        from_model = task is not Task.READ_ALOUD
        rules = policy.output
        wording = Wording(language, rules.read_back)
        spelled = spelled_targets([entry for entry in vault.entries if not wording.may_be_said(entry)])
        # What removes text comes before what looks for phrases, or a removal could join one unseen.
        stages: tuple[Stage | Check | None, ...] = (
            # Reasoning may come before the JSON object as well as inside its speech.
            Markup(stop_at_fence=False) if self._contract else None,
            self._contract,
            Markup(stop_at_fence=from_model),
            Tokens(vault, wording, policy.kinds),
            Canaries(rules.canaries) if rules.canaries else None,
            keys(),
            Recitals(instructions) if instructions and from_model else None,
            SpelledValues(spelled, wording) if spelled else None,
            Numbers(vault, wording),
            Asking(rules.collect, caller_words),
            blocked_terms(rules.blocked_terms) if rules.blocked_terms else None,
            Moderation(moderate) if moderate else None,
            self._length,
        )
        self._stages = [Scanner(each) if isinstance(each, Check) else each for each in stages if each]

    def feed(self, chunk: str) -> str:
        """Take the next piece of the reply, and return what may be spoken now."""
        if len(chunk) >= self._to_checkpoint:
            return self._feed_past_checkpoints(chunk)
        self._to_checkpoint -= len(chunk)
        return self._run(chunk.replace(END, ""), self._stages)

    def finish(self, broken: bool = False) -> Outcome:
        """End the reply. If the stream broke, a held tail is dropped: nobody knows what it began."""
        tail = ""
        for index, stage in enumerate(self._stages):
            if broken or self.stopped:
                break
            tail += self._run(stage.finish(), self._stages[index + 1 :])
            self._reason = self._reason or stage.reason
            self.stopped = self._reason is not None
        self.stopped = True
        rest = self._length.rest if self._length else ""
        reason = self._reason or (Reason.OUTPUT_TOO_LONG if rest else None)
        action = self._contract.action if self._contract else "speak"
        if reason:
            action = safe_reply(reason, self._language).action
        return Outcome(tail, self._speech, action, reason, rest if reason is Reason.OUTPUT_TOO_LONG else "")

    def _run(self, text: str, stages: list[Stage]) -> str:
        if self.stopped:
            return ""
        for stage in stages:
            if not text:
                return ""
            text = stage.feed(text)
            if stage.reason:
                # A later stage sees only what came before this stop, so its own stop is the earlier one.
                self._reason, self.stopped = stage.reason, True
        self._speech += text
        return text

    def _feed_past_checkpoints(self, chunk: str) -> str:
        released, start = "", 0
        while not self.stopped and len(chunk) - start >= self._to_checkpoint:
            end = start + self._to_checkpoint
            released += self._run(chunk[start:end].replace(END, ""), self._stages)
            start, self._to_checkpoint = end, _CHECKPOINT_CHARS
            if not self.stopped and any(stage.held_chars > _MAX_HELD_CHARS for stage in self._stages):
                self._reason, self.stopped = Reason.CONTRACT_VIOLATION, True
        return released if self.stopped else released + self.feed(chunk[start:])


def validate_model_output(
    raw: str, turn_id: str | None = None, policy: Policy | None = None, *, language: str = "en"
) -> SafeReply:
    """Check a whole reply; under the JSON contract if `turn_id` is given.

    Nothing has been spoken yet, so a reply with a fault is replaced whole by the safe phrase.
    """
    gate = Gate(policy or Policy(), language=language, json_turn_id=turn_id)
    gate.feed(after_unopened_reasoning(raw))
    outcome = gate.finish()
    if outcome.reason is Reason.OUTPUT_TOO_LONG:
        question = safe_reply(outcome.reason, language_of(outcome.speech, language))
        return SafeReply(question.action, f"{outcome.speech} {question.speech}", outcome.reason)
    if outcome.reason or not outcome.speech.strip():
        return safe_reply(outcome.reason or Reason.EMPTY_REPLY, language)
    return SafeReply(outcome.action, outcome.speech)
