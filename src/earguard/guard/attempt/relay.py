"""One reply on its way from a model through the gate. This is all that runs for each token."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import aclosing
from time import perf_counter

from earguard.core.envelope import ToolCall
from earguard.core.replies import Reason
from earguard.core.turns.effects import Ask
from earguard.core.turns.events import ModelDone
from earguard.guard.attempt.stopwatch import Stopwatch
from earguard.guard.errors import whereabouts
from earguard.upstream import Delta, Upstream, UpstreamError

log = logging.getLogger("earguard")

# A model that never stops thinking must end too.
_LONGEST_REPLY_S = 120
# The deadline is set a little late, so that it needn't move for every chunk.
_DEADLINE_SLACK = 0.05


class Relay:
    def __init__(
        self, ask: Ask, say: Callable[[str], Awaitable[None]], times: Stopwatch, patience_s: float
    ) -> None:
        self.calls: tuple[ToolCall, ...] = ()
        self.usage: dict[str, object] | None = None
        self.bookmark = ""
        self._cut: Reason | None = None
        self._ask, self._gate, self._say, self._times = ask, ask.gate, say, times
        self._patience_s, self._slack_s = patience_s, patience_s * _DEADLINE_SLACK
        self._clock = asyncio.get_running_loop().time
        now = self._clock()
        self._move_deadline_at = now + self._slack_s
        self._last_deadline = now + max(_LONGEST_REPLY_S, patience_s)
        self._deadline = asyncio.timeout_at(self._move_deadline_at + patience_s)
        self._is_cut_off = False
        self._hang_up: Exception | None = None

    async def run(self, upstream: Upstream) -> None:
        """Raises `TimeoutError`, `UpstreamError`, or whatever `say` raised."""
        async with self._deadline:
            try:
                # In a task of its own, a token resumes that loop alone, and not every caller above it too.
                await asyncio.create_task(self._pass_on(upstream))
            except UpstreamError:
                raise
            except Exception as error:
                raise UpstreamError(whereabouts(error)) from None
        if self._hang_up:
            raise self._hang_up

    def done(self, failure: Reason | None) -> ModelDone:
        if self._cut is Reason.TOKEN_LIMIT:
            log.warning(
                "The model ran out of tokens; raise 'max_tokens', which its reasoning may count against"
            )
        outcome = self._gate.finish(broken=bool(failure or self._cut))
        calls = () if failure else self.calls
        return ModelDone(self._ask, outcome, calls, failure, self._times.spoke_ms, self.bookmark, self._cut)

    def cut_off(self) -> None:
        self._is_cut_off = True
        if not self._deadline.expired():
            self._deadline.reschedule(0)

    async def _pass_on(self, upstream: Upstream) -> None:
        gate, times = self._gate, self._times
        async with aclosing(upstream.stream(self._ask.prompt)) as stream:
            async for delta in stream:
                if self._is_cut_off:
                    return
                if (now := self._clock()) >= self._move_deadline_at and not delta.is_idle:
                    self._move_deadline(now)
                text = delta.text
                if times.first_chunk is None and (text or delta.calls):
                    times.first_chunk = perf_counter()
                if delta.calls or delta.usage or delta.bookmark or delta.cut:
                    self._note_extras(delta)
                if text and (speech := gate.feed(text)):
                    if times.first_speech is None:
                        times.note_first_speech()
                    try:
                        await self._say(speech)
                    except Exception as error:
                        # Raised from here, it would look like the model's fault.
                        self._hang_up = error
                        return
                if self._is_cut_off or (gate.stopped and not gate.wants_calls):
                    return

    def _move_deadline(self, now: float) -> None:
        self._move_deadline_at = now + self._slack_s
        self._deadline.reschedule(min(self._move_deadline_at + self._patience_s, self._last_deadline))

    def _note_extras(self, delta: Delta) -> None:
        self.calls += delta.calls
        self._cut = self._cut or delta.cut
        self.usage, self.bookmark = delta.usage or self.usage, delta.bookmark or self.bookmark
