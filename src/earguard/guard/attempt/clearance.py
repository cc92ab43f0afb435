"""Keeps a reply back until moderation has cleared it, while the model writes on."""

import asyncio
from collections.abc import Awaitable, Callable

from msgspec.structs import replace

from earguard.core.gate import Outcome
from earguard.core.moderation.questions import Ruling, objection
from earguard.core.moderation.review import Review
from earguard.core.replies import Reason
from earguard.core.text.held import Held
from earguard.core.turns.effects import Ask
from earguard.core.turns.events import Judged, ModelDone
from earguard.guard.outbound.judge import Judge

Say = Callable[[str], Awaitable[None]]


class Clearance:
    def __init__(self, judge: Judge, ask: Ask, review: Review, say: Say) -> None:
        self._judge, self._ask, self._review, self._say = judge, ask, review, say
        self._held, self._has_grown = Held(), asyncio.Event()
        self._said = ""
        # How much of the reply has been asked about.
        self._asked = 0

    async def run(self, write: Callable[[Say], Awaitable[ModelDone]]) -> ModelDone | Judged:
        """`write` runs the model, and hands on what passes the gate."""
        review, ruling = self._review, Ruling.PASSED
        writing = asyncio.create_task(self._write(write))
        try:
            if review.caller:
                ruling = await self._judge.rule(review.caller)
                if review.changes_turn(review.caller, ruling):
                    return Judged(self._ask.request, "caller", ruling)
            if review.introduction:
                await self._say(review.introduction)
            if not (reason := await self._release_sentences(review.head_start(ruling))):
                done = await writing
                if not (reason := await self._clear_rest(done)):
                    return replace(done, outcome=replace(done.outcome, tail=""))
            return ModelDone(self._ask, Outcome(speech=self._said, reason=reason, had_text=True))
        finally:
            writing.cancel()
            await asyncio.wait([writing])

    async def _write(self, write: Callable[[Say], Awaitable[ModelDone]]) -> ModelDone:
        try:
            done = await write(self._add)
            self._held.text += done.outcome.tail
            return done
        finally:
            self._held.is_whole = True
            self._has_grown.set()

    async def _add(self, text: str) -> None:
        self._held.text += text
        self._has_grown.set()

    async def _release_sentences(self, head_start: int) -> Reason | None:
        held, review = self._held, self._review
        while True:
            self._has_grown.clear()
            if not review.checks_reply:
                speech = held.take_to(len(held.text))
            elif not (head_start and (speech := held.take_opening(head_start))):
                # What has piled up during one question goes to the judge as the next.
                speech = held.take_sentence() if review.is_hooked else held.take_sentences()
                if reason := await self._clear(held.text[: held.taken], speech):
                    return reason
            if speech:
                self._said += speech
                await self._say(speech)
            elif held.is_whole:
                return None
            else:
                await self._has_grown.wait()

    async def _clear_rest(self, done: ModelDone) -> Reason | None:
        """What its calls would say, and a reply so short that all of it had the head start."""
        if not self._review.checks_reply:
            return None
        heard = [text for call in done.calls for text in self._review.heard_in(call)]
        latest = "\n".join([self._said[self._asked :], *heard])
        return await self._clear("\n".join([self._said, *heard]), latest)

    async def _clear(self, so_far: str, latest: str) -> Reason | None:
        if not latest.strip():
            return None
        self._asked = len(so_far)
        ruling = await self._judge.rule(self._review.about_reply(so_far.strip(), latest))
        return objection(self._review.judge, "reply", ruling)
