"""The gate itself: a chain of stages between a model's stream and the speaker.

A stage sleeps until a chunk may hold a candidate of its own, so an ordinary chunk meets none.
"""

from collections.abc import Callable

from earguard.core.envelope import Task
from earguard.core.gate.contract import JsonContract
from earguard.core.gate.joins import gap_after
from earguard.core.gate.lineup import CONTRACT, MODERATION, NUMBERS, OUTER_MARKUP, Lineup
from earguard.core.gate.markup import Markup, after_unopened_reasoning
from earguard.core.gate.numbers import Numbers
from earguard.core.gate.sentences import LengthLimit, Moderation
from earguard.core.gate.stage import END, Stage
from earguard.core.gate.stream import Stream
from earguard.core.languages import language_of
from earguard.core.pii import Vault
from earguard.core.policy import Action, Policy
from earguard.core.private import Private
from earguard.core.replies import Reason, SafeReply, safe_reply

# Held text is measured at fixed offsets of the stream, so that the cap doesn't depend on chunking.
_CHECKPOINT_CHARS = 512
_MAX_HELD_CHARS = 2048
_EMPTY_VAULT = Vault()
_ALL = ~0
_IN_NUMBERS = frozenset("-.,:，。、")


class Outcome(Private, frozen=True):
    """How a reply ended. `speech` is all that was released, `tail` the part released by `finish`."""

    shown = ("action", "reason")

    tail: str = ""
    speech: str = ""
    action: Action = "speak"
    reason: Reason | None = None
    rest: str = ""
    # Whether the model wrote anything, even if the gate removed it all.
    had_text: bool = False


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
        self._reason: Reason | None = None
        self._to_checkpoint = _CHECKPOINT_CHARS
        from_model = task is not Task.READ_ALOUD
        self._lineup = lineup = Lineup(policy, language, vault, instructions, caller_words, from_model, limit)
        self._input = Stream(lineup)
        # Figures, and a mark after them, would only be held, so they wait here for what may end the number.
        self._figures = ""
        # The stages that are awake, each with what it has passed on; and the sum of their bits.
        self._stages: dict[int, tuple[Stage, Stream]] = {}
        self._contract = None if json_turn_id is None else JsonContract(json_turn_id, policy.output)
        if self._contract:
            self._stages[OUTER_MARKUP] = Markup("", stop_at_fence=False), Stream(lineup)
            self._stages[CONTRACT] = self._contract, Stream(lineup)
        if moderate:
            self._stages[MODERATION] = Moderation(moderate), Stream(lineup)
        self._awake = sum(self._stages)

    def feed(self, chunk: str) -> str:
        """Take the next piece of the reply, and return what may be spoken now."""
        size = len(chunk)
        if size >= self._to_checkpoint or self.stopped:
            return self._feed_past_checkpoints(chunk)
        self._to_checkpoint -= size
        if chunk.isdecimal() and chunk.isascii() and not self._awake:
            self._figures += chunk
            return ""
        if self._figures or END in chunk:
            if chunk in _IN_NUMBERS and self._figures[-1].isdecimal():
                self._figures += chunk
                return ""
            chunk = self._after_figures(chunk)
        due = self._input.add(chunk)
        return self._run(chunk, self._input, due | self._awake) if due or self._awake else chunk

    def finish(self, broken: bool = False) -> Outcome:
        """End the reply. If the stream broke, a held tail is dropped: nobody knows what it began."""
        tail, later = self.feed("") if self._figures else "", _ALL
        if broken or self.stopped:
            tail += self._finish_word()
        while (due := self._awake & later) and not (broken or self.stopped):
            bit = _first(due)
            later = _after(bit)
            stage, output = self._stages[bit]
            text = stage.finish()
            tail += self._run(text, output, (output.add(text) | self._awake) & later)
            self._reason = self._reason or stage.reason
            self.stopped = self._reason is not None
        self.stopped = True
        last, output = self._stages[max(self._stages)] if self._stages else (None, self._input)
        rest = last.rest if isinstance(last, LengthLimit) else ""
        reason = self._reason or (Reason.OUTPUT_TOO_LONG if rest else None)
        action = self._contract.action if self._contract else "speak"
        if reason:
            action = safe_reply(reason, self._language).action
        rest = rest if reason is Reason.OUTPUT_TOO_LONG else ""
        return Outcome(tail, output.text(), action, reason, rest, bool(self._input.text().strip()))

    def _run(self, text: str, stream: Stream, due: int) -> str:
        """Pass `text`, the latest piece of `stream`, through the stages that are due."""
        while due and text:
            bit = _first(due)
            due ^= bit
            stage, output = self._stages.get(bit) or (self._lineup.build(bit, stream.before_last()), None)
            given, text = text, stage.feed(text)
            if stage.reason:
                # A later stage sees only what came before this stop, so its own stop is the earlier one.
                self._reason, self.stopped = stage.reason, True
            if output is None:
                if stage.is_idle and text == given:
                    continue
                output = stream.fork()
                self._stages[bit] = stage, output
                self._awake |= bit
            if not text:
                break
            due = (output.add(text) | self._awake) & _after(bit)
            # A stage that has changed the text stays awake, since later ones need its output as context.
            if stage.is_idle and bit != OUTER_MARKUP and output.equals(stream):
                del self._stages[bit]
                self._awake ^= bit
            stream = output
        return text

    def _finish_word(self) -> str:
        """A reply that ends early still ends on a whole word."""
        numbers, output = self._stages.get(NUMBERS, (None, self._input))
        has_stopped_later = any(stage.reason for bit, (stage, _) in self._stages.items() if bit > NUMBERS)
        if not isinstance(numbers, Numbers) or has_stopped_later:
            return ""
        text = numbers.rest_of_word()
        return self._run(text, output, (output.add(text) | self._awake) & _after(NUMBERS))

    def _after_figures(self, chunk: str) -> str:
        text, self._figures = self._figures + chunk.replace(END, ""), ""
        return text

    def _feed_past_checkpoints(self, chunk: str) -> str:
        released, start = "", 0
        while not self.stopped and len(chunk) - start >= self._to_checkpoint:
            end = start + self._to_checkpoint
            text = self._after_figures(chunk[start:end])
            released += self._run(text, self._input, self._input.add(text) | self._awake)
            start, self._to_checkpoint = end, _CHECKPOINT_CHARS
            held = (stage.held_chars for stage, _ in self._stages.values())
            if not self.stopped and max(held, default=0) > _MAX_HELD_CHARS:
                self._reason, self.stopped = Reason.CONTRACT_VIOLATION, True
        return released if self.stopped else released + self.feed(chunk[start:])


def _first(stages: int) -> int:
    return stages & -stages


def _after(stage: int) -> int:
    return ~(2 * stage - 1)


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
        speech = outcome.speech + gap_after(outcome.speech, language) + question.speech
        return SafeReply(question.action, speech, outcome.reason)
    if outcome.reason or not outcome.speech.strip():
        return safe_reply(outcome.reason or Reason.EMPTY_REPLY, language)
    return SafeReply(outcome.action, outcome.speech)
