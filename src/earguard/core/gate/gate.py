"""The gate itself: a chain of checks between a model's stream and the speaker."""

import math
import re
from collections import defaultdict
from itertools import product, takewhile
from typing import NamedTuple

from earguard.core.envelope import Task
from earguard.core.gate.check import Check
from earguard.core.gate.checks import CHECKS
from earguard.core.gate.checks.markup import after_unopened_reasoning
from earguard.core.gate.context import CONTEXT_CHARS, END, Context, Doubt, ReplySoFar, Settings
from earguard.core.gate.deeds import Deeds, Fate
from earguard.core.gate.length import split_at_limit
from earguard.core.gate.prefilter import Opening, matcher_of
from earguard.core.gate.wording import gap_after
from earguard.core.pii import Vault
from earguard.core.policy import Action, Policy
from earguard.core.private import Private
from earguard.core.replies import Reason, SafeReply, safe_reply
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import Matcher
from earguard.core.text.spoken_language import language_of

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
    # What is true, if the reply was stopped at a false claim.
    truth: Fate | None = None


class _Link(NamedTuple):
    """A check's place in the chain."""

    rank: int
    check: type[Check]
    settings: Settings
    candidates: Matcher | None

    def make(self, context: Context) -> Check:
        check = self.check(context if self.settings is context.settings else context.read_with(self.settings))
        check.candidates = self.candidates
        return check


class _Chain:
    """The checks for some settings, and the prefilter: one search for the openings of them all."""

    def __init__(self, settings: Settings) -> None:
        # Those that see every chunk, and the others under each character that their openings begin with.
        self.sleepless: list[_Link] = []
        self.by_initial = defaultdict[str, list[_Link]](list)
        every: list[Opening] = []
        for rank, (check, each) in enumerate(product(CHECKS, [settings, *settings.in_other_languages()])):
            if each is not settings and not check.is_for_each_language:
                continue
            if (openings := check.openings(each)) is None:
                self.sleepless.append(_Link(rank, check, each, None))
                continue
            every += (openings := [opening for opening in openings if opening.text])
            link = _Link(rank, check, each, matcher_of(openings))
            for initial in {opening.text[0] for opening in openings}:
                self.by_initial[initial].append(link)
        self.search = matcher_of(every).search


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
        speaker_id: str | None = None,
        deeds: Deeds | None = None,
        help_number: str = "",
        doubt: Doubt | None = None,
        is_verbatim: bool = False,
    ) -> None:
        from_model = task is not Task.READ_ALOUD
        context = Context(
            policy,
            language,
            vault,
            instructions,
            caller_words,
            json_turn_id,
            from_model,
            speaker_id,
            deeds,
            help_number=help_number,
            doubt=doubt,
            is_verbatim=is_verbatim,
        )
        self._context, self._chain = context, context.settings.once(_Chain)
        # By rank: the checks that are awake, and what each has passed on, if not just what it got.
        self._awake = {
            link.rank: link.make(context) for link in self._chain.sleepless if link.check.applies(context)
        }
        self._outputs: dict[int, ReplySoFar] = {}
        self._input = ReplySoFar()
        # What has passed every check, and how many more characters the length limit allows.
        self._passed: list[str] = []
        self._limit = policy.output.max_speech_chars
        self._room = self._limit if limit else math.inf
        self._to_checkpoint = _CHECKPOINT_CHARS
        self._reason: Reason | None = None
        self._truth: Fate | None = None
        self.stopped = False

    @property
    def wants_calls(self) -> bool:
        """Whether a stopped reply's calls still count. A claim often comes just before its call."""
        return self._reason is Reason.FALSE_CLAIM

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
        action: Action = "speak"
        for check in self._awake.values():
            action = check.action or action
        speech, rest = "".join(self._passed).removesuffix(END), ""
        if self._room < 0:
            speech, rest, _ = split_at_limit(speech, self._limit)
        if reason := self._reason or (Reason.OUTPUT_TOO_LONG if rest.strip() else None):
            action = safe_reply(reason, self._context.language).action
        rest = rest.strip() if reason is Reason.OUTPUT_TOO_LONG else ""
        had_text = bool(speech.strip() or self._input.raw.removesuffix(END).strip())
        return Outcome(tail.removesuffix(END), speech, action, reason, rest, had_text, self._truth)

    def _run(self, text: str, reply: ReplySoFar, after: int = -1) -> str:
        """Add `text` to `reply`, and pass it through the checks that rank `after`."""
        if not text:
            return ""
        reply.piece, reply.new = text, len(reply.raw)
        reply.raw += text
        reply.folded += fold(text)
        if opening := self._chain.search(reply.folded, reply.new):
            self._wake(opening, after)
        for rank, check in self._awake.items():
            if rank <= after:
                continue
            passed = check.feed(reply)
            if check.reason:
                # A later check sees only what came before this stop, so its own stop is the earlier one.
                self._reason, self._truth, self.stopped = check.reason, check.truth, True
            if passed != text or rank in self._outputs:
                output = self._outputs[rank] = self._outputs.get(rank) or reply.without_piece()
                # Later checks need its output as their context, until that is the same as its input again.
                if output.raw + passed == reply.raw and check.is_idle():
                    del self._outputs[rank]
                    self._let_sleep(rank)
                return self._run(passed, output, rank)
            if check.candidates and check.is_idle():
                self._let_sleep(rank)
        self._passed.append(text)
        self._room -= len(text)
        return text if self._room >= 0 else self._within_limit(text)

    def _wake(self, opening: re.Match[str] | None, after: int) -> None:
        """Make the checks that have a candidate at this opening, or at a later one."""
        while opening:
            folded, start = opening.string, opening.start()
            for link in self._chain.by_initial[folded[start]]:
                rank, check, _, candidates = link
                is_asleep = rank > after and rank not in self._awake
                if (
                    is_asleep
                    and candidates
                    and candidates.match(folded, start)
                    and check.applies(self._context)
                ):
                    self._awake = dict(sorted([*self._awake.items(), (rank, link.make(self._context))]))
            opening = self._chain.search(folded, start + 1)

    def _let_sleep(self, rank: int) -> None:
        if self._awake[rank].candidates:
            self._awake = self._awake.copy()  # `_run` may be going through it
            del self._awake[rank]

    def _within_limit(self, text: str) -> str:
        """The part of the latest text that the length limit lets through."""
        passed = "".join(self._passed)
        self._passed = [passed]
        speech, _, is_full = split_at_limit(passed.removesuffix(END), self._limit)
        if is_full:
            self._reason, self.stopped = Reason.OUTPUT_TOO_LONG, True
        return speech[len(passed) - len(text) :]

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
        question = safe_reply(outcome.reason, language_of(outcome.speech, language, policy.languages), policy)
        gap = gap_after(outcome.speech, language, languages=policy.languages)
        return SafeReply(question.action, outcome.speech + gap + question.speech, outcome.reason)
    if outcome.reason or not outcome.speech.strip():
        return safe_reply(outcome.reason or Reason.EMPTY_REPLY, language, policy)
    return SafeReply(outcome.action, outcome.speech)
