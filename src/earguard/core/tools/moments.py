"""Dates and times as tools take them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d")
_TIME = re.compile(r"\d\d?:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d:?\d\d)?")
_FURTHEST_ZONES = (timedelta(hours=-12), timedelta(0), timedelta(hours=14))


class Moment(NamedTuple):
    day: date | None
    clock: time | None


def parse_moment(value: object) -> Moment | None:
    """An ISO date, a time, or both."""
    if not isinstance(value, str):
        return None
    day, clock = (value[:10].replace("/", "-"), value[11:]) if _DATE.match(value) else ("", value)
    if (day and value[10:11] not in ("", "T", " ")) or not (_TIME.fullmatch(clock) if clock else day):
        return None
    try:
        clock = f"0{clock}" if clock[1:2] == ":" else clock
        return Moment(date.fromisoformat(day) if day else None, time.fromisoformat(clock) if clock else None)
    except ValueError:
        return None


def todays(now_ms: int) -> list[date]:
    """Each date that it now is somewhere, since the caller's time zone is unknown."""
    now = datetime.fromtimestamp(now_ms / 1000, UTC)
    return sorted({(now + offset).date() for offset in _FURTHEST_ZONES})
