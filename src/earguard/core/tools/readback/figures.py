"""The amounts, days, times and other numbers in a sentence, each read as one kind of thing."""

from collections.abc import Iterator
from datetime import date, time
from decimal import Decimal
from enum import Enum, auto
from itertools import groupby
from typing import NamedTuple

from earguard.core.text import dates
from earguard.core.text.numerals.quantities import is_number, is_whole
from earguard.core.text.terms import MONTH, PAUSE, WEEKDAY, Terms

HALF_DAYS = "values.MORNING values.AFTERNOON"
_DAYS_IN_WEEK = 7
# Nobody means five in the morning by "at five".
_EARLIEST_PLAIN_HOUR = 7


class Measure(Enum):
    MONEY = auto()
    DAY = auto()
    TIME = auto()
    NUMBER = auto()


class Figure(NamedTuple):
    measure: Measure
    places: frozenset[int]
    terms: Terms
    currency: str = ""

    def is_amount(self, amount: Decimal) -> bool:
        """A row of numbers is read as one: "twelve fifty" is 1250, or 12.50."""
        numbers = list(filter(is_number, self.terms))
        if self.measure in (Measure.DAY, Measure.TIME) or (numbers[1:] and not all(map(is_whole, numbers))):
            return False
        is_price = len(numbers) == 2 and len(numbers[1]) == 2
        return amount == Decimal(("." if is_price and amount % 1 else "").join(numbers))

    def fits_day(self, day: date, now_ms: int) -> bool:
        """Whether no part of it says another day."""
        if self.measure is not Measure.DAY:
            return False
        parts = {f"{MONTH}{day.month}", f"{WEEKDAY}{day.isoweekday()}", str(day.day), str(day.year)}
        said = {term.lstrip("0") for term in self.terms if is_number(term) or dates.is_day_name(term)}
        return said <= {*parts, day.isoformat()} if said else dates.gives_day(self.terms, day, now_ms)

    def gives_day(self, day: date, now_ms: int) -> bool:
        is_weekday = len(self.terms) == 1 and self.terms[0].startswith(WEEKDAY)
        if is_weekday and (day - dates.todays(now_ms)[0]).days > _DAYS_IN_WEEK:
            return False
        return self.fits_day(day, now_ms) and dates.gives_day(self.terms, day, now_ms)

    @property
    def has_month_and_day(self) -> bool:
        is_day = (is_whole(term) and len(term) <= 2 for term in self.terms)
        return any(is_day) and any(term.startswith(MONTH) for term in self.terms)

    def fits_time(self, clock: time) -> bool:
        numbers = list(filter(is_number, self.terms))
        if self.measure is Measure.TIME and not numbers:
            return self.terms.has("values.AFTERNOON") == (clock.hour >= 12)
        may_be_time = self.measure is Measure.TIME or (self.measure is Measure.NUMBER and len(numbers) > 1)
        is_unlikely = clock.hour < _EARLIEST_PLAIN_HOUR and not self.terms.has("values.MORNING")
        return may_be_time and not is_unlikely and dates.gives_time(self.terms, clock)

    def half_day(self) -> "Figure":
        return self._replace(terms=self.terms.like(term for term in self.terms if not is_number(term)))

    def gives_time(self, clock: time) -> bool:
        return self.fits_time(clock) and any(map(is_number, self.terms))


def figures_of(terms: Terms) -> list[Figure]:
    found: list[Figure] = []
    taken: set[int] = set()
    for measure, start, end, currency in _candidates(terms):
        if taken.isdisjoint(places := frozenset(range(start, end))):
            taken |= places
            found.append(Figure(measure, places, terms.like(terms[start:end]), currency))
    return found


def _candidates(terms: Terms) -> Iterator[tuple[Measure, int, int, str]]:
    """The surest readings come first, and take their words from the rest."""
    currencies = {start: (end, code) for start, end, code in terms.rows("readback.CURRENCIES")}
    dated: set[int] = set()
    for start, end in _days(terms):
        dated.update(range(start, end))
        yield Measure.DAY, start, end, ""
    half_days = terms.spans(HALF_DAYS)
    half_day_before, half_day_after = {end: start for start, end in half_days}, dict(half_days)
    for start, end in _runs(terms, dated):
        after = max(terms.ends("readback.BEFORE_HALF_DAYS", end), default=end)
        if end in currencies:
            yield Measure.MONEY, start, *currencies[end]
        elif after in half_day_after:
            yield Measure.TIME, start, half_day_after[after], ""
        elif any(":" in term for term in terms[start:end]) or terms.ends_with("readback.AT_TIMES", start):
            yield Measure.TIME, half_day_before.get(start, start), end, ""
        else:
            yield Measure.NUMBER, start, end, ""
    yield from ((Measure.TIME, start, end, "") for start, end in half_days)
    yield from ((Measure.DAY, start, end, "") for start, end, _ in terms.rows("values.DAYS_AHEAD"))


def _runs(terms: Terms, taken: set[int]) -> Iterator[tuple[int, int]]:
    def is_free_number(at: int) -> bool:
        return (
            at not in taken
            and is_number(terms[at])
            and terms[at].replace(":", ".").replace(".", "").isdigit()
        )

    for is_run, group in groupby(range(len(terms)), is_free_number):
        if is_run:
            places = list(group)
            yield places[0], places[-1] + 1


def _days(terms: Terms) -> Iterator[tuple[int, int]]:
    """Each day that is said in one piece: "Tuesday, the 10th of March 2026"."""
    parts = {at for at, term in enumerate(terms) if dates.is_day_name(term) or "-" in term}
    marks = terms.places("values.DAY_MARKS")
    for at, term in enumerate(terms):
        if is_whole(term) and len(term) <= 2:
            is_by_month = any(other.startswith(MONTH) for other in terms[max(at - 1, 0) : at + 2])
            # 12号预订 is booking number 12.
            is_marked = at + 1 in marks and (is_by_month or not terms.ends("readback.NUMBERED", at + 1))
            parts |= {at, at + 1} if is_marked else {at} if is_by_month else set()
    links = terms.places("readback.IN_DATES") | {at for at, term in enumerate(terms) if term == PAUSE}
    years = {at for at, term in enumerate(terms) if len(term) == 4 and term.startswith(("19", "20"))}
    years = {at for at in years if is_whole(terms[at]) and not terms.ends("readback.CURRENCIES.*", at + 1)}
    for is_day, group in groupby(range(len(terms)), (parts | links | years).__contains__):
        places = [at for at in group if at in parts or at in years]
        if is_day and parts.intersection(places):
            yield places[0], places[-1] + 1
