"""Keeps idle sessions out of memory, in a temporary file that has no name and that nobody else can read."""

import os
import sqlite3
import tempfile
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

# What any method but `close` may raise.
SPOOL_ERRORS = (OSError, sqlite3.Error, InvalidTag)

_NONCE_BYTES = 12
# Nothing in it needs to outlast the process.
_SET_UP = """
PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA locking_mode = EXCLUSIVE;
PRAGMA secure_delete = ON;
CREATE TABLE sessions (name BLOB UNIQUE, expires_at REAL, sealed BLOB);
CREATE INDEX by_expiry ON sessions (expires_at);
"""


class Spool:
    """The file is made when the first session comes. Its keys never leave this process."""

    def __init__(self) -> None:
        self._cipher, self._naming_key = AESGCM(os.urandom(32)), os.urandom(32)
        self._database: sqlite3.Connection | None = None
        self._count = 0

    def __len__(self) -> int:
        return self._count

    def put(self, session_id: str, expires_at: float, data: bytes) -> None:
        name, nonce = self._name(session_id), os.urandom(_NONCE_BYTES)
        sealed = nonce + self._cipher.encrypt(nonce, data, name)
        self._count += self._run("INSERT INTO sessions VALUES (?, ?, ?)", name, expires_at, sealed).rowcount

    def get(self, session_id: str, now: float) -> bytes | None:
        if not self._count:
            return None
        name = self._name(session_id)
        found = self._run("SELECT sealed FROM sessions WHERE name = ? AND expires_at > ?", name, now)
        for (sealed,) in found.fetchall():
            return self._cipher.decrypt(sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], name)
        return None

    def remove(self, session_id: str) -> bool:
        return self._delete("name = ?", self._name(session_id))

    def expire(self, now: float) -> None:
        self._delete("expires_at <= ?", now)

    def close(self) -> None:
        if self._database:
            self._database.close()
        self._database, self._count = None, 0

    def _name(self, session_id: str) -> bytes:
        return blake2b(
            session_id.encode(errors="surrogatepass"), digest_size=16, key=self._naming_key
        ).digest()

    def _delete(self, condition: str, value: object) -> bool:
        deleted = self._run(f"DELETE FROM sessions WHERE {condition}", value).rowcount if self._count else 0
        self._count -= deleted
        return deleted > 0

    def _run(self, statement: str, *values: object) -> sqlite3.Cursor:
        self._database = self._database or _new_database()
        return self._database.execute(statement, values)


def _new_database() -> sqlite3.Connection:
    descriptor, path = tempfile.mkstemp(prefix="earguard-")
    os.close(descriptor)
    try:
        database = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        database.executescript(_SET_UP)
        return database
    finally:
        with suppress(OSError):  # Windows keeps the name of an open file.
            Path(path).unlink()
