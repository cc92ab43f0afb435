"""A day of which one part is said again: "sorry, 1963", "no, the 14th"."""

from contextlib import suppress
from datetime import date

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.days import YEAR, Stretch, terms_in
from earguard.core.text.terms import MONTH

_LAST_DAY = 31
_DAY_MARK = r"(?:[0-9](?:st|nd|rd|th)|{identity.DATE_WORDS values.DAY_MARKS})\Z"


def amended(old: date, stretch: Stretch, context: Context) -> date | None:
    """None if the words don't show which part they are."""
    if stretch.days:
        return min(stretch.days) if len(stretch.days) == 1 else None
    terms = terms_in(stretch.start, stretch.end, context)
    months = [int(term.removeprefix(MONTH)) for term in terms if term.startswith(MONTH)]
    figures, parts = "".join(filter(str.isdecimal, terms)), dict[str, int]()
    is_day = months or context.vocabulary[_DAY_MARK].search(context.folded, stretch.start, stretch.end)
    if YEAR.fullmatch(figures):
        parts["year"] = int(figures)
    elif len(figures) == 2 and (int(figures) > _LAST_DAY or terms.has("identity.YEAR_MARKS")):
        parts["year"] = min(
            (century + int(figures) for century in (1900, 2000)), key=lambda year: abs(year - old.year)
        )
    elif figures and is_day and len(figures) <= 2:
        parts["day"] = int(figures)
    elif figures or not months:
        return None
    with suppress(ValueError):
        return date(
            parts.get("year", old.year), months[-1] if months else old.month, parts.get("day", old.day)
        )
    return None
