"""What every attempt shares: the policy, the model, the session store, and the way events reach a session."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator, AsyncIterable, AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import aclosing, suppress
from typing import Self, TypeVar

from earguard.core.policy import Policy
from earguard.core.policy_check import check_policy
from earguard.core.reasons import why
from earguard.core.text.held import Held
from earguard.core.turns.answering.app_speech import app_speech_gate
from earguard.core.turns.effects import Effect, Record
from earguard.core.turns.events import Event, Report, Shown, Withheld
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import State
from earguard.core.turns.step import step
from earguard.guard.alerts import OnAlert, RecentRequests
from earguard.guard.outbound.judge import Judge
from earguard.guard.outbound.tool_runner import Functions, ToolRunner
from earguard.guard.running import Running, RunningAttempts, mute_forgotten, recheck_signal
from earguard.guard.steps import Steps
from earguard.guard.unreported import UnreportedCalls
from earguard.store.sessions import MemorySessions, SessionStore, StateChange, StoreError
from earguard.tasks import Tasks
from earguard.upstream import Upstream

log = logging.getLogger("earguard")

T = TypeVar("T")
_NO_STATE = State()


def unix_ms() -> int:
    return time.time_ns() // 1_000_000


class Driver:
    def __init__(
        self,
        policy: Policy | None = None,
        upstream: Upstream | None = None,
        *,
        sessions: SessionStore | None = None,
        on_record: Callable[[TurnRecord], None] | None = None,
        on_alert: OnAlert | None = None,
        moderate: Callable[[str], bool] | None = None,
        functions: Functions | None = None,
        tool_secret: str | None = None,
        judge_key: str | None = None,
        flush_records: Callable[[], Awaitable[bool]] | None = None,
        clock: Callable[[], int] = unix_ms,
    ) -> None:
        self.tools, self.judge = ToolRunner(functions or {}, tool_secret), Judge(judge_key, moderate)
        self.flush_records = flush_records
        self._background = Tasks()
        self.policy = policy or Policy()
        self.clock = clock
        self.sessions = MemorySessions() if sessions is None else sessions
        self.steps = Steps(self.sessions)
        self._upstream, self._on_record = upstream, on_record
        self.on_alert, self.recent = on_alert, RecentRequests(lambda: self.clock())
        self.running, self.unreported = RunningAttempts(), UnreportedCalls()
        self.sessions.watch(self._mute)

    @property
    def policy(self) -> Policy:
        return self._policy

    @policy.setter
    def policy(self, policy: Policy) -> None:
        if problems := check_policy(policy) or self.tools.problems(policy):
            raise ValueError("The policy is wrong:\n" + "\n".join(map(str, problems)))
        self._policy = policy

    @property
    def upstream(self) -> Upstream:
        if self._upstream is None:
            from earguard.upstream.embedded import EmbeddedModel

            self._upstream = EmbeddedModel()
        return self._upstream

    async def report(self, session_id: str, event: Report | Shown | Withheld) -> None:
        """Tell a session about its playback, a barge-in, the app's context or its end."""
        for effect in await self.update(session_id, event):
            if isinstance(effect, Record):
                self.record(effect.record)

    async def update(self, session_id: str, event: Event, change: StateChange | None = None) -> list[Effect]:
        apply, signal = change or self.change(event), recheck_signal(session_id, event, self.clock())
        running = self.running.to_recheck(signal.ticket) if signal else []
        found, owed = _NO_STATE, tuple[Withheld, ...]()

        def whole_change(state: State) -> tuple[State, list[Effect]]:
            nonlocal found, owed
            found, owed, effects = state, self.unreported.of(session_id), []
            for each_change in (*(self.change(each) for each in owed if each is not event), apply):
                state, more = each_change(state)
                effects += more
            return state, [*effects, signal] if signal else effects

        effects = await self.steps.update(session_id, event, whole_change, self.policy.session_expiry_s)
        self.unreported.remove(session_id, owed)
        # This replica's own attempts are muted before the event is acknowledged.
        mute_forgotten(running, found)
        return [effect for effect in effects if effect is not signal]

    async def state(self, session_id: str) -> State:
        """A session as it stands in the store. Raises `StoreError`."""
        return await self.sessions.read(session_id)

    async def gated(self, session_id: str, chunks: AsyncIterable[str]) -> AsyncIterator[str]:
        """Pass the app's own speech through the session's output gate, and the hook. Raises `StoreError`."""
        held = Held()
        async with aclosing(self._through_gate(session_id, chunks, held)) as pieces:
            async for piece in pieces:
                held.text += piece
                while speech := held.take_sentence() if self.judge.hook else held.take_to(len(held.text)):
                    if self.judge.hook_objects_to(speech):
                        log.warning("The hook stopped the app's own speech in session %s", session_id)
                        return
                    yield speech

    async def _through_gate(
        self, session_id: str, chunks: AsyncIterable[str], held: Held
    ) -> AsyncGenerator[str, None]:
        gate = app_speech_gate(self.policy, await self.state(session_id))
        async for chunk in chunks:
            if speech := gate.feed(chunk):
                yield speech
        outcome = gate.finish()
        held.is_whole = True
        yield outcome.tail
        if outcome.reason:
            log.warning(
                "The gate stopped the app's own speech in session %s: %s. %s",
                session_id,
                outcome.reason,
                why(outcome.reason),
            )

    def change(self, event: Event) -> StateChange:
        arrived_ms = self.clock()

        def apply(state: State) -> tuple[State, list[Effect]]:
            return step(self._policy, state, event, self.clock(), arrived_ms)

        return apply

    def record(self, record: TurnRecord) -> None:
        if self._on_record:
            try:
                self._on_record(record)
            except Exception as error:
                log.error("Turn %s wasn't recorded: %s", record.turn_id, type(error).__name__)

    def live_record(self, turn_id: str) -> TurnRecord | None:
        """How a turn that this process is still answering was routed. It has no record of its own yet."""
        records = (attempt.routed_as for attempt in self.running.by_ticket.values())
        return next((record for record in records if record and record.turn_id == turn_id), None)

    def in_background(self, work: Coroutine[object, None, T]) -> asyncio.Task[T]:
        """Start work that `close` waits for."""
        return self._background.start(work)

    async def close(self) -> None:
        await asyncio.gather(*self._background)
        await self.tools.close()
        await self.judge.close()
        if self._upstream:
            await self._upstream.close()
        self.steps.close()
        await self.sessions.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    def _mute(self, ticket: str) -> None:
        if attempt := self.running.by_ticket.get(ticket):
            attempt.mute()
        elif attempts := self.running.to_recheck(ticket):
            self.in_background(self._recheck(attempts))

    async def _recheck(self, attempts: list[Running]) -> None:
        # If the store can't be read, the attempts' own next steps will find that out.
        with suppress(StoreError):
            mute_forgotten(attempts, await self.state(attempts[0].session_id))
