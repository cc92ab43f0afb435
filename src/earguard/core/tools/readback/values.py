"""Each value of a call, and whether a sentence gives it."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import Enum, auto
from typing import Any

from earguard.core.text import dates
from earguard.core.text.terms import Terms
from earguard.core.tools.readback.figures import Figure, Measure, figures_of
from earguard.core.tools.readback.names import is_kind, naming
from earguard.core.tools.readback.records import Thing
from earguard.core.tools.readback.sentence import Places, Sentence

# The list items that a value is in, each by its list's name and its index.
Item = tuple[tuple[str, int], ...]


class Sort(Enum):
    ID = auto()
    MONEY = auto()
    COUNT = auto()
    DAY = auto()
    TIME = auto()
    TEXT = auto()
    FLAG = auto()
    # False, zero or empty: it asks for nothing.
    NOTHING = auto()


_MEASURES = {
    Sort.MONEY: Measure.MONEY,
    Sort.COUNT: Measure.NUMBER,
    Sort.DAY: Measure.DAY,
    Sort.TIME: Measure.TIME,
}


@dataclass(eq=False)
class Value:
    """One string, number or flag of a call. A date with a time is two values."""

    key: str
    raw: Any
    sort: Sort
    # How it is said, and the words of its name that the tool's own name lacks.
    terms: Terms
    name: list[str]
    item: Item
    schema: dict[str, Any]
    now_ms: int
    role: str = ""
    amount: Decimal | None = None
    # Whether the prompt or a result has a day of its year, so that a month and a day are enough.
    is_year_known: bool = False
    thing: Thing | None = None
    rivals: list[Thing] = field(default_factory=list)

    @property
    def measures(self) -> set[Measure]:
        """The kinds of figure that could contradict it."""
        if self.sort in _MEASURES:
            return {_MEASURES[self.sort]}
        is_free = self.sort is Sort.TEXT and "enum" not in self.schema
        return {figure.measure for figure in figures_of(self.terms)} if is_free else set()

    def fitting(self, sentence: Sentence) -> Places:
        """The places that agree with it, though they may give only a part: "the 12th", "that evening"."""
        if self.sort is Sort.FLAG:
            return naming(sentence, self.name) | self._waived(sentence)
        if self.sort is Sort.NOTHING:
            return set()
        if self.key.lower() in ("currency", "currency_code"):
            return {
                at
                for each in sentence.figures
                if each.currency == str(self.raw).lower()
                for at in each.places
            }
        if self.sort in (Sort.ID, Sort.TEXT):
            return sentence.saying(self.terms) or (
                self._translated(sentence) if "enum" in self.schema else set()
            )
        return {at for figure in filter(self.fits, sentence.figures) for at in figure.places}

    def given(self, sentence: Sentence) -> Places:
        """The places that give it whole."""
        day, clock = dates.parse_moment(self.raw) or (None, None)
        figures = filter(self.fits, sentence.figures)
        if self.sort is Sort.DAY and day:
            given = (
                each
                for each in figures
                if each.gives_day(day, self.now_ms) or (self.is_year_known and each.has_month_and_day)
            )
            return {at for figure in given for at in figure.places}
        if self.sort is Sort.TIME and clock:
            return {at for figure in figures if figure.gives_time(clock) for at in figure.places}
        if self.sort is Sort.FLAG and not all(naming(sentence, [word]) for word in self.name):
            return self._waived(sentence)
        return self.fitting(sentence)

    def _waived(self, sentence: Sentence) -> Places:
        is_waiver = is_kind(self.key, "WAIVERS", sentence.terms.vocabulary)
        return sentence.listed("readback.FREE") if is_waiver else set()

    def _translated(self, sentence: Sentence) -> Places:
        found = [naming(sentence, [word]) for word in self.terms]
        return set().union(*found) if all(found) else set()

    def fits(self, figure: Figure) -> bool:
        day, clock = dates.parse_moment(self.raw) or (None, None)
        if self.sort is Sort.DAY:
            return bool(day and figure.fits_day(day, self.now_ms))
        if self.sort is Sort.TIME:
            return bool(clock and figure.fits_time(clock))
        may_be = self.sort is Sort.MONEY or figure.measure is Measure.NUMBER
        return may_be and self.amount is not None and figure.is_amount(self.amount)
