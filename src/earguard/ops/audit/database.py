"""Opens the audit database. Only a gateway brings its schema up to date."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec
from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from sqlalchemy import (
    URL,
    ColumnElement,
    Connection,
    Engine,
    Table,
    cast,
    create_engine,
    event,
    func,
    inspect,
    make_url,
    null,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError

FILE_NAME = "audit.db"

# Alembic keeps the running migration in module globals.
_migrating = threading.Lock()
_MIGRATION_LOCK = int.from_bytes(b"earguard")
# A server that stops answering must fail, not hang. The URL can override these.
_POSTGRES_TIMEOUTS = {"connect_timeout": "3", "tcp_user_timeout": "5000", "keepalives_idle": "5"}
# libpq's own message names the host, which in a mistyped URL is part of the password.
_CONNECTION_FAILURES = {
    "authentication failed": "the user name or password was refused",
    "no password": "the server wants a password",
    "does not exist": "the database or user doesn't exist",
    "pg_hba.conf": "the server's pg_hba.conf doesn't let this machine in",
    "too many": "the server has too many connections",
    "certificate": "the server's certificate was refused",
    "connection option": "the URL has an unknown option",
}


class AuditError(Exception):
    """The audit database can't be used. The message says why, and quotes no record or password."""


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def sqlite_url(data_dir: Path) -> URL:
    return URL.create("sqlite", database=str(data_dir.absolute() / FILE_NAME))


def postgres_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql") or "@" in (url.host or ""):
        raise AuditError(
            "write the database as postgresql://USER:PASSWORD@HOST/NAME, percent-encoding any symbols"
        )
    return url.set(drivername="postgresql+psycopg", query={**_POSTGRES_TIMEOUTS, **url.query})


def audit_url(data_dir: Path, database: str | None) -> URL:
    return sqlite_url(data_dir) if database is None else postgres_url(database)


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


def open_database(url: URL) -> Engine:
    engine = _new_engine(url)
    prepare(engine)
    return engine


def open_unmigrated(url: URL) -> Engine:
    """For commands. The gateway that owns the database may be older, and couldn't open a newer schema."""
    engine = _new_engine(url)
    with _opening(engine), engine.connect() as connection:
        revision = MigrationContext.configure(connection).get_current_revision()
        if revision is None:
            raise AuditError("no gateway has kept an audit in this database")
        ScriptDirectory.from_config(_migrations()).get_revision(revision)
        tables = inspect(connection).get_multi_columns()
    stored = {table: {column["name"] for column in columns} for (_, table), columns in tables.items()}
    engine.update_execution_options(stored_columns=stored)
    return engine


def columns_of(table: Table, engine: Engine) -> list[ColumnElement[Any]]:
    """What to select for whole rows. A column that an older schema lacks has what migrating would give it."""
    stored = engine.get_execution_options().get("stored_columns", {}).get(table.name)
    return [
        column
        if stored is None or column.name in stored
        else cast(getattr(column.server_default, "arg", null()), column.type).label(column.name)
        for column in table.c
    ]


def _new_engine(url: URL) -> Engine:
    file = sqlite_file(url)
    try:
        engine = create_engine(url, hide_parameters=True, json_serializer=_json_text, pool_pre_ping=not file)
    except ImportError:
        raise AuditError("PostgreSQL needs its driver: install earguard with its 'postgres' extra") from None
    if file:
        event.listen(engine, "connect", _set_up_sqlite)
    return engine


def prepare(engine: Engine) -> None:
    """Connect afresh, and make whatever is missing of the file and its schema."""
    engine.dispose()
    with _opening(engine):
        if file := sqlite_file(engine.url):
            _create_privately(file)
        _migrate(engine)


@contextmanager
def _opening(engine: Engine) -> Iterator[None]:
    try:
        yield
    except (OSError, SQLAlchemyError, CommandError, AuditError) as error:
        engine.dispose()
        place = sqlite_file(engine.url) or "in PostgreSQL"
        raise AuditError(f"can't open the audit database {place}: {cause_of(error)}") from None


@contextmanager
def transaction(engine: Engine) -> Iterator[Connection]:
    """Committed on leaving. Any failure of the database is an `AuditError`."""
    try:
        with engine.begin() as connection:
            yield connection
    except SQLAlchemyError as error:
        raise AuditError(f"the audit database failed: {cause_of(error)}") from None


def insert_into(table: Table, engine: Engine) -> sqlite.Insert | postgresql.Insert:
    """An insert that can say what to do on a conflict."""
    return sqlite.insert(table) if engine.name == "sqlite" else postgresql.insert(table)


def cause_of(error: Exception) -> str:
    """Why the database failed, without the statement or its values."""
    match error:
        case AuditError():
            return str(error)
        case CommandError():
            return "its schema is unknown to this version of earguard; a newer one may have written it"
        case FileExistsError() | NotADirectoryError():
            return "a file is in the place of its directory"
        case OSError(strerror=str(reason)):
            return reason
        case DBAPIError(orig=sqlite3.Error() as reason):
            return str(reason)
        case DBAPIError(orig=reason) if getattr(reason, "sqlstate", None):
            return type(reason).__name__  # Such as DiskFull.
        case DBAPIError(orig=reason):
            known = (cause for words, cause in _CONNECTION_FAILURES.items() if words in str(reason))
            return next(known, "the server can't be reached")
    return type(error).__name__


def _create_privately(file: Path) -> None:
    # SQLite gives its journal files the permissions of the database.
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)


def _set_up_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # Readers never hold up the writer, a commit is on the disk, and a deleted row is overwritten.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = FULL")
    connection.execute("PRAGMA secure_delete = ON")


def _migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", "earguard.ops.audit:migrations")
    return config


def _migrate(engine: Engine) -> None:
    config = _migrations()
    with _migrating, engine.begin() as connection:
        if engine.name == "sqlite":
            # The driver starts no transaction for DDL, and a half-made schema would never open again.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            # Replicas start together.
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
