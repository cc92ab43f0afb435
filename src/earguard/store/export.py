"""Stored turns as files."""

import csv
import re
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, TextIO

import msgspec

from earguard.store.schema import turns

# A spreadsheet runs a cell that starts so, and where lists are split at semicolons, starts a cell there too.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \"\u00a0\u3000]*+[=+\-@＝＋－＠])|^(?=[\t\r])")


def write_json_lines(rows: Iterable[object], target: TextIO) -> None:
    for row in rows:
        target.write(msgspec.json.encode(row).decode() + "\n")


def write_csv(rows: Iterable[Mapping[str, Any]], target: TextIO) -> None:
    target.write("\ufeff")  # Or Excel misreads Chinese.
    writer = csv.writer(target)
    writer.writerow(["time_utc", *turns.c.keys()])
    for row in rows:
        time = datetime.fromtimestamp(row["created_at_ms"] // 1000, UTC).replace(tzinfo=None)
        writer.writerow([time, *map(_cell, row.values())])


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = msgspec.json.encode(value).decode()
    return _FORMULA_START.sub(r"\1'", value) if isinstance(value, str) else value
