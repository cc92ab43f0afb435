"""Applies events to sessions, without letting one large request hold up every other call."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

import msgspec

from earguard.core.turns.draft import Transition
from earguard.core.turns.effects import Effect
from earguard.core.turns.events import Event, Judged, ModelDone, ToolsDone
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State
from earguard.store.sessions import SessionStore, StateChange

# Screening this much new text takes some tens of milliseconds.
LARGE_BYTES = 16_000
# Seconds of work, which an ordinary call with a long prompt must not queue behind.
HUGE_BYTES = 250_000
WORKERS = 3


class _NotWorkedOutError(Exception):
    """Leaves an update unsaved, and carries out the state that it found."""

    def __init__(self, state: State) -> None:
        self.state = state


class Steps:
    """A large step runs in a thread, and is saved only if the state it began from still stands."""

    def __init__(self, sessions: SessionStore) -> None:
        self._sessions = sessions
        # Not the loop's own threads, which name lookups and the audit's flush need.
        self._for_large = ThreadPoolExecutor(WORKERS, "earguard-large")
        self._for_huge = ThreadPoolExecutor(WORKERS, "earguard-huge")
        # Only sessions with a large step under way, so that their later events can't overtake it.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def update(
        self, session_id: str, event: Event, change: StateChange, expiry_s: float
    ) -> list[Effect]:
        worked_out: tuple[State, Transition] | None = None

        def if_ready(state: State) -> Transition:
            if worked_out and worked_out[0] == state:
                return worked_out[1]
            if _size(state, event) > LARGE_BYTES:
                raise _NotWorkedOutError(state)
            return change(state)

        async def save() -> list[Effect] | State:
            try:
                return await self._sessions.update(session_id, if_ready, expiry_s)
            except _NotWorkedOutError as found:
                return found.state

        outcome = None if session_id in self._queues else await save()
        if not isinstance(outcome, list):
            async with self._queues.setdefault(session_id, asyncio.Lock()):
                while not isinstance(outcome, list):
                    if outcome is not None:
                        worked_out = outcome, await self.apply(outcome, event, change)
                    outcome = await save()
        return outcome

    async def apply(self, state: State, event: Event, change: StateChange) -> Transition:
        """Work a step out, and save nothing."""
        size = _size(state, event)
        if size <= LARGE_BYTES:
            return change(state)
        workers = self._for_huge if size > HUGE_BYTES else self._for_large
        return await asyncio.get_running_loop().run_in_executor(workers, change, state)

    def close(self) -> None:
        self._for_large.shutdown(wait=False)
        self._for_huge.shutdown(wait=False)


def _size(state: State, event: Event) -> int:
    """How much text the step may read. Encoding is the quickest way to measure all of it."""
    results: list[str | None] = []
    match event:
        case Request():
            request = event
        case Judged(request):
            pass
        case ToolsDone(request):
            results = [result.text for result in event.results]
        case ModelDone(ask) if event.calls:
            request, results = ask.request, [call.arguments for call in event.calls]
        case _:
            return 0
    texts = request.messages, request.tools, request.context, state.context, state.vault, results
    try:
        return len(msgspec.json.encode(texts))
    except UnicodeEncodeError:  # Half a surrogate pair, which the core copes with.
        return HUGE_BYTES
