"""Dates that a model writes as people do: "January 8", 2027年1月8日, 01/08/2027."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date

from earguard.core.tools.moments import todays
from earguard.core.tools.numerals import is_whole
from earguard.core.tools.words import Words, bare, listed, words_of

_IN_FIGURES = re.compile(r"(\d\d?)[/.-](\d\d?)[/.-](\d{4})(?!\d)")
_YEAR = re.compile(r"\d{4}")


def written_days(text: str, now_ms: int) -> Iterator[tuple[date, Words]]:
    """Each day that the text may mean, with the words that are left over, such as a time."""
    for year, month, day, rest in _readings(text, now_ms):
        with suppress(ValueError, OverflowError):
            found = date(year, month, day)
            yield found, tuple(word for word in rest if word != f"weekday {found.isoweekday()}")


def _readings(text: str, now_ms: int) -> Iterator[tuple[int, int, int, Words]]:
    if figures := _IN_FIGURES.match(text):
        first, second, year = map(int, figures.groups())
        after = bare(words_of(text[figures.end() :]))
        yield from ((year, first, second, after), (year, second, first, after))
        return
    words = listed("values", "DATE_LINKS", "DAY_MARKS").removed_from(bare(words_of(text)))
    at = next((at for at, word in enumerate(words) if word.startswith("month ")), None)
    if at is None:
        return
    this_year = todays(now_ms)[0].year
    years = [int(word) for word in words if _YEAR.fullmatch(word)] or [this_year, this_year + 1]
    for day_at in (at + 1, at - 1):
        if 0 <= day_at < len(words) and is_whole(words[day_at]):
            rest = tuple(w for i, w in enumerate(words) if i not in (at, day_at) and not _YEAR.fullmatch(w))
            yield from ((year, int(words[at].split()[1]), int(words[day_at]), rest) for year in years[:2])
