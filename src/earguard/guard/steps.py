"""Applies events to sessions, without letting one large request hold up every other call."""

import asyncio
import pickle
from collections import OrderedDict
from concurrent.futures import ThreadPoolExecutor
from weakref import WeakValueDictionary
from zlib import crc32

import msgspec

from earguard.core.turns.draft import Transition
from earguard.core.turns.effects import Effect
from earguard.core.turns.events import Event, Judged, ModelDone, ToolsDone
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State
from earguard.guard.shelf import ProgressShelf
from earguard.store.sessions import SessionStore, StateChange

# Screening this much new text takes some tens of milliseconds.
LARGE_BYTES = 16_000
# Seconds of work, which an ordinary call with a long prompt must not queue behind.
HUGE_BYTES = 250_000
WORKERS = 3
# A text that the session has screened already costs this many times less.
_CHEAPER_AGAIN = 16
_MOST_SESSIONS_NOTED = 4096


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
        # By session, the length and checksum of the last request that was read.
        self._read: OrderedDict[str, tuple[int, int]] = OrderedDict()
        self.shelf = ProgressShelf()

    async def update(
        self, session_id: str, event: Event, change: StateChange, expiry_s: float
    ) -> list[Effect]:
        worked_out: tuple[State, Transition] | None = None
        texts = _texts_of(event)

        def if_ready(state: State) -> Transition:
            if worked_out and worked_out[0] == state:
                return worked_out[1]
            if self._size(state, event, texts) > LARGE_BYTES:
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
        if isinstance(event, Request):
            self._note_read(session_id, texts)
        return outcome

    async def apply(self, state: State, event: Event, change: StateChange) -> Transition:
        """Work a step out, and save nothing."""
        size = self._size(state, event, _texts_of(event))
        if size <= LARGE_BYTES:
            return change(state)
        workers = self._for_huge if size > HUGE_BYTES else self._for_large
        return await asyncio.get_running_loop().run_in_executor(workers, change, state)

    def close(self) -> None:
        self.shelf.close()
        self._for_large.shutdown(wait=False)
        self._for_huge.shutdown(wait=False)

    def _size(self, state: State, event: Event, texts: bytes) -> int:
        """How much text the step may read. Encoding is the quickest way to measure all of it."""
        if not texts:
            return 0
        results: list[str | None] = []
        if isinstance(event, ToolsDone):
            results = [result.text for result in event.results]
        elif isinstance(event, ModelDone):
            results = [call.arguments for call in event.calls]
        size = len(texts) + len(_encoded((state.context, state.vault, results)))
        length, checksum = self._read.get(state.session_id, (0, 0))
        is_known = state.speakers and crc32(texts[:length]) == checksum
        return size - length + length // _CHEAPER_AGAIN if is_known else size

    def _note_read(self, session_id: str, texts: bytes) -> None:
        self._read.pop(session_id, None)
        self._read[session_id] = len(texts), crc32(texts)
        if len(self._read) > _MOST_SESSIONS_NOTED:
            self._read.popitem(last=False)


def _texts_of(event: Event) -> bytes:
    """Of the request that its step reads, so ordered that the call's next begins with the same bytes."""
    match event:
        case Request():
            request = event
        case Judged(request) | ToolsDone(request):
            pass
        case ModelDone(ask) if event.calls:
            request = ask.request
        case _:
            return b""
    return _encoded((request.tools, request.context, request.messages)).removesuffix(b"]]")


def _encoded(value: object) -> bytes:
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:  # Half a surrogate pair, which the core copes with.
        return pickle.dumps(value)
