"""Reading a day long ago from figures or words, in any order."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import accumulate, combinations
from typing import NamedTuple

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import asks_for_number
from earguard.core.text.characters import has_han
from earguard.core.text.dates import YEAR as YEAR_PATTERN
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import ZERO, number_words
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import MONTH, Terms, terms_of

IN_FIGURES = re.compile(r"[0-9]{1,4}([./-])[0-9]{1,2}\1[0-9]{1,4}")
YEAR = re.compile(YEAR_PATTERN)

# A year in two figures is in this century if it is below this.
_PIVOT = 30
_MOST_PIECES, _MOST_STARTS, _FEW_FIGURES = 14, 4, 3
_PARTING = re.compile(r"[./:'-]|(?<=[0-9])(?=[a-z]{3})")
_AND_UNITS = re.compile(r"\b2000 [a-z]{1,3} ([0-9]{1,2})\b")
# Where figures without a break may be cut, by how many there are.
_LAYOUTS = {8: {(2, 4), (4, 6)}, 6: {(2, 4)}}
_Row = list[tuple[int, int]]


class Stretch(NamedTuple):
    """Numbers and months in a row, with each day that they may mean."""

    start: int
    end: int
    days: frozenset[date] = frozenset()


class _Shapes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        known = vocabulary[number_words]
        word = any_of(
            [*known.openers, *vocabulary.words("identity.DATE_WORDS", "identity.UNREAD_DATE_WORDS")]
        )
        self.piece = vocabulary[f"(?<![0-9])[0-9]{{1,8}}+(?![0-9])|{word}"]
        links = "{~identity.DATE_LINKS}|{identity.HESITATIONS identity.MISHEARD_IN_DATES}"
        self.gap = vocabulary[f"(?:[ ,.:'/-]|{links}){{0,12}}"]
        self.closing = vocabulary[r"(?:st|nd|rd|th)\b|{identity.DATE_MARKS}"]
        self.zero = vocabulary[any_of(known.with_role(ZERO))]


def stretches_in(context: Context) -> Iterator[Stretch]:
    shapes, folded, rows = context.vocabulary[_Shapes], context.folded, list[_Row]()
    for piece in shapes.piece.finditer(folded):
        if not (rows and shapes.gap.fullmatch(folded, rows[-1][-1][1], piece.start())):
            rows.append([])
        closing = shapes.closing.match(folded, piece.end())
        rows[-1].append((piece.start(), (closing or piece).end()))
    for row in rows:
        yield from _dates_in(row, context) or [Stretch(row[0][0], row[-1][1])]


def terms_in(start: int, end: int, context: Context) -> Terms:
    said = _AND_UNITS.sub(lambda year: str(2000 + int(year[1])), context.folded[start:end])
    said = context.vocabulary[_Shapes].zero.sub("0", said) if not context.has_han else said
    return terms_of(_PARTING.sub(" ", said), context.vocabulary)


def _dates_in(row: _Row, context: Context) -> list[Stretch]:
    """A date may have another number before or after it. Stray figures beside it make it unreadable."""
    folded, month, dates = context.folded, context.vocabulary["identity.DATE_WORDS"], list[Stretch]()
    pauses = {0, len(row)} | {at for at in range(1, len(row)) if "," in folded[row[at - 1][1] : row[at][0]]}
    marked = {
        at
        for at, (start, _) in enumerate(row)
        if month.match(folded, start) or IN_FIGURES.match(folded, start)
    }
    # A phone number is said with pauses too.
    closes = {len(row)} if asks_for_number(context) or not context.question else pauses
    done = 0
    for tries, first in enumerate(sorted(pauses | marked)[:-1]):
        if tries >= _MOST_STARTS * (len(dates) + 1):
            break
        for last in range(min(first + _MOST_PIECES, len(row)), first, -1) if first >= done else ():
            start, end = row[first][0], row[last - 1][1]
            is_whole = (first in pauses and last in closes) or bool(IN_FIGURES.fullmatch(folded, start, end))
            if days := _days(start, end, context, is_whole=is_whole):
                before = row[done:first] if first not in pauses else []
                # A number with a word after it is a house's, or an amount.
                is_parted = last in pauses or context.vocabulary[" [a-z]"].match(folded, row[-1][1])
                if _is_stray(before, context) or (not is_parted and _is_stray(row[last:], context)):
                    return []
                dates.append(Stretch(start, end, days))
                done = last
                break
    return dates


def _is_stray(row: _Row, context: Context) -> bool:
    terms = terms_in(row[0][0], row[-1][1], context) if 0 < len(row) <= _MOST_PIECES else ()
    return bool(terms) and len("".join(filter(str.isdecimal, terms))) <= _FEW_FIGURES + 1


def _days(start: int, end: int, context: Context, *, is_whole: bool) -> frozenset[date]:
    """Bare numbers with a year of two figures are a date only if they are the whole of something."""
    said, vocabulary = context.folded[start:end], context.vocabulary
    if vocabulary["identity.UNREAD_DATE_WORDS"].search(said):
        return frozenset()
    terms = terms_in(start, end, context)
    if terms.has("identity.MISHEARD_IN_DATES"):
        return frozenset()
    if any(term.startswith(MONTH) for term in terms):
        readings = list(_around_month(terms))
    else:
        readings = [each for each in _in_numbers(terms, said, context) if is_whole or len(each[0]) == 4]
    days: set[date] = set()
    for year, month, day in readings:
        if (len(year) == 2 or YEAR.fullmatch(year)) and max(len(month), len(day)) <= 2:
            century = 0 if len(year) == 4 else 2000 if int(year) < _PIVOT else 1900
            with suppress(ValueError):
                days.add(date(century + int(year), int(month), int(day)))
    return frozenset(days)


def _around_month(terms: Terms) -> Iterator[tuple[str, str, str]]:
    """Each year, month and day that the numbers around a month's name may be."""
    place, *others = (at for at, term in enumerate(terms) if term.startswith(MONTH))
    numbers = list(filter(str.isdecimal, terms))
    before = "".join(filter(str.isdecimal, terms[:place]))
    # "March nineteen eighty five" has no day.
    is_year = len(numbers) == 2 and numbers[0] == "19" and not YEAR.fullmatch(numbers[1])
    if others or (is_year and terms[place + 1 :] == tuple(numbers)):
        return
    month = terms[place].removeprefix(MONTH)
    for cut in range(1, len(numbers)):
        one, two = "".join(numbers[:cut]), "".join(numbers[cut:])
        if len(one) == 4 or terms.has("identity.YEAR_MARKS"):
            yield from [(one, month, two)] if before in ("", one, one + two) else []
        elif before in ("", one):
            yield two, month, one


def _in_numbers(terms: Terms, said: str, context: Context) -> Iterator[tuple[str, str, str]]:
    numbers, vocabulary = list(filter(str.isdecimal, terms)), context.vocabulary
    figures, edges = "".join(numbers), list(accumulate(map(len, numbers[:-1])))
    unbroken = {cuts for cuts in _LAYOUTS.get(len(figures), ()) if set(edges) <= set(cuts)}
    # "03 2000" is a month and a year.
    is_partial = len(numbers) == 2 and len(figures) == 6
    day_first = vocabulary["identity.DAY_FIRST"].search(f"{said} {context.question}")
    month_first = vocabulary["identity.MONTH_FIRST"].search(context.question)
    for one, two in {*combinations(edges, 2), *unbroken} if len(figures) <= 8 and not is_partial else ():
        first, second, third = figures[:one], figures[one:two], figures[two:]
        if len(first) == 4 or has_han(said + context.question):
            yield first, second, third
            continue
        if not day_first or int(second) > 12:
            yield third, first, second
        if not month_first or int(first) > 12:
            yield third, second, first
