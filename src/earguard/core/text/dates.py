"""Days and times: as they are written in figures, and as people say them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from itertools import groupby, pairwise
from typing import NamedTuple

from earguard.core.text.numerals.quantities import is_whole
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import MONTH, WEEKDAY, Terms, terms_of

YEAR = "(?:19|20)[0-9]{2}"
_DAY, _PARTINGS = "[0-3]?[0-9]", ("-", r"\.", "/")
_YEAR_FIRST = "|".join(mark.join((YEAR, "[01]?[0-9]", _DAY)) for mark in _PARTINGS)
_YEAR_LAST = "|".join(mark.join((_DAY, _DAY, YEAR)) for mark in _PARTINGS)
# Patterns with no groups, for 2027-01-02, 2.1.2027 or 12/27; and for a time, perhaps with a zone.
WRITTEN_DAY = f"(?:{_YEAR_FIRST}|{_YEAR_LAST}|{_DAY}/{_DAY}(?:/[0-9]{{2}})?)"
WRITTEN_TIME = r"[0-2]?[0-9](?::[0-5][0-9]){1,2}(?:\.[0-9]{1,9})?(?:[-+][01][0-9]:?[0-9]{2})?"

_MOMENT = re.compile(f"(?:({_YEAR_FIRST})(?:[T ]|$))?({WRITTEN_TIME}Z?)?")
_IN_FIGURES = re.compile(f"(?:{_YEAR_LAST})(?![0-9])")
_FURTHEST_ZONES = (timedelta(hours=-12), timedelta(0), timedelta(hours=14))
# How many days ahead a day may lie that is named only by its weekday, its number, or its month and number.
_FURTHEST_WEEKDAY, _FURTHEST_NUMBER, _FURTHEST_MONTH = 14, 62, 366


class Moment(NamedTuple):
    day: date | None
    clock: time | None


def parse_moment(value: object) -> Moment | None:
    """An ISO date, a time, or both."""
    if not isinstance(value, str) or not value or not (found := _MOMENT.fullmatch(value)):
        return None
    try:
        day = date.fromisoformat(found[1].replace("/", "-")) if found[1] else None
        clock = found[2] and time.fromisoformat(f"0{found[2]}" if found[2][1] == ":" else found[2])
    except ValueError:
        return None
    return Moment(day, clock or None)


def todays(now_ms: int) -> list[date]:
    """Each date that it now is somewhere, since the caller's time zone is unknown."""
    now = datetime.fromtimestamp(now_ms / 1000, UTC)
    return sorted({(now + offset).date() for offset in _FURTHEST_ZONES})


def is_day_name(term: str) -> bool:
    return term.startswith((WEEKDAY, MONTH))


def names_a_day(said: Terms) -> bool:
    return any(map(is_day_name, said)) or bool(_numbered_days(said) or _days_ahead(said))


def gives_day(said: Terms, day: date, now_ms: int) -> bool:
    """Whether the words may mean this day."""
    ahead = {(day - today).days for today in todays(now_ms)}
    if day.isoformat() in said:
        return True
    pairs = set(map(frozenset, pairwise(term.lstrip("0") for term in said.without("values.DATE_LINKS"))))
    months = [f"{MONTH}{day.month}", *([str(day.month)] if day.month != day.day else [])]
    if any({month, str(day.day)} in pairs for month in months):
        has_year = any(str(day.year) in "".join(run) for _, run in groupby(said, is_whole))
        return not now_ms or has_year or min(map(abs, ahead)) <= _FURTHEST_MONTH
    possible = _days_ahead(said)
    if f"{WEEKDAY}{day.isoweekday()}" in said:
        possible.update(range(_FURTHEST_WEEKDAY + 1))
    if str(day.day) in _numbered_days(said) and not any(term.startswith(MONTH) for term in said):
        possible.update(range(_FURTHEST_NUMBER + 1))
    return not ahead.isdisjoint(possible)


def gives_time(said: Terms, clock: time) -> bool:
    """Whether the words may mean this time."""
    morning, afternoon = (
        said.without("values.NOT_MORNING").has("values.MORNING"),
        said.has("values.AFTERNOON"),
    )
    if afternoon and not morning and clock.hour < 12:
        return False
    is_too_late = morning and not afternoon and clock.hour >= 12
    hours = (clock.hour,) if is_too_late else (clock.hour, clock.hour % 12 or 12)
    return any(hour in hours and minute == clock.minute for hour, minute in _times(said))


def written_days(text: str, vocabulary: Vocabulary, now_ms: int) -> Iterator[tuple[date, Terms]]:
    """Each day that "January 8", 2027年1月8日 or 01/08/2027 may mean, with what is left, such as a time."""
    figures = _IN_FIGURES.match(text)
    rest = terms_of(text[figures.end() if figures else 0 :], vocabulary).bare()
    if figures:
        first, second, year = re.split(r"\D", figures[0])
        readings = [(year, first, second, rest), (year, second, first, rest)]
    else:
        readings = list(_worded_days(rest.without("values.DATE_LINKS values.DAY_MARKS"), now_ms))
    for *numbers, rest in readings:
        with suppress(ValueError, OverflowError):
            day = date(*map(int, numbers))
            yield day, rest.like(term for term in rest if term != f"{WEEKDAY}{day.isoweekday()}")


def _worded_days(terms: Terms, now_ms: int) -> Iterator[tuple[str, str, str, Terms]]:
    this_year = todays(now_ms)[0].year
    years = [term for term in terms if is_whole(term) and len(term) == 4]
    for at in [at for at, term in enumerate(terms) if term.startswith(MONTH)][:1]:
        for beside in (at + 1, at - 1):
            if 0 <= beside < len(terms) and is_whole(terms[beside]):
                rest = terms.like(t for i, t in enumerate(terms) if i not in (at, beside) and t not in years)
                for year in years[:2] or (str(this_year), str(this_year + 1)):
                    yield year, terms[at].removeprefix(MONTH), terms[beside], rest


def _numbered_days(said: Terms) -> set[str]:
    """The numbers that are marked as a day of the month: "the 21st", 21号."""
    places = [start - 1 for start, _ in said.spans("values.DAY_MARKS") if start]
    places += [end for _, end in said.spans("values.BEFORE_DAYS") if end < len(said)]
    return {said[at] for at in places if is_whole(said[at])}


def _days_ahead(said: Terms) -> set[int]:
    counted = [(said[start - 1], days) for start, _, days in said.rows("values.SPANS_IN_DAYS") if start]
    named = {int(days) for _, _, days in said.rows("values.DAYS_AHEAD")}
    return named | {int(count) * int(days) for count, days in counted if is_whole(count)}


def _times(said: Terms) -> Iterator[tuple[int, int]]:
    for hour, _, minute in (term.partition(":") for term in said):
        if is_whole(hour) and is_whole(minute):
            yield int(hour), int(minute)
    for run in (list(run) for is_run, run in groupby(said, is_whole) if is_run):
        if len(run) <= 3:
            hour = run[0]
            yield (int(hour), int("".join(run[1:]) or 0)) if len(hour) <= 2 else divmod(int(hour), 100)
