"""One attempt to answer one request: it carries events to the core and runs the effects."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from time import perf_counter
from typing import TypeVar

from msgspec.structs import replace

from earguard.core.envelope import ToolCall
from earguard.core.gate import gap_after
from earguard.core.moderation.review import Review
from earguard.core.reasons import why_call
from earguard.core.replies import Reason
from earguard.core.routing.alerts import Alert
from earguard.core.turns.answering.aside import state_for_aside
from earguard.core.turns.answering.silence import filler
from earguard.core.turns.draft import Transition
from earguard.core.turns.effects import (
    Ask,
    Audit,
    Begin,
    Consult,
    Effect,
    RaisedAlert,
    Record,
    Release,
    Say,
    Settle,
)
from earguard.core.turns.events import (
    Audited,
    Commit,
    Event,
    Hindrance,
    Interrupted,
    Judged,
    ModelDone,
    ToolsDone,
    Withheld,
)
from earguard.core.turns.outage.apology import apology, failure_record
from earguard.core.turns.outage.care import care_without_state
from earguard.core.turns.outage.recovery import is_lost
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import State
from earguard.guard.alerts import OnAlert, tell
from earguard.guard.attempt.clearance import Clearance
from earguard.guard.attempt.listener import Listener, Result
from earguard.guard.attempt.outgoing_calls import OutgoingCalls
from earguard.guard.attempt.relay import Relay
from earguard.guard.attempt.stopwatch import Stopwatch
from earguard.guard.driver import Driver
from earguard.guard.errors import whereabouts
from earguard.store.sessions import SessionsFull, StoreError
from earguard.upstream import Upstream, UpstreamError

log = logging.getLogger("earguard")

T = TypeVar("T")


class Attempt:
    """With `request.commit == "signal"`, calls with side effects wait until `committed()` returns.

    It is awaited again after every later wait, since the caller may have spoken meanwhile.
    `expect_calls()` is called once nothing can stop them from going to the listener.
    """

    def __init__(
        self,
        driver: Driver,
        session_id: str | None,
        request: Request,
        listener: Listener,
        upstream: Upstream | None = None,
        fills_silence: bool = True,
        committed: Callable[[], Awaitable[object]] | None = None,
        expect_calls: Callable[[], None] | None = None,
        on_alert: OnAlert | None = None,
    ) -> None:
        if request.commit == "signal" and committed is None:
            raise ValueError('a request with commit="signal" needs `committed`')
        self.muted = False
        # Whether its request has been through the store, or has failed to.
        self.has_started = False
        self.routed_as: TurnRecord | None = None
        # The session that it keeps its state in, or else the one that it has yet to copy.
        self.session_id, self._beside = ("", session_id) if request.is_aside else (session_id or "", None)
        self.ticket = self._turn_id = secrets.token_hex(10)
        is_hooked, shelf = driver.judge.hook is not None, None if session_id else driver.steps.shelf.opened()
        self._request = replace(request, ticket=self.ticket, is_hooked=is_hooked, shelf=shelf)
        self._driver, self._listener = driver, listener
        self._upstream, self._fills_silence, self._committed = upstream, fills_silence, committed
        self._expect_calls, self._on_alert = expect_calls, on_alert
        self.alerts: tuple[Alert, ...] = ()
        self._state = State()
        self._language = self._spoken = ""
        self._outgoing = OutgoingCalls()
        self._begun = False
        self._relay: Relay | None = None
        self._waiting: asyncio.Timeout | None = None
        self._filler: asyncio.TimerHandle | asyncio.Task[None] | None = None
        self._record: TurnRecord | None = None
        self._usage: dict[str, object] | None = None
        self._times, self.arrived_ms = Stopwatch(driver.clock), driver.clock()
        # Holding this is what keeps the session among the running ones.
        self._same_session = driver.running.add(self)

    def mute(self) -> None:
        self.muted = True
        if self._relay:
            self._relay.cut_off()
        if self._waiting and not self._waiting.expired():
            self._waiting.reschedule(0)

    async def run(self) -> Result:
        try:
            effects = await self._step_or_apologise(self._request)
            self.has_started = True
            while effects:
                effects = await self._perform(effects)
            await self._begin()
        except BaseException:
            self.muted = True
            closing = self._report_closed(self._withheld("interrupted"))
            await asyncio.shield(self._driver.in_background(closing))
            raise
        finally:
            self._withdraw_record()
            if self._filler:
                self._filler.cancel()
        return Result(self._turn_id, self._record, self._usage, self.alerts)

    async def _unless_muted(self, wait: Callable[[], Awaitable[T]]) -> T | None:
        """Muting ends the wait. What follows one is a step, in which the session has the last word."""
        if self.muted:
            return None
        try:
            async with asyncio.timeout(None) as self._waiting:
                return await wait()
        except TimeoutError:
            if not self.muted:
                raise
            return None
        finally:
            self._waiting = None

    async def _step(self, event: Event) -> list[Effect]:
        driver, change = self._driver, self._driver.change(event)
        raised: list[RaisedAlert] = []

        def noting_release(state: State) -> Transition:
            if self.routed_as and not self.muted and is_lost(state, self._request):
                raise StoreError("the store has lost the session")
            state, effects = change(state)
            # Noted now, since a store can save a step and then fail, or be cancelled, before it says so.
            self._outgoing.expect(effects)
            raised[:] = [effect for effect in effects if isinstance(effect, RaisedAlert)]
            return state, effects

        try:
            if self.session_id:
                return await driver.update(self.session_id, event, noting_release)
            if self._beside:
                self._state, self._beside = state_for_aside(await driver.state(self._beside)), None
            self._state, effects = await driver.steps.apply(self._state, event, noting_release)
            return effects
        finally:
            self._raise(raised)

    def _raise(self, alerts: list[RaisedAlert]) -> None:
        for alert in alerts:
            if alert.alert not in self.alerts:
                self.alerts += (alert.alert,)
                if self._is_first(alert.alert, alert.turn_id):
                    for callback in filter(None, (self._driver.on_alert, self._on_alert)):
                        tell(callback, alert, self._driver.in_background)

    def _is_first(self, deed: str, turn_id: str) -> bool:
        return self._driver.recent.is_first(deed, self.session_id, self._request, turn_id)

    async def _step_or_apologise(self, event: Event) -> list[Effect]:
        try:
            return await self._step(event)
        except Exception as error:
            # Another exception's message might quote the caller.
            is_store = isinstance(error, StoreError)
            log.error("Turn %s failed: %s", self._turn_id, error if is_store else whereabouts(error))
            reason = Reason.STORE_ERROR if is_store else Reason.INTERNAL_ERROR
            if isinstance(error, SessionsFull):
                reason = Reason.TOO_MANY_SESSIONS
            elif is_store:
                self._driver.in_background(self._report_unsaved(self._withheld("store_error")))
            self._withdraw_record()
            return self._apologise(reason)

    def _apologise(self, reason: Reason) -> list[Effect]:
        policy, request, care = self._driver.policy, self._request, ""
        record = failure_record(
            policy,
            request,
            reason,
            self._record or self.routed_as,
            session_id=self.session_id,
            turn_id=self._turn_id,
            arrived_ms=self.arrived_ms,
        )
        try:
            care, record, raised = care_without_state(policy, request, record)
        except Exception as error:  # The same fault may have failed the turn.
            log.error("Turn %s wasn't read for alerts: %s", self._turn_id, whereabouts(error))
        else:
            self._raise(raised)
            self.alerts = record.alerts
        speech = apology(policy, request, reason, care, has_sent=self._outgoing.has_sent)
        gap = gap_after(self._spoken, self._language or policy.language, languages=policy.languages)
        return [Say(gap + speech), Record(record)]

    def _withheld(self, why: Hindrance) -> Withheld:
        event, driver = self._outgoing.withhold(self.ticket, why), self._driver
        # After a change of policy the attempt goes on, and only its own step may speak for it.
        if event.calls and self.session_id and why != "policy_changed":
            driver.unreported.add(self.session_id, event, driver.policy.session_expiry_s)
        return event

    def _withdraw_record(self) -> None:
        if record := self._outgoing.take_correction():
            self._keep(record)

    async def _report_unsaved(self, event: Withheld) -> None:
        with suppress(StoreError):
            await self._driver.report(self.session_id, event)

    async def _report_closed(self, withheld: Withheld) -> None:
        with suppress(StoreError):
            if withheld.calls:
                self._keep_records(await self._step(withheld))
            self._keep_records(await self._step(Interrupted(ticket=self.ticket)))

    async def _perform(self, effects: list[Effect]) -> list[Effect]:
        """Run the effects of one step. If the last leads to an event, return that step's effects."""
        self._times.routed = self._times.routed or perf_counter()
        event: Event | None = None
        for effect in effects:
            match effect:
                case Begin():
                    self._turn_id, self._language = effect.turn_id, effect.language
                    self.routed_as, self.alerts = effect.record, effect.record.alerts
                    await self._begin()
                case Say(text):
                    await self._begin()
                    await self._say(text)
                case Record(record) if not self._outgoing.is_claimed_by(record):
                    self._keep(record)
                case Ask():
                    self._expect_silence()
                    event = await self._ask(effect)
                case Consult():
                    event = await self._consult(effect)
                case Settle(pause_ms):
                    event = await self._settle(pause_ms)
                case Audit():
                    event = await self._audit(effect)
                case Release():
                    return await self._release(effect)
        return await self._step_or_apologise(event) if event and not self.muted else []

    async def _consult(self, consult: Consult) -> Judged | None:
        ruling = await self._unless_muted(lambda: self._driver.judge.rule(consult.question))
        self._times.routed = None
        return ruling and Judged(consult.request, consult.question.subject, ruling)

    async def _settle(self, pause_ms: int | None) -> Commit:
        with suppress(TimeoutError):
            await self._unless_muted(self._committed or (lambda: asyncio.sleep((pause_ms or 0) / 1000)))
        return Commit(self.ticket)

    async def _commit_again(self) -> None:
        if self._committed:
            await self._unless_muted(self._committed)

    async def _audit(self, audit: Audit) -> Audited:
        if (flush := self._driver.flush_records) is None or self.muted:
            return Audited(self.ticket, is_stored=flush is None)
        self._keep(audit.record)
        self._outgoing.correction = audit.withdrawn
        is_stored = bool(await self._unless_muted(flush))
        if not (is_stored or self.muted):
            log.error("Turn %s withheld an irreversible call: the audit can't be written", self._turn_id)
        if is_stored:
            await self._commit_again()
        return Audited(self.ticket, is_stored)

    def _may_send(self, calls: tuple[ToolCall, ...], announce: Callable[[], None] | None = None) -> bool:
        """The last look. Nothing may be awaited between this and sending the calls."""
        if self.muted or not self._outgoing.stands(self._driver.policy):
            return False
        if announce:
            # Ahead of the record, which runs the app's code.
            announce()
        if record := self._outgoing.send(calls):
            self._keep(record)
        return True

    async def _release(self, release: Release) -> list[Effect]:
        effects: list[Effect] = []
        has_effects = any(proposal.effect != "read" for proposal in release.proposals)
        if release.own:
            if has_effects:
                await self._commit_again()
            self._expect_silence()
            # What became of a call must be saved even if the caller hangs up meanwhile.
            running = self._driver.in_background(self._run_own(release))
            effects = await self._unless_muted(lambda: asyncio.shield(running)) or []
        if release.calls and has_effects:
            await self._commit_again()
        if release.calls and self._may_send(release.calls, self._expect_calls if has_effects else None):
            await self._listener.call(release.calls)
        if (withheld := self._withheld("interrupted" if self.muted else "policy_changed")).calls:
            self._withdraw_record()
            return await asyncio.shield(self._driver.in_background(self._step_or_apologise(withheld)))
        return effects

    async def _run_own(self, release: Release) -> list[Effect]:
        driver = self._driver
        results = [
            await driver.tools.run(driver.policy, call, release.record)
            for call in release.own
            if self._may_send((call,))
        ]
        if not results:
            return []
        resumes = not (release.calls or self.muted) and len(results) == len(release.own)
        done = ToolsDone(self._request, self._turn_id, tuple(results), resumes)
        return self._keep_records(await self._step_or_apologise(done))

    async def _begin(self) -> None:
        if not self._begun:
            self._begun = True
            await self._listener.begin(self._turn_id)

    async def _say(self, text: str) -> None:
        if self._times.first_speech is None:
            self._times.note_first_speech()
        if not self.muted:
            self._spoken += text
            await self._listener.say(text)

    def _expect_silence(self) -> None:
        if self._fills_silence and self._filler is None:
            delay_s = self._driver.policy.filler_after_s - (perf_counter() - self._times.arrived)
            self._filler = asyncio.get_running_loop().call_later(delay_s, self._start_filler)

    def _start_filler(self) -> None:
        # Most replies begin in time, so the task is made only when the timer fires.
        self._filler = asyncio.create_task(self._fill_silence())

    async def _fill_silence(self) -> None:
        if self._times.first_speech is None and not self.muted:
            # If the connection has closed, the reply's own words will find that out.
            with suppress(Exception):
                await self._listener.say(filler(self._driver.policy, self._language))

    async def _ask(self, ask: Ask) -> ModelDone | Judged | None:
        if self.muted:
            return None
        if ask.review:
            return await self._ask_and_clear(ask, ask.review)
        done = await self._run_model(ask, self._listener.say, self._times)
        self._spoken += done.outcome.speech.removesuffix(done.outcome.tail)
        return done

    async def _ask_and_clear(self, ask: Ask, review: Review) -> ModelDone | Judged | None:
        # The first words count from when they are cleared, not from when they pass the gate.
        times = Stopwatch(self._driver.clock)
        clearance = Clearance(self._driver.judge, ask, review, self._say)
        event = await self._unless_muted(lambda: clearance.run(lambda say: self._run_model(ask, say, times)))
        self._times.first_chunk = self._times.first_chunk or times.first_chunk
        return replace(event, spoke_ms=self._times.spoke_ms) if isinstance(event, ModelDone) else event

    async def _run_model(
        self, ask: Ask, say: Callable[[str], Awaitable[None]], times: Stopwatch
    ) -> ModelDone:
        driver, failure = self._driver, None
        self._relay = relay = Relay(ask, say, times, driver.policy.upstream_timeout_s)
        try:
            await relay.run(self._upstream or driver.upstream)
        except TimeoutError:
            failure = Reason.UPSTREAM_TIMEOUT
        except UpstreamError as error:
            log.warning("The model failed in turn %s: %s", self._turn_id, error)
            failure = Reason.UPSTREAM_ERROR
        finally:
            self._relay, self._usage = None, relay.usage or self._usage
        return relay.done(failure)

    def _keep_records(self, effects: list[Effect]) -> list[Effect]:
        """Returns the other effects."""
        for effect in effects:
            if isinstance(effect, Record) and not self._outgoing.is_claimed_by(effect.record):
                self._keep(effect.record)
        return [effect for effect in effects if not isinstance(effect, Record)]

    def _keep(self, record: TurnRecord) -> None:
        if record.turn_id == self._turn_id:
            self._outgoing.note_recorded(record)
            if record.referred and not self._is_first("referral", record.turn_id):
                record = replace(record, referred=False)
            self._record = record = self._times.timed(record)
            for decision in record.tool_decisions:
                if decision.hint:
                    because = why_call(decision.tool, decision.verdict, decision.reason)
                    log.warning(
                        "Turn %s refused a call to %r. %s %s",
                        *(record.turn_id, decision.tool, because, decision.hint),
                    )
        self._driver.record(record)
