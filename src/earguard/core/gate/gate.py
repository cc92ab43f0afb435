"""The gate itself: a chain of checks between a model's stream and the speaker."""

from collections import ChainMap
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any

from earguard.core.envelope import Task
from earguard.core.gate.check import Check
from earguard.core.gate.checks import CHECKS
from earguard.core.gate.checks.markup import after_unopened_reasoning
from earguard.core.gate.context import CONTEXT_CHARS, END, Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Prefilter
from earguard.core.gate.wording import gap_after
from earguard.core.pii import Vault
from earguard.core.policy import Action, Policy
from earguard.core.private import Private
from earguard.core.replies import Reason, SafeReply, safe_reply
from earguard.core.text.packs.spoken_language import language_of

# Held text is measured at fixed offsets of the stream, so that the cap doesn't depend on chunking.
_CHECKPOINT_CHARS = 512
_MAX_HELD_CHARS = 2048
_KEPT = slice(-_MAX_HELD_CHARS - CONTEXT_CHARS, None)
_EMPTY_VAULT = Vault()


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


def _prefilter(settings: Settings) -> Prefilter:
    for check in CHECKS:  # so that no long list is compiled in the middle of a reply
        settings.once(check.candidates)
    return Prefilter([check.openings(settings) for check in CHECKS])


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
        from_model = task is not Task.READ_ALOUD
        self._context = Context(
            policy, language, vault, instructions, caller_words, json_turn_id, from_model, limit, moderate
        )
        self._prefilter = self._context.settings.once(_prefilter)
        # By rank in `CHECKS`: those that are awake, and what each has passed on, if not just what it got.
        self._awake: dict[int, Check] = {}
        self._outputs: dict[int, ReplySoFar] = {}
        self._wake(self._prefilter.uncovered)
        self._input, self._spoken = ReplySoFar(), [""]
        self._to_checkpoint = _CHECKPOINT_CHARS
        self._reason: Reason | None = None
        self.stopped = False

    def feed(self, chunk: str) -> str:
        """Take the next piece of the reply, and return what may be spoken now."""
        if len(chunk) >= self._to_checkpoint or self.stopped:
            return self._feed_past_checkpoints(chunk)
        self._to_checkpoint -= len(chunk)
        return self._run(chunk.replace(END, ""), self._input)

    def finish(self, broken: bool = False) -> Outcome:
        """End the reply. If the stream broke, a held tail is dropped: nobody knows what it began."""
        tail = self._finish_word() if broken or self.stopped else self._run(END, self._input)
        self.stopped = True
        details: ChainMap[str, Any] = ChainMap(*(check.details() for check in self._awake.values()))
        action, rest = details.get("action", "speak"), details.get("rest", "")
        if reason := self._reason or (Reason.OUTPUT_TOO_LONG if rest else None):
            action = safe_reply(reason, self._context.language).action
        rest = rest if reason is Reason.OUTPUT_TOO_LONG else ""
        speech = "".join(self._spoken).removesuffix(END)
        had_text = bool((speech + self._input.raw).removesuffix(END).strip())
        return Outcome(tail.removesuffix(END), speech, action, reason, rest, had_text)

    def _run(self, text: str, reply: ReplySoFar, after: int = -1) -> str:
        """Add `text` to `reply`, and pass it through the checks that rank `after`."""
        if not text:
            return ""
        reply.add(text)
        for _, ranks in self._prefilter.alerts(reply.folded, reply.new):
            self._wake(ranks, after)
        for rank, check in self._awake.items():
            if rank <= after:
                continue
            passed = check.feed(reply)
            if check.reason:
                # A later check sees only what came before this stop, so its own stop is the earlier one.
                self._reason, self.stopped = check.reason, True
            if passed != text or rank in self._outputs:
                earlier = ReplySoFar(reply.raw[: reply.new], reply.folded[: reply.new])
                output = self._outputs.setdefault(rank, earlier)
                # Later checks need its output as their context, until that is the same as its input again.
                if check.is_idle() and output.raw + passed == reply.raw:
                    del self._outputs[rank]
                return self._run(passed, output, rank)
            if rank not in self._prefilter.uncovered and check.is_idle():
                self._awake = {other: each for other, each in self._awake.items() if other != rank}
        self._spoken.append(text)
        return text

    def _wake(self, ranks: Iterable[int], after: int = -1) -> None:
        for rank in ranks:
            if rank > after and rank not in self._awake and CHECKS[rank].applies(self._context):
                self._awake = dict(sorted([*self._awake.items(), (rank, CHECKS[rank](self._context))]))

    def _finish_word(self) -> str:
        """A reply that ends early still ends on a whole word."""
        for rank, check in takewhile(lambda each: not each[1].reason, reversed(self._awake.items())):
            if rank in self._outputs and (word := check.rest_of_word(self._outputs[rank].raw)):
                return self._run(word, self._outputs[rank], rank)
        return ""

    def _feed_past_checkpoints(self, chunk: str) -> str:
        released, start = "", 0
        while not self.stopped and len(chunk) - start >= self._to_checkpoint:
            end = start + self._to_checkpoint
            released += self._run(chunk[start:end].replace(END, ""), self._input)
            start, self._to_checkpoint = end, _CHECKPOINT_CHARS
            if not self.stopped and any(check.undecided > _MAX_HELD_CHARS for check in self._awake.values()):
                self._reason, self.stopped = Reason.CONTRACT_VIOLATION, True
            for reply in (self._input, *self._outputs.values()):
                reply.raw, reply.folded = reply.raw[_KEPT], reply.folded[_KEPT]
        return released if self.stopped else released + self.feed(chunk[start:])


def validate_model_output(
    raw: str, turn_id: str | None = None, policy: Policy | None = None, *, language: str = "en"
) -> SafeReply:
    """Check a whole reply; under the JSON contract if `turn_id` is given.

    Nothing has been spoken yet, so a reply with a fault is replaced whole by the safe phrase.
    """
    policy = policy or Policy()
    gate = Gate(policy, language=language, json_turn_id=turn_id)
    gate.feed(after_unopened_reasoning(raw))
    outcome = gate.finish()
    if outcome.reason is Reason.OUTPUT_TOO_LONG:
        question = safe_reply(outcome.reason, language_of(outcome.speech, language, policy.languages))
        gap = gap_after(outcome.speech, language, languages=policy.languages)
        return SafeReply(question.action, outcome.speech + gap + question.speech, outcome.reason)
    if outcome.reason or not outcome.speech.strip():
        return safe_reply(outcome.reason or Reason.EMPTY_REPLY, language)
    return SafeReply(outcome.action, outcome.speech)
