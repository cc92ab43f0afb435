"""Opens the audit database and brings its schema up to date."""

import sqlite3
import threading
from pathlib import Path

import msgspec
from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

FILE_NAME = "audit.db"

# Alembic keeps the running migration in module globals.
_migrating = threading.Lock()


class AuditError(Exception):
    """The audit database can't be used. The message says why, and quotes no record."""


def sqlite_url(data_dir: Path) -> URL:
    return URL.create("sqlite", database=str(data_dir.absolute() / FILE_NAME))


def sqlite_file(url: URL) -> Path | None:
    return Path(url.database) if url.get_backend_name() == "sqlite" and url.database else None


def open_database(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, json_serializer=_json_text)
    file = sqlite_file(url)
    try:
        if file:
            _create_privately(file)
            event.listen(engine, "connect", _use_write_ahead_log)
        _migrate(engine)
    except (OSError, SQLAlchemyError, CommandError) as error:
        engine.dispose()
        raise AuditError(f"can't open the audit database {file or url}: {cause_of(error)}") from None
    return engine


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
    return type(error).__name__


def _create_privately(file: Path) -> None:
    # SQLite gives its journal files the permissions of the database.
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not file.exists():
        file.touch(mode=0o600)


def _use_write_ahead_log(connection: sqlite3.Connection, _record: object) -> None:
    # Readers never hold up the writer, and a commit survives a killed process without waiting for the disk.
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")


def _migrate(engine: Engine) -> None:
    config = Config()
    config.set_main_option("script_location", "earguard.store:migrations")
    with _migrating, engine.begin() as connection:
        if engine.name == "sqlite":
            # The driver starts no transaction for DDL, and a half-made schema would never open again.
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _json_text(value: object) -> str:
    return msgspec.json.encode(value).decode()
