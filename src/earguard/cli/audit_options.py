"""What `earguard audit` and `earguard feedback` share: the database that they open, and their output."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TextIO

import typer

from earguard.cli.files import replacing
from earguard.cli.output import fail, say
from earguard.terminal_text import printable

if TYPE_CHECKING:
    from sqlalchemy import Engine

DATA_DIR = Path("earguard-data")

DataDirOption = Annotated[Path, typer.Option(help="Where the audit is kept.")]
DatabaseOption = Annotated[
    str | None,
    typer.Option(metavar="URL", envvar="EARGUARD_DATABASE_URL", help="An audit in PostgreSQL instead."),
]
OutputOption = Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")]


@contextmanager
def opened_audit(data_dir: Path, database: str | None) -> Iterator["Engine"]:
    """Exits with the cause if the audit can't be used."""
    from earguard.ops.audit.database import AuditError, audit_url, open_unmigrated, sqlite_file

    try:
        url = audit_url(data_dir, database)
        if (file := sqlite_file(url)) and not file.exists():
            fail(f"There is no audit at {file}. Give the --data-dir or --database that the gateway uses.")
        engine = open_unmigrated(url)
        try:
            yield engine
        finally:
            engine.dispose()
    except AuditError as error:
        fail(f"Stopped: {error}.")
    except UnicodeError:
        fail("An argument isn't UTF-8.")


@contextmanager
def written(output: Path | None) -> Iterator[TextIO]:
    from earguard.ops.audit.database import FILE_NAME

    if output and output.resolve().name in (FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm"):
        fail("--output would overwrite an audit. Name another file.")
    try:
        with replacing(output) if output else nullcontext(_standard_output()) as target:
            yield target
            target.flush()
    except BrokenPipeError:
        raise  # Typer ends quietly, as after `| head`.
    except OSError as error:
        fail(f"{output or 'The output'} can't be written: {error.strerror}")


def _standard_output() -> TextIO:
    sys.stdout.reconfigure(encoding="utf-8", newline="")  # type: ignore[union-attr]
    return sys.stdout


def utc_time(unix_ms: int) -> str:
    return datetime.fromtimestamp(unix_ms / 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def print_rows(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One line a row, never cut short, so that ids can be copied and lines piped."""
    from rich.cells import cell_len

    cells = [[" ".join(printable(str(cell or "-")).split()) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        padded = (cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True))
        say("  ".join(padded).rstrip())
