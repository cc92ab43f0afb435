"""Whether a value was said, in any of the ways that people say it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, time
from decimal import Decimal
from functools import cache
from itertools import groupby, pairwise

from earguard.core.tools.moments import parse_moment, todays
from earguard.core.tools.numerals import is_number, is_whole
from earguard.core.tools.phrase_lists import merged, split
from earguard.core.tools.words import Phrases, Words, bare, is_day_name, listed, stems, words_of
from earguard.core.tools.written_days import written_days

_NUMBER = re.compile(r"\d{1,30}(\.\d{1,30})?")
_FURTHEST_WEEKDAY = 14
_FURTHEST_DAY_OF_MONTH = 62
_FURTHEST_MONTH = 366


def is_mentioned(value: object, texts: Sequence[Words], now_ms: int) -> bool:
    """Whether the texts give a string or number. A date and its time may come from different ones."""
    if moment := parse_moment(value):
        day, clock = moment
        has_day = day is None or any(_gives_day(words, day, now_ms) for words in texts)
        has_day = has_day or bool(day and clock and _is_implied(day, texts, now_ms))
        return has_day and (clock is None or any(_gives_time(words, clock) for words in texts))
    if _NUMBER.fullmatch(text := str(value)):
        return any(_same_number(text, number) for words in texts for number in _numbers(words))
    wanted = bare(words_of(text))
    if isinstance(value, int | float) or not wanted:
        return text == ""
    if any(_gives_text(words, wanted) for words in texts) or _gives_worded_moment(texts, wanted):
        return True
    return any(
        any(_gives_day(words, day, now_ms) for words in texts)
        and (not rest or _gives_worded_moment(texts, rest))
        for day, rest in written_days(text, now_ms)
    )


def _is_implied(day: date, texts: Sequence[Words], now_ms: int) -> bool:
    """A time for which nobody named a day is today's or tomorrow's."""
    return not any(map(_names_a_day, texts)) and any((day - today).days in (0, 1) for today in todays(now_ms))


def _names_a_day(words: Words) -> bool:
    is_dated = any(map(is_day_name, words)) or listed("values", "DAY_MARKS").occur_in(words)
    return is_dated or bool([*_days_ahead(words)])


def _gives_worded_moment(texts: Sequence[Words], wanted: Words) -> bool:
    """For a value such as "Tuesday at 3 PM", whose parts may have been said in any form and order."""
    halves = listed("values", "MORNING", "AFTERNOON")
    if not halves.occur_in(wanted) and not any(":" in word or is_day_name(word) for word in wanted):
        return False
    is_late = listed("values", "AFTERNOON").occur_in(wanted)
    parts = listed("values", "DATE_LINKS", "DAY_MARKS").removed_from(halves.removed_from(wanted))
    return bool(parts) and all(any(_gives_part(words, part, is_late) for words in texts) for part in parts)


def _gives_part(words: Words, part: str, is_late: bool) -> bool:
    moment = parse_moment(f"{part}:00" if is_whole(part) else part)
    if part in words or not moment or not (clock := moment.clock):
        return part in words
    return _gives_time(words, clock.replace(hour=clock.hour % 12 + 12) if is_late else clock)


def _same_number(wanted: str, said: str) -> bool:
    # Leading zeros matter in an id, but trailing ones don't in an amount.
    return wanted == said or ("." in wanted + said and Decimal(wanted) == Decimal(said))


def _numbers(words: Words) -> Iterator[str]:
    """Each number, and each run of them read as one: "one two" is 12, "twelve fifty" 1250 or 12.50."""
    for numeric, group in groupby(words, lambda word: bool(_NUMBER.fullmatch(word))):
        run = list(group) if numeric else []
        if not all(len(number) == 1 for number in run):
            yield from run
        if run and all(map(is_whole, run)):
            yield "".join(run)
            if len(run) == 2:
                yield ".".join(run)


def _gives_text(words: Words, wanted: Words) -> bool:
    said = bare(words)
    # Spacing is the recogniser's guess: "B K one two" is BK-12.
    joined = "".join(wanted)
    for start in range(len(said)):
        rest, at = joined, start
        while at < len(said) and rest.startswith(said[at]):
            rest, at = rest[len(said[at]) :], at + 1
            if not rest:
                return True
    has_numbers = any(map(is_number, wanted))
    content = set(stems(listed("tools", "DETERMINERS", "TITLES").removed_from(wanted)))
    return (
        bool(content) and not has_numbers and all(map(str.isascii, content)) and content <= set(stems(said))
    )


def _gives_time(words: Words, clock: time) -> bool:
    morning, afternoon = (listed("values", name).occur_in(words) for name in ("MORNING", "AFTERNOON"))
    hours = {clock.hour}
    if not (morning and not afternoon and clock.hour >= 12):
        hours.add(clock.hour % 12 or 12)
    if afternoon and not morning and clock.hour < 12:
        return False
    return any(hour in hours and minute == clock.minute for hour, minute in _times(words))


def _times(words: Words) -> Iterator[tuple[int, int]]:
    for word in words:
        hour, _, minute = word.partition(":")
        if is_whole(hour) and is_whole(minute):
            yield int(hour), int(minute)
    for whole, group in groupby(words, is_whole):
        run = list(group) if whole else []
        if 0 < len(run) <= 3:
            digits = run[0]
            yield (int(digits), int("".join(run[1:]) or 0)) if len(digits) <= 2 else divmod(int(digits), 100)


def _gives_day(words: Words, day: date, now_ms: int) -> bool:
    if day.isoformat() in words:
        return True
    ahead = {(day - today).days for today in todays(now_ms)}
    if _gives_month_and_day(words, day):
        return not now_ms or min(map(abs, ahead)) <= _FURTHEST_MONTH or _gives_year(words, day.year)
    if f"weekday {day.isoweekday()}" in words and not ahead.isdisjoint(range(_FURTHEST_WEEKDAY + 1)):
        return True
    names_a_month = any(word.startswith("month ") for word in words)
    if not names_a_month and not ahead.isdisjoint(range(_FURTHEST_DAY_OF_MONTH + 1)):
        marks = listed("values", "DAY_MARKS")
        if any(number == str(day.day) and (mark,) in marks for number, mark in pairwise(words)):
            return True
    return not ahead.isdisjoint(_days_ahead(words))


def _gives_month_and_day(words: Words, day: date) -> bool:
    content = [word.lstrip("0") for word in listed("values", "DATE_LINKS").removed_from(words)]
    pairs = {frozenset(pair) for pair in pairwise(content)}
    months = (f"month {day.month}", *([str(day.month)] if day.month != day.day else []))
    return any(frozenset({month, str(day.day)}) in pairs for month in months)


def _gives_year(words: Words, year: int) -> bool:
    return any(str(year) in "".join(run) for _, run in groupby(words, is_whole))


def _days_ahead(words: Words) -> Iterable[int]:
    phrases, days = _table("DAYS_AHEAD")
    yield from (days[words[start:end]] for start, end in phrases.spans(words))
    phrases, days = _table("SPANS_IN_DAYS")
    for start, end in phrases.spans(words):
        if start and is_whole(words[start - 1]):
            yield int(words[start - 1]) * days[words[start:end]]


@cache
def _table(constant: str) -> tuple[Phrases, dict[Words, int]]:
    table = {
        words_of(name): days for names, days in merged("values", constant).items() for name in split(names)
    }
    return Phrases(table), table
