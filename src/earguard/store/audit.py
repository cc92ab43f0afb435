"""Keeps one row a turn, without ever making a conversation wait for the database."""

import logging
import threading
from collections import deque
from collections.abc import Sequence

import msgspec
from sqlalchemy import URL, Insert, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import DataError, IntegrityError

from earguard.core.record import TurnRecord
from earguard.store.database import cause_of, open_database, sqlite_file
from earguard.store.schema import STAGE_COLUMNS, turns

log = logging.getLogger(__name__)

BATCH_EVERY_S = 0.05
RETRY_EVERY_S = 0.5
BATCH_SIZE = 500
QUEUE_SIZE = 20_000

# These are about one record's values, so trying again would hold up all the others for ever.
_UNSTORABLE = (DataError, IntegrityError, UnicodeError, OverflowError)


class AuditStore:
    """Raises `AuditError` if the database can't be opened. After that, failures are counted and retried."""

    def __init__(self, url: URL | str, *, observed: bool = False, queue_size: int = QUEUE_SIZE) -> None:
        self.failures = 0
        self.failing = False
        self._url = make_url(url)
        self._file = sqlite_file(self._url)
        self._engine = open_database(self._url)
        self._upsert = _upsert(self._engine.name)
        self._observed = observed
        self._queue: deque[TurnRecord] = deque()
        self._queue_size = queue_size
        self._overflowed = 0
        self._unstorable = 0
        self._writing = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._write_until_closed, name="earguard-audit", daemon=True)
        self._thread.start()

    @property
    def waiting(self) -> int:
        return len(self._queue)

    @property
    def dropped(self) -> int:
        return self._overflowed + self._unstorable

    def write(self, record: TurnRecord) -> None:
        """Queue a record, and return at once."""
        if len(self._queue) < self._queue_size:
            self._queue.append(record)
        else:
            self._overflowed += 1

    def flush(self) -> bool:
        """Block until the queued records are stored. False if the database failed: they stay queued."""
        with self._writing:
            try:
                for _ in range(0, len(self._queue), BATCH_SIZE):
                    self._store_batch()
            except Exception as error:
                self.failures += 1
                if not self.failing:
                    log.error("The audit can't be written (%s). Calls go on; retrying.", cause_of(error))
                self.failing = True
            return not self.failing

    def records(self, session_id: str | None = None) -> list[TurnRecord]:
        """The stored turns, oldest first. Blocks."""
        query = select(turns).order_by(turns.c.created_at_ms, turns.c.turn_id)
        if session_id is not None:
            query = query.where(turns.c.session_id == session_id)
        with self._engine.connect() as connection:
            return msgspec.convert(connection.execute(query).all(), list[TurnRecord], from_attributes=True)

    def close(self) -> None:
        """Store what is still queued. Blocks."""
        self._closing.set()
        self._thread.join()
        self.flush()
        if lost := self.waiting + self.dropped:
            log.error("%d audit records were never stored.", lost)
        self._engine.dispose()

    def _write_until_closed(self) -> None:
        while not self._closing.wait(RETRY_EVERY_S if self.failing else BATCH_EVERY_S):
            self.flush()

    def _store_batch(self) -> None:
        # SQLite would go on writing to a deleted file without complaint.
        if self.failing or (self._file and not self._file.exists()):
            self._engine.dispose()
            self._engine = open_database(self._url)
        batch = [self._queue[index] for index in range(min(len(self._queue), BATCH_SIZE))]
        self._store(batch)
        for _ in batch:
            self._queue.popleft()
        if self.failing:
            log.warning("The audit is being written again.")
            self.failing = False

    def _store(self, batch: Sequence[TurnRecord]) -> None:
        rows = [msgspec.structs.asdict(record) | {"observed": self._observed} for record in batch]
        try:
            with self._engine.begin() as connection:
                connection.execute(self._upsert, rows)
        except _UNSTORABLE as error:
            if len(batch) == 1:
                self._unstorable += 1
                log.error("An audit record can't be stored (%s).", cause_of(error))
                return
            for record in batch:
                self._store([record])


def _upsert(dialect: str) -> Insert:
    insert = sqlite.insert(turns) if dialect == "sqlite" else postgresql.insert(turns)
    new = insert.excluded
    latest = {column.name: new[column.name] for column in turns.c if not column.primary_key}
    times = {name: func.coalesce(new[name], turns.c[name]) for name in STAGE_COLUMNS}
    return insert.on_conflict_do_update(index_elements=[turns.c.turn_id], set_=latest | times)
