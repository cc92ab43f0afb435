"""Whether a value was said, in any of the ways that people say it, and for the purpose that it is put to."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, groupby, pairwise

from earguard.core.text import dates
from earguard.core.text.matching.chart import tokens_per_word
from earguard.core.text.numerals.quantities import is_number, is_whole
from earguard.core.text.terms import MONTH, PAUSE, Terms, terms_of
from earguard.core.tools.actions import VERBS, first_action

_NUMBER = re.compile(r"\d{1,30}(\.\d{1,30})?")
_HALF_DAYS = "values.MORNING values.AFTERNOON"


def is_given(value: object, texts: Sequence[Terms], now_ms: int) -> bool:
    """Whether the texts give a string or number. A date and its time may come from different ones."""
    if moment := dates.parse_moment(value):
        day, clock = moment
        if day and not any(dates.gives_day(said, day, now_ms) for said in texts):
            # A time for which nobody named a day is today's or tomorrow's.
            is_near = any((day - today).days in (0, 1) for today in dates.todays(now_ms))
            if clock is None or not is_near or any(map(dates.names_a_day, texts)):
                return False
        return clock is None or any(dates.gives_time(said, clock) for said in texts)
    if _NUMBER.fullmatch(text := str(value)):
        numbers = {number for said in texts for number in _numbers(said)}
        # Leading zeros matter in an id, but trailing ones don't in an amount.
        return text in numbers or Decimal(text) in {Decimal(said) for said in numbers if "." in text + said}
    if not isinstance(value, str) or not texts or not (wanted := terms_of(text, texts[0].vocabulary).bare()):
        return text == ""
    if any(_gives_text(said.bare(), wanted) for said in texts) or _gives_worded_moment(texts, wanted):
        return True
    return any(
        any(dates.gives_day(said, day, now_ms) for said in texts)
        and (not rest or _gives_worded_moment(texts, rest))
        for day, rest in dates.written_days(text, wanted.vocabulary, now_ms)
    )


def without_measures(said: Terms) -> Terms:
    """The words without numbers that count or time something: "13 people", "at 3", 13个人."""
    kept = list(said)
    others = [at for at, term in enumerate(said) if not is_number(term)]
    for before, end in pairwise([-1, *others, len(said)]):
        if (start := before + 1) < end:
            is_dated = start > 0 and said[before].startswith(MONTH)
            if is_dated or said.ends_with("values.BEFORE_MEASURES", start) or said.ends("values.UNITS", end):
                kept[start:end] = [PAUSE] * (end - start)
    return said.like(kept)


def aimed_at(utterances: Sequence[Terms], action: str | None) -> list[Terms]:
    """The words that may name the action's object.

    After "when is 13?" and "cancel 12", or in "cancel 12 and move 13", only 12 is to be cancelled: once a
    request names a number, earlier turns and other actions' clauses don't count. With "cancel it", all do.
    """
    kept: list[Terms] = []
    for said in utterances:
        links = {start for start, end in said.spans("consent.AND") if said.ends(VERBS, end)}
        clauses = said.like(PAUSE if at in links else term for at, term in enumerate(said)).split()
        parts = [(first_action(clause), clause) for clause in clauses]
        if kept or any(verb and verb == action and any(map(is_number, part)) for verb, part in parts):
            kept += [part for verb, part in parts if verb in (action, None)]
    return kept or list(utterances)


def _numbers(said: Terms) -> Iterator[str]:
    """Each number, and each run of them read as one: "one two" is 12, "twelve fifty" 1250 or 12.50."""
    for run in (list(run) for is_run, run in groupby(said, lambda t: bool(_NUMBER.fullmatch(t))) if is_run):
        if any(len(number) > 1 for number in run):
            yield from run
        if all(map(is_whole, run)):
            yield "".join(run)
            if len(run) == 2:
                yield ".".join(run)


def _gives_text(said: Terms, wanted: Terms) -> bool:
    # Spacing is the recogniser's guess: "B K one two" is BK-12.
    text, joined, edges = "".join(said), "".join(wanted), {0, *accumulate(map(len, said))}
    if any(at + len(joined) in edges and text.startswith(joined, at) for at in edges):
        return True
    # Whole words may come in any order, but not numbers or the characters of an unspaced script.
    content = set(wanted.without("tools.DETERMINERS tools.TITLES").stems())
    is_ordered = any(is_number(term) or tokens_per_word(term) > 1 for term in content)
    return bool(content) and not is_ordered and content <= set(said.stems())


def _gives_worded_moment(texts: Sequence[Terms], wanted: Terms) -> bool:
    """For a value such as "Tuesday at 3 PM", whose parts may have been said in any form and order."""
    if not wanted.has(_HALF_DAYS) and not any(":" in term or dates.is_day_name(term) for term in wanted):
        return False
    parts = wanted.without(_HALF_DAYS).without("values.DATE_LINKS values.DAY_MARKS")
    for part in (part for part in parts if not any(part in said for said in texts)):
        _, clock = dates.parse_moment(f"{part}:00" if is_whole(part) else part) or (None, None)
        if clock and wanted.has("values.AFTERNOON"):
            clock = clock.replace(hour=clock.hour % 12 + 12)
        if not clock or not any(dates.gives_time(said, clock) for said in texts):
            return False
    return bool(parts)
