"""What a driver waits for, each slow or failing at random: a store, an audit and a model, in virtual time."""

import asyncio
import re
import selectors
from collections import defaultdict

from earguard.core.envelope import ToolCall
from earguard.core.turns.effects import Cancel, Release
from earguard.core.turns.session.state import State
from earguard.store.sessions import StoreError
from earguard.upstream import Delta, UpstreamError

from support.clinic import CANARY

STORE_TIMEOUT_S = 1.5
SLOWEST_REPLY_S = 0.3
START_MS = 1_800_000_000_000


class VirtualLoop(asyncio.SelectorEventLoop):
    """Jumps to its next timer, and runs a thread's work in place, so that a seed fixes the whole order."""

    def __init__(self):
        loop, self._now = self, 0.0

        class Skipping(selectors.SelectSelector):
            def select(self, timeout=None):
                assert timeout is not None, "every task is waiting for ever"
                loop._now += timeout
                return []

        super().__init__(Skipping())

    def time(self):
        return self._now

    def run_in_executor(self, _, function, *arguments):
        future = self.create_future()
        future.set_result(function(*arguments))
        return future


def in_virtual_time(work):
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(work)


def now():
    return asyncio.get_running_loop().time()


def clock():
    return START_MS + int(now() * 1000)


class Luck:
    """With `trouble` at 0, nothing is slow and nothing fails."""

    def __init__(self, random, trouble):
        self.random, self._trouble = random, trouble

    def strikes(self, share):
        return self.random.random() < share * self._trouble

    async def delay(self, longest_s, share=0.3):
        await asyncio.sleep(self.random.uniform(0, longest_s if self.strikes(share) else 0.002))


class Store:
    """What the replicas share. A signal reaches the other replicas after `lag_s`."""

    def __init__(self, luck, lag_s):
        self.luck, self.lag_s = luck, lag_s
        self.states, self.connections = {}, []
        # The turns whose release was saved just as the store failed. Nobody can be sure of those.
        self.doubtful, self._last_release = set(), {}

    def note_saved(self, session_id, effects):
        for effect in effects:
            if isinstance(effect, Release):
                self._last_release[session_id] = effect.record.turn_id, now()

    def note_failure(self, session_id):
        turn_id, _ = self._last_release.get(session_id, ("", 0))
        if self.is_release_recent(session_id, turn_id):
            self.doubtful.add(turn_id)

    def is_release_recent(self, session_id, turn_id):
        """Recent enough that taking it back may not have reached the store."""
        latest, saved_at = self._last_release.get(session_id, (None, 0))
        return latest == turn_id and now() < saved_at + STORE_TIMEOUT_S + 2 * SLOWEST_REPLY_S


class Connection:
    """As with Redis, a session's updates queue, and one can be saved although its reply is lost."""

    def __init__(self, store):
        self._store, self._locks = store, defaultdict(asyncio.Lock)
        store.connections.append(self)

    async def update(self, session_id, change, expiry_s):
        store, luck = self._store, self._store.luck
        try:
            async with asyncio.timeout(STORE_TIMEOUT_S), self._locks[session_id]:
                await luck.delay(0.8, share=0.15)
                if luck.strikes(0.02):
                    raise TimeoutError
                store.states[session_id], effects = change(store.states.get(session_id) or State(session_id))
                store.note_saved(session_id, effects)
                tickets = [effect.ticket for effect in effects if isinstance(effect, Cancel)]
                for connection in store.connections:
                    asyncio.get_running_loop().call_later(store.lag_s, connection.tell, tickets)
                await luck.delay(SLOWEST_REPLY_S)
                if luck.strikes(0.02):
                    raise TimeoutError
        except TimeoutError:
            store.note_failure(session_id)
            raise StoreError("the store doesn't answer") from None
        self.tell(tickets)
        return effects

    async def read(self, session_id):
        """As slow and as unlucky as an update, and it sees the state as of before the reply's delay."""
        seen = []
        await self.update(session_id, lambda state: (seen.append(state) or state, []), None)
        return seen[0]

    def tell(self, tickets):
        for ticket in tickets:
            self._on_cancel(ticket)

    def watch(self, on_cancel):
        self._on_cancel = on_cancel

    async def close(self):
        pass


class AuditLog:
    def __init__(self, luck):
        self._luck, self._queue = luck, []
        self.turns = {}
        # How long each flush is held up, as by a lock on the database.
        self.locked_s = 0

    def write(self, record):
        self._queue.append(record)

    async def flush(self):
        await asyncio.sleep(self.locked_s)
        await self._luck.delay(3, share=0.7)
        if self._luck.strikes(0.08):
            return False
        self.store()
        return True

    def store(self):
        for record in self._queue:
            if record.updated_at_ms >= self.turns.get(record.turn_id, record).updated_at_ms:
                self.turns[record.turn_id] = record
        self._queue.clear()


class Model:
    """Cancels any booking that the last message names. Otherwise it talks, naming its session."""

    def __init__(self, luck):
        self._luck = luck
        self.sentences = ["I like {}. ", "We open at nine and ", "close at five. ", "Goodbye."]

    async def stream(self, prompt):
        luck, last = self._luck, prompt.messages[-1]
        await luck.delay(12, share=0.1)
        if last["role"] == "user" and (booking := re.search(r"booking (\d+)", last["content"])):
            yield Delta(calls=(ToolCall("call_1", "cancel_booking", f'{{"booking_id": {booking[1]}}}'),))
            return
        for text in self.sentences:
            if luck.strikes(0.03):
                raise UpstreamError("the model broke off")
            yield Delta(CANARY if luck.strikes(0.03) else text.format(prompt.session_id))
            await asyncio.sleep(0.3)

    async def close(self):
        pass
