"""One attempt to answer one request: it carries events to the core and runs the effects."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import perf_counter
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct
from msgspec.structs import replace

from earguard.core.effects import Ask, Begin, Consult, Effect, Record, Release, Say, Settle
from earguard.core.envelope import Task, ToolCall
from earguard.core.events import Commit, Event, Interrupted, Judged, ModelDone, Request, ToolResult, ToolsDone
from earguard.core.outage import apology, filler
from earguard.core.record import TurnRecord
from earguard.core.replies import Reason
from earguard.core.state import State
from earguard.guard.errors import whereabouts
from earguard.guard.relay import Relay
from earguard.guard.stopwatch import Stopwatch
from earguard.store.sessions import SessionsFull, StoreError
from earguard.upstream import Upstream, UpstreamError

if TYPE_CHECKING:
    from earguard.guard.driver import Guard

log = logging.getLogger("earguard")


class Listener(Protocol):
    """Where a reply goes. `begin` comes first, once; an exception from any method is a closed connection."""

    async def begin(self, turn_id: str) -> None: ...

    def say(self, text: str) -> None:
        """Can't wait, since it runs as each token arrives. The gate limits how much there is to queue."""

    async def call(self, calls: tuple[ToolCall, ...]) -> None: ...


class Result(Struct, frozen=True):
    turn_id: str
    # None when the request was stale, or was cut off by a later one.
    record: TurnRecord | None = None
    usage: dict[str, object] | None = None


class Attempt:
    """With `request.commit == "signal"`, calls wait until `committed()` returns."""

    def __init__(
        self,
        guard: "Guard",
        session_id: str | None,
        request: Request,
        listener: Listener,
        upstream: Upstream | None = None,
        fills_silence: bool = True,
        committed: Callable[[], Awaitable[object]] | None = None,
    ) -> None:
        if request.commit == "signal" and committed is None:
            raise ValueError('a request with commit="signal" needs `committed`')
        self.muted = False
        self.routed_as: TurnRecord | None = None
        self._ticket = self._turn_id = secrets.token_hex(10)
        self._request = replace(request, ticket=self._ticket, moderate=guard.moderate)
        self._guard, self._session_id, self._listener = guard, session_id, listener
        self._upstream, self._fills_silence, self._committed = upstream, fills_silence, committed
        self._state = State()
        self._language = ""
        self._begun = False
        self._relay: Relay | None = None
        self._waiting: asyncio.Timeout | None = None
        self._filler_timer: asyncio.TimerHandle | None = None
        self._record: TurnRecord | None = None
        self._usage: dict[str, object] | None = None
        self._times = Stopwatch(guard.clock)
        guard.attempts[self._ticket] = self

    def mute(self) -> None:
        self.muted = True
        if self._relay:
            self._relay.cut_off()
        if self._waiting and not self._waiting.expired():
            self._waiting.reschedule(0)

    async def run(self) -> Result:
        try:
            effects = await self._step_or_apologise(self._request)
            while effects:
                effects = await self._perform(effects)
            await self._begin()
        except BaseException:
            self.muted = True
            await asyncio.shield(self._report_closed())
            raise
        finally:
            if self._filler_timer:
                self._filler_timer.cancel()
        return Result(self._turn_id, self._record, self._usage)

    async def _step(self, event: Event) -> list[Effect]:
        guard = self._guard
        if self._session_id:
            return await guard.update(self._session_id, event)
        self._state, effects = await guard.steps.apply(self._state, event, guard.change(event))
        return effects

    async def _step_or_apologise(self, event: Event) -> list[Effect]:
        try:
            return await self._step(event)
        except Exception as error:
            # Another exception's message might quote the caller.
            is_store = isinstance(error, StoreError)
            log.error("Turn %s failed: %s", self._turn_id, error if is_store else whereabouts(error))
            policy, request = self._guard.policy, self._request
            ids = (
                self._session_id or "",
                self._turn_id,
                request.request_id or self._ticket,
                request.speaker_id,
            )
            now = max(self._guard.clock(), self._record.updated_at_ms if self._record else 0)
            record = TurnRecord(*ids, now, policy.version, Task.CLARIFY, "failure", updated_at_ms=now)
            result = Reason.STORE_ERROR if is_store else Reason.INTERNAL_ERROR
            if is_busy := isinstance(error, SessionsFull):
                result = Reason.TOO_MANY_SESSIONS
            after_call = isinstance(event, Commit | ToolsDone)
            speech = apology(policy, request, may_have_released=after_call, is_busy=is_busy)
            gap = " " if self._times.spoke_ms else ""
            return [Say(gap + speech), Record(replace(record, output_action="clarify", result=result))]

    async def _report_closed(self) -> None:
        with suppress(StoreError):
            for effect in await self._step(Interrupted(ticket=self._ticket)):
                if isinstance(effect, Record):
                    self._keep(effect.record)

    async def _perform(self, effects: list[Effect]) -> list[Effect]:
        """Run the effects of one step. If the last leads to an event, return that step's effects."""
        self._times.routed = self._times.routed or perf_counter()
        event: Event | None = None
        for effect in effects:
            match effect:
                case Begin():
                    self._turn_id, self._language = effect.turn_id, effect.language
                    self.routed_as = effect.record
                    await self._begin()
                case Say(text):
                    await self._begin()
                    self._say(text)
                case Record(record):
                    self._keep(record)
                case Ask():
                    self._expect_silence()
                    event = await self._ask(effect)
                case Consult(judge, prompt):
                    event = Judged(self._request, await self._guard.judge.ask(judge, prompt))
                    self._times.routed = None
                case Settle(pause_ms):
                    event = await self._settle(pause_ms)
                case Release():
                    return await self._release(effect)
        return await self._step_or_apologise(event) if event else []

    async def _release(self, release: Release) -> list[Effect]:
        if release.irreversible and not await self._guard.is_on_record():
            log.error("Turn %s withheld an irreversible call: the audit can't be written", self._turn_id)
            results = tuple(ToolResult(call, None, "failed") for call in (*release.calls, *release.own))
            return await self._step_or_apologise(ToolsDone(self._request, self._turn_id, results, True))
        effects = []
        if release.own:
            self._expect_silence()
            # What became of a call must be saved even if the caller hangs up meanwhile.
            effects = await asyncio.shield(self._guard.in_background(self._run_own(release)))
        if release.calls:
            await self._listener.call(release.calls)
        return effects

    async def _run_own(self, release: Release) -> list[Effect]:
        guard = self._guard
        results = [await guard.tools.run(guard.policy, call, release.record) for call in release.own]
        done = ToolsDone(self._request, self._turn_id, tuple(results), resumes=not release.calls)
        effects = await self._step_or_apologise(done)
        for effect in effects:
            if isinstance(effect, Record):
                self._keep(effect.record)
        return [effect for effect in effects if not isinstance(effect, Record)]

    async def _begin(self) -> None:
        if not self._begun:
            self._begun = True
            await self._listener.begin(self._turn_id)

    def _say(self, text: str) -> None:
        if self._times.first_speech is None:
            self._times.note_first_speech()
        if not self.muted:
            self._listener.say(text)

    def _expect_silence(self) -> None:
        if self._fills_silence and self._filler_timer is None:
            delay_s = self._guard.policy.filler_after_s - (perf_counter() - self._times.arrived)
            self._filler_timer = asyncio.get_running_loop().call_later(delay_s, self._fill_silence)

    def _fill_silence(self) -> None:
        if self._times.first_speech is None and not self.muted:
            # If the connection has closed, the reply's own words will find that out.
            with suppress(Exception):
                self._listener.say(filler(self._guard.policy, self._language))

    async def _settle(self, pause_ms: int | None) -> Commit | None:
        with suppress(TimeoutError):
            try:
                async with asyncio.timeout(0 if self.muted else None) as self._waiting:
                    await (self._committed() if self._committed else asyncio.sleep((pause_ms or 0) / 1000))
            finally:
                self._waiting = None
        return None if self.muted else Commit(self._ticket)

    async def _ask(self, ask: Ask) -> ModelDone | None:
        if self.muted:
            return None
        guard, failure = self._guard, None
        self._relay = relay = Relay(ask, self._listener.say, self._times, guard.policy.upstream_timeout_s)
        try:
            await relay.run(self._upstream or guard.upstream)
        except TimeoutError:
            failure = Reason.UPSTREAM_TIMEOUT
        except UpstreamError as error:
            log.warning("The model failed in turn %s: %s", self._turn_id, error)
            failure = Reason.UPSTREAM_ERROR
        finally:
            self._relay, self._usage = None, relay.usage or self._usage
        return None if self.muted else relay.done(failure)

    def _keep(self, record: TurnRecord) -> None:
        if record.turn_id == self._turn_id:
            self._record = record = self._times.timed(record)
            for decision in record.tool_decisions:
                if decision.hint:
                    log.warning(
                        "Turn %s refused a call to %r. %s", record.turn_id, decision.tool, decision.hint
                    )
        self._guard.record(record)
