"""`Guard`: one policy, one model and one session store, shared by every call."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from contextlib import suppress
from typing import Self, TypeVar

from earguard.core.messages import ToolSpec
from earguard.core.policy import Policy
from earguard.core.policy_check import check_policy
from earguard.core.turns.effects import Effect, Record
from earguard.core.turns.events import Event, Report, Shown, Withheld
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import State
from earguard.core.turns.step import step
from earguard.guard.arrears import Arrears
from earguard.guard.attempt import Attempt, Listener, Result
from earguard.guard.judge import Judge
from earguard.guard.roll import Roll, mute_forgotten, roll_call
from earguard.guard.session import Session
from earguard.guard.steps import Steps
from earguard.guard.tool_runner import Functions, ToolRunner
from earguard.store.sessions import Change, MemorySessions, SessionStore, StoreError
from earguard.upstream import Upstream

log = logging.getLogger("earguard")

T = TypeVar("T")
_NO_STATE = State()


def unix_ms() -> int:
    return time.time_ns() // 1_000_000


class Guard:
    def __init__(
        self,
        policy: Policy | None = None,
        upstream: Upstream | None = None,
        *,
        sessions: SessionStore | None = None,
        on_record: Callable[[TurnRecord], None] | None = None,
        moderate: Callable[[str], bool] | None = None,
        functions: Functions | None = None,
        tool_secret: str | None = None,
        judge_key: str | None = None,
        flush_records: Callable[[], Awaitable[bool]] | None = None,
        clock: Callable[[], int] = unix_ms,
    ) -> None:
        self.tools, self.judge = ToolRunner(functions or {}, tool_secret), Judge(judge_key)
        self.flush_records = flush_records
        self._background: set[asyncio.Task[object]] = set()
        self.policy = policy or Policy()
        self.moderate, self.clock = moderate, clock
        self.sessions = MemorySessions() if sessions is None else sessions
        self.steps = Steps(self.sessions)
        self._upstream, self._on_record = upstream, on_record
        self.roll, self.arrears = Roll(), Arrears()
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

    def session(
        self,
        session_id: str,
        *,
        system_prompt: str | None = None,
        tools: Sequence[ToolSpec] = (),
        speaker_id: str = "",
    ) -> Session:
        """A conversation whose history earguard keeps."""
        return Session(self, session_id, system_prompt, tuple(tools), speaker_id)

    async def answer(
        self,
        session_id: str | None,
        request: Request,
        listener: Listener,
        *,
        upstream: Upstream | None = None,
        filler: bool = True,
    ) -> Result:
        """Answer a history that someone else keeps. Cancelling this is a closed connection."""
        return await Attempt(self, session_id, request, listener, upstream, filler).run()

    async def report(self, session_id: str, event: Report | Shown | Withheld) -> None:
        """Tell a session about its playback, a barge-in, the app's context or its end."""
        for effect in await self.update(session_id, event):
            if isinstance(effect, Record):
                self.record(effect.record)

    async def update(self, session_id: str, event: Event, change: Change | None = None) -> list[Effect]:
        apply, signal = change or self.change(event), roll_call(session_id, event, self.clock())
        running = self.roll.called_by(signal.ticket) if signal else []
        found, owed = _NO_STATE, tuple[Withheld, ...]()

        def whole_change(state: State) -> tuple[State, list[Effect]]:
            nonlocal found, owed
            found, owed, effects = state, self.arrears.of(session_id), []
            for each_change in (*(self.change(each) for each in owed if each is not event), apply):
                state, more = each_change(state)
                effects += more
            return state, [*effects, signal] if signal else effects

        effects = await self.steps.update(session_id, event, whole_change, self.policy.session_expiry_s)
        self.arrears.settle(session_id, owed)
        # This replica's own attempts are muted before the event is acknowledged.
        mute_forgotten(running, found)
        return [effect for effect in effects if effect is not signal]

    async def state(self, session_id: str) -> State:
        """A session as it stands in the store. Raises `StoreError`."""
        found: list[State] = []

        def look(state: State) -> tuple[State, list[Effect]]:
            found.append(state)
            return state, []

        await self.sessions.update(session_id, look, self.policy.session_expiry_s)
        return found[-1]

    def change(self, event: Event) -> Change:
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
        records = (attempt.routed_as for attempt in self.roll.by_ticket.values())
        return next((record for record in records if record and record.turn_id == turn_id), None)

    def in_background(self, work: Coroutine[object, None, T]) -> asyncio.Task[T]:
        """Start work that `close` waits for."""
        task = asyncio.create_task(work)
        self._background.add(task)
        task.add_done_callback(self._background.discard)
        return task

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
        if attempt := self.roll.by_ticket.get(ticket):
            attempt.mute()
        elif attempts := self.roll.called_by(ticket):
            self.in_background(self._answer_roll_call(attempts))

    async def _answer_roll_call(self, attempts: list[Attempt]) -> None:
        # If the store can't be read, the attempts' own next steps will find that out.
        with suppress(StoreError):
            mute_forgotten(attempts, await self.state(attempts[0].session_id))
