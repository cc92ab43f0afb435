"""Dates that are said in words, whose day and year would run into the number after them."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.spans import Span, in_order, replace

MONTH = "{" + " ".join(f"values.MONTHS.{month}" for month in range(1, 13)) + "}"
# A day that is no number word ("third", "3rd") may come before the year.
_AFTER_MONTH = MONTH + r"\.?(?: [0-9]{1,2}[a-z]{2}|(?: [a-z-]{2,14}){1,3}?)??,? "
_DAY_AND_YEAR = re.compile("(?:[0-3]?[0-9] )?(?:19|20) ?[0-9] ?[0-9] ")
_MOST_PARTS = 4


def without_dates(context: Context) -> Context:
    """With the figures of "May 5 1990" and "March fourth, nineteen eighty five" struck out."""
    text, dates = context.text, []
    for run in context.runs if context.vocabulary[MONTH].search(text) else ():
        date = _DAY_AND_YEAR.match("".join(f"{group} " for group in run.groups[:_MOST_PARTS]))
        if date and (month := context.match_up_to(_AFTER_MONTH, run.start, 40)):
            end = run.parts[date[0].count(" ") - 1].end
            if not context.reader.has_cue(month[0]):
                dates.append(Span("", month.start(), end))
    edits = [(date, "|" * (date.end - date.start)) for date in in_order(dates)]
    return context.read_as(replace(text, edits)) if edits else context
