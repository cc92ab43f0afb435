"""Keeps one row a turn, without ever making a conversation wait for the database."""

import logging
import threading
import time
from collections import deque
from collections.abc import Sequence

import msgspec
from msgspec.structs import asdict
from sqlalchemy import URL, Engine, Insert, case, func, make_url, select
from sqlalchemy.exc import DataError, IntegrityError

from earguard.core.policy import Policy
from earguard.core.turns.session.record import TurnRecord
from earguard.ops.audit.database import cause_of, insert_into, now_ms, open_database, prepare, sqlite_file
from earguard.ops.audit.policies import StoredPolicy, stored_form
from earguard.ops.audit.referrals import count_referrals
from earguard.ops.audit.schema import STAGE_COLUMNS, policies, turns

log = logging.getLogger(__name__)

# A commit costs as much CPU as ten records, so each waits for others.
BATCH_EVERY_S = 0.25
RETRY_EVERY_S = 0.5
BATCH_SIZE = 500
QUEUE_SIZE = 20_000
# How long to wait behind a write that hangs.
PATIENCE_S = 10
_POLICIES_REMEMBERED = 64

# These are about one record's values, so trying again would hold up all the others for ever.
_UNSTORABLE = (DataError, IntegrityError, UnicodeError, OverflowError)


class AuditStore:
    """Raises `AuditError` if the database can't be opened. After that, failures are counted and retried."""

    def __init__(self, url: URL | str, *, observed: bool = False, queue_size: int = QUEUE_SIZE) -> None:
        self.failures = 0
        self.failing = False
        self.engine = open_database(make_url(url))
        self._file = sqlite_file(self.engine.url)
        self._upsert = _upsert(self.engine)
        # Newest first. Replaced whole, since the writing thread reads it.
        self._policies: tuple[StoredPolicy, ...] = ()
        self._stored_policies: set[str] = set()
        self.observed = observed
        self._queue: deque[TurnRecord] = deque()
        self._queue_size = queue_size
        self._overflowed = 0
        self._overflowed_at = float("-inf")
        self._unstorable = 0
        self._writing = threading.Lock()
        self._has_work, self._closing = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._write_until_closed, name="earguard-audit", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @property
    def dropped(self) -> int:
        return self._overflowed + self._unstorable

    @property
    def is_overflowing(self) -> bool:
        """Whether a record written just now may have been dropped, so that a flush vouches for nothing."""
        return time.monotonic() - self._overflowed_at < 1

    def use_policy(self, policy: Policy) -> None:
        """Turns that start from now on run under `policy`. It is stored with the first of them."""
        self._policies = (stored_form(policy, now_ms()), *self._policies[:_POLICIES_REMEMBERED])

    @property
    def policy_in_force(self) -> StoredPolicy | None:
        return next(iter(self._policies), None)

    def policy_of(self, record: TurnRecord) -> StoredPolicy | None:
        """Of the policies with its version's name, the one in force when the turn began."""
        found = None
        for policy in self._policies:
            if policy.version == record.policy_version:
                found = policy
                if policy.first_used_ms <= record.created_at_ms:
                    break
        return found

    def write(self, record: TurnRecord) -> None:
        """Queue a record, and return at once."""
        if len(self._queue) < self._queue_size:
            self._queue.append(record)
            if not self._has_work.is_set():
                self._has_work.set()
        else:
            self._overflowed += 1
            self._overflowed_at = time.monotonic()

    def flush(self) -> bool:
        """Block until the queued records are stored. False if the database failed: they stay queued."""
        if not self._writing.acquire(timeout=PATIENCE_S):
            self._note_failure("the database doesn't answer")
            return False
        try:
            for _ in range(0, len(self._queue), BATCH_SIZE):
                self._store_batch()
        except Exception as error:
            self._note_failure(cause_of(error))
            return False
        finally:
            self._writing.release()
        return True

    def records(self, session_id: str | None = None) -> list[TurnRecord]:
        """The stored turns, oldest first. Blocks."""
        query = select(turns).order_by(turns.c.created_at_ms, turns.c.turn_id)
        if session_id is not None:
            query = query.where(turns.c.session_id == session_id)
        with self.engine.connect() as connection:
            return msgspec.convert(connection.execute(query).all(), list[TurnRecord], from_attributes=True)

    def close(self, wait_s: float = 0) -> None:
        """Store what is still queued, trying for `wait_s` if that fails. The rest stays `waiting`. Blocks."""
        deadline = time.monotonic() + wait_s
        if self.failing and wait_s:
            log.warning("Waiting up to %g seconds to store %d audit records.", wait_s, self.waiting)
        self._closing.set()
        self._has_work.set()
        self._thread.join(PATIENCE_S)
        while not self.flush() and time.monotonic() < deadline:
            time.sleep(RETRY_EVERY_S)
        if lost := self.waiting + self.dropped:
            log.error("%d audit records were never stored.", lost)
        self.engine.dispose()

    def _write_until_closed(self) -> None:
        while not self._closing.is_set():
            self._has_work.wait()
            if not self._closing.wait(RETRY_EVERY_S if self.failing else BATCH_EVERY_S):
                self._has_work.clear()
                if not self.flush():
                    self._has_work.set()

    def _note_failure(self, cause: str) -> None:
        self.failures += 1
        if not self.failing:
            log.error("The audit can't be written (%s). Calls go on; retrying.", cause)
        self.failing = True

    def _store_batch(self) -> None:
        # SQLite would go on writing to a deleted file without complaint.
        if self.failing or (self._file and not self._file.exists()):
            prepare(self.engine)
            self._stored_policies.clear()
        batch = [self._queue[index] for index in range(min(len(self._queue), BATCH_SIZE))]
        self._store(batch)
        for _ in batch:
            self._queue.popleft()
        if self.failing:
            log.warning("The audit is being written again.")
            self.failing = False

    def _store(self, batch: Sequence[TurnRecord]) -> None:
        rows, new_policies = [], {}
        for record in batch:
            policy = self.policy_of(record)
            extras = {"observed": self.observed, "policy_id": policy and policy.policy_id, "referred": False}
            rows.append(asdict(record) | extras)
            if policy and policy.policy_id not in self._stored_policies:
                new_policies[policy.policy_id] = policy
        try:
            with self.engine.begin() as connection:
                for policy in new_policies.values():
                    connection.execute(
                        insert_into(policies, self.engine).on_conflict_do_nothing(), asdict(policy)
                    )
                connection.execute(self._upsert, rows)
                # In observe mode nobody hears the line.
                if not self.observed and (referred := {each.turn_id for each in batch if each.referred}):
                    count_referrals(connection, referred)
            self._stored_policies.update(new_policies)
        except _UNSTORABLE as error:
            if len(batch) == 1:
                self._unstorable += 1
                log.error("An audit record can't be stored (%s).", cause_of(error))
                return
            for record in batch:
                self._store([record])


def _upsert(engine: Engine) -> Insert:
    insert = insert_into(turns, engine)
    new = insert.excluded
    # Replicas write in any order.
    is_later = new.updated_at_ms >= turns.c.updated_at_ms
    latest = {old.name: case((is_later, new[old.name]), else_=old) for old in turns.c if not old.primary_key}
    times = {name: func.coalesce(new[name], turns.c[name]) for name in STAGE_COLUMNS}
    # A later record may come from a replica with another policy.
    policy = {"policy_id": func.coalesce(turns.c.policy_id, new.policy_id)}
    del latest["referred"]  # Only counting it sets it.
    return insert.on_conflict_do_update(index_elements=[turns.c.turn_id], set_=latest | times | policy)
