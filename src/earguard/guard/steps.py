"""Applies events to sessions, without letting one large request hold up every other call."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary

import msgspec

from earguard.core.effects import Effect
from earguard.core.events import Event, Judged, ModelDone, Request, ToolsDone
from earguard.core.state import State
from earguard.core.turns.draft import Transition
from earguard.store.sessions import Change, SessionStore

# Screening this much new text takes some tens of milliseconds.
LARGE_BYTES = 16_000
_WORKERS = 4


class _NotWorkedOutError(Exception):
    """Leaves an update unsaved, and carries out the state that it found."""

    def __init__(self, state: State) -> None:
        self.state = state


class Steps:
    """A large step runs in a thread, and is saved only if the state it began from still stands."""

    def __init__(self, sessions: SessionStore) -> None:
        self._sessions = sessions
        # Not the loop's own threads, which name lookups and the audit's flush need.
        self._workers = ThreadPoolExecutor(_WORKERS, "earguard-step")
        # Only sessions with a large step under way, so that their later events can't overtake it.
        self._queues: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def update(self, session_id: str, event: Event, change: Change, expiry_s: float) -> list[Effect]:
        worked_out: tuple[State, Transition] | None = None

        def if_ready(state: State) -> Transition:
            if worked_out and worked_out[0] == state:
                return worked_out[1]
            if _is_large(state, event):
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
                        worked_out = outcome, await self._in_thread(change, outcome)
                    outcome = await save()
        return outcome

    async def apply(self, state: State, event: Event, change: Change) -> Transition:
        """For a request that has no session."""
        return await self._in_thread(change, state) if _is_large(state, event) else change(state)

    def close(self) -> None:
        self._workers.shutdown(wait=False)

    async def _in_thread(self, change: Change, state: State) -> Transition:
        return await asyncio.get_running_loop().run_in_executor(self._workers, change, state)


def _is_large(state: State, event: Event) -> bool:
    """Whether the step reads a lot of text. Encoding is the quickest way to measure all of it."""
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
            return False
    texts = request.messages, request.tools, request.context, state.context, results
    try:
        return len(msgspec.json.encode(texts)) > LARGE_BYTES
    except UnicodeEncodeError:  # Half a surrogate pair, which the core copes with.
        return True
