"""Stored turns as files."""

import csv
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, TextIO

import msgspec

from earguard.ops.audit.schema import turns
from earguard.terminal_text import printable, printable_json

# A spreadsheet runs a cell that starts so, and where lists are split at semicolons, starts a cell there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \"\u00a0\u3000]*+[=+\-@＝＋－＠])|^(?=[\t\r])")


def write_json_lines(rows: Iterable[object], target: TextIO) -> None:
    for row in rows:
        target.write(printable_json(msgspec.json.encode(row)) + "\n")


def write_csv(rows: Iterable[Mapping[str, Any]], target: TextIO) -> None:
    target.write("\ufeff")  # Or Excel misreads Chinese.
    writer = csv.writer(target)
    writer.writerow(["time_utc", *turns.c.keys()])
    for row in rows:
        time = datetime.fromtimestamp(row["created_at_ms"] // 1000, UTC).replace(tzinfo=None)
        writer.writerow([time, *map(_cell, row.values())])


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = printable_json(msgspec.json.encode(value))
    # Files too, since they are printed later.
    return (
        printable(_FORMULA_START.sub(r"\1'", value).replace("\r\n", "\n"))
        if isinstance(value, str)
        else value
    )
