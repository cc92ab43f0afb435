"""Birth dates, in figures or in words. A value is the ISO date, or the words if they make no one date."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from itertools import combinations

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.asking import BIRTH_DATE, asked_for
from earguard.core.pii.kinds.identity.words import is_for_log, taken_back_at
from earguard.core.pii.kinds.record import Detailed
from earguard.core.text.matching.matcher import any_of
from earguard.core.text.numerals.words import number_words
from earguard.core.text.packs.vocabulary import Vocabulary
from earguard.core.text.terms import MONTH, terms_of

# A year in two figures is in this century if it is below the first. A date before the second is long ago.
_PIVOT, _LONG_AGO = 30, 2016
_MOST_PIECES, _SHORT_TURN, _CUE_REACH = 16, 200, 40
_PARTING = re.compile(r"[./-]|(?<=[0-9])(?=[a-z]{3})|'")
_IN_FIGURES = re.compile(r"[0-9]{1,4}([./-])[0-9]{1,2}\1[0-9]{1,4}")
_WHOLE_FIELD = re.compile(r"[\w ,./:+-]{0,40}[0-9][\w ,./:+-]{0,40}")
_LAYOUTS = {8: ((2, 4), (4, 6)), 7: ((1, 3), (2, 3)), 6: ((2, 4), (1, 2)), 5: ((1, 3), (2, 3))}


class _Shapes:
    def __init__(self, vocabulary: Vocabulary) -> None:
        known = vocabulary[number_words]
        number = any_of([*known.openers, *vocabulary.words("identity.DATE_WORDS")])
        self.piece = vocabulary[f"(?<![0-9])[0-9]{{1,8}}+(?![0-9])|{number}"]
        link = "{~identity.DATE_LINKS}|{identity.HESITATIONS}"
        self.gap = vocabulary[f"(?:[ ,.'/-]|{link}){{0,12}}"]
        self.closing = vocabulary["(?:st|nd|rd|th)\\b|[年月日号]"]


def dates_in(context: Context) -> Iterator[tuple[int, int, set[date]]]:
    """Each date with the days that it may mean, and each other stretch of numbers and months with none."""
    shapes, folded = context.vocabulary[_Shapes], context.folded
    rows: list[list[tuple[int, int]]] = []
    for piece in shapes.piece.finditer(folded):
        if not (rows and shapes.gap.fullmatch(folded, rows[-1][-1][1], piece.start())):
            rows.append([])
        closing = shapes.closing.match(folded, piece.end())
        rows[-1].append((piece.start(), (closing or piece).end()))
    for row in rows:
        yield from _dates_in_row(row, context)


def _dates_in_row(row: list[tuple[int, int]], context: Context) -> Iterator[tuple[int, int, set[date]]]:
    """A date may have another number before or after it."""
    folded, has_date, done = context.folded, False, 0
    month = context.vocabulary["identity.DATE_WORDS"]
    for first, (start, _) in enumerate(row[: 2 * _MOST_PIECES]):
        follows_pause = not first or "," in folded[row[first - 1][1] : start]
        is_marked = month.match(folded, start) or _IN_FIGURES.match(folded, start)
        if start < done or not (follows_pause or is_marked):
            continue
        for _, end in reversed(row[first : first + _MOST_PIECES]):
            is_whole = follows_pause and (end == row[-1][1] or (folded.startswith(",", end) and first > 0))
            is_whole = is_whole or bool(_IN_FIGURES.fullmatch(folded, start, end))
            if days := _days(folded[start:end], context, is_whole=is_whole):
                has_date, done = True, end
                yield start, end, days
                break
    if not has_date:
        yield row[0][0], row[-1][1], set()


def _days(said: str, context: Context, *, is_whole: bool) -> set[date]:
    """Bare numbers with a year of two figures are a date only if they are the whole of something."""
    terms = terms_of(_PARTING.sub(" ", said), context.vocabulary)
    months = [(at, term.removeprefix(MONTH)) for at, term in enumerate(terms) if term.startswith(MONTH)]
    numbers = [term for term in terms if term.isdecimal()]
    if len(months) > 1 or not numbers:
        return set()
    if months:
        cuts = [("".join(numbers[:cut]), "".join(numbers[cut:])) for cut in range(1, len(numbers))]
        # "March nineteen eighty five" has no day.
        if len(numbers) == 2 and numbers[0] == "19" and terms[months[0][0] + 1 :] == tuple(numbers):
            return set()
        before = "".join(term for term in terms[: months[0][0]] if term.isdecimal())
        cuts = [cut for cut in cuts if cut[0] == before] if before else cuts
        is_year_first = len(before) == 4 or terms.has("identity.YEAR_MARKS")
        readings = [
            (one, months[0][1], two) if is_year_first else (two, months[0][1], one) for one, two in cuts
        ]
    else:
        readings = [each for each in _readings(numbers, said, context) if is_whole or len(each[0]) == 4]
    days: set[date] = set()
    for year, month, day in readings:
        if re.fullmatch("(?:19|20)?[0-9]{2}", year) and max(len(month), len(day)) <= 2:
            century = 0 if len(year) == 4 else 2000 if int(year) < _PIVOT else 1900
            with suppress(ValueError):
                days.add(date(century + int(year), int(month), int(day)))
    return days


def _readings(numbers: list[str], said: str, context: Context) -> Iterator[tuple[str, str, str]]:
    """Each year, month and day that some numbers may be."""
    figures, vocabulary = "".join(numbers), context.vocabulary
    edges = [len("".join(numbers[:cut])) for cut in range(1, len(numbers))]
    cuts = list(combinations(edges, 2) if len(numbers) > 2 else _LAYOUTS.get(len(figures), ()))
    day_first = vocabulary["identity.DAY_FIRST"].search(f"{said} {context.question}")
    month_first = vocabulary["identity.MONTH_FIRST"].search(context.question)
    for one, two in cuts if len(figures) <= 8 else ():
        first, second, third = figures[:one], figures[one:two], figures[two:]
        if len(first) == 4:
            yield first, second, third
            continue
        if not day_first or int(second) > 12:
            yield third, first, second
        if not month_first or int(first) > 12:
            yield third, second, first


def find(context: Context) -> Iterator[Detailed]:
    vocabulary, folded = context.vocabulary, context.folded
    is_asked = bool(asked_for(context, [BIRTH_DATE]))
    if is_asked and context.is_field and _WHOLE_FIELD.fullmatch(folded):
        written = next((days for _, _, days in dates_in(context) if len(days) == 1), set())
        yield 0, len(folded), value_of(written, context.raw), False, ""
        return
    cue = vocabulary["identity.ASKS.birth_date identity.BIRTH_CUES"]
    may_be_bare = is_for_log(context) or (len(folded) <= _SHORT_TURN and not context.is_field)
    if not (
        is_asked or cue.search(folded) or (may_be_bare and vocabulary["identity.BIRTH_YEARS"].search(folded))
    ):
        return
    has_date, corrected_at = False, 0
    for start, end, days in dates_in(context):
        is_due = (is_asked and not has_date) or _is_cued(start, end, context) or 0 < corrected_at >= start - 4
        is_long_ago = bool(days) and max(days).year < _LONG_AGO
        if days:
            is_wanted = is_due or (
                is_long_ago and (is_asked or (may_be_bare and _is_bare(start, end, context)))
            )
        else:
            is_wanted = is_due and _is_part_of_date(start, end, context, is_correction=bool(corrected_at))
        if is_wanted:
            has_date, corrected_at = has_date or bool(days), taken_back_at(end, context)
            is_taken_back = corrected_at and vocabulary[_Shapes].piece.search(
                folded, corrected_at, corrected_at + 16
            )
            yield (
                start,
                end,
                value_of(days, context.raw[start:end]),
                len(days) != 1 or bool(is_taken_back),
                "",
            )


def value_of(days: set[date], said: str) -> str:
    return min(days).isoformat() if len(days) == 1 else said


def _is_cued(start: int, end: int, context: Context) -> bool:
    cue = "{identity.ASKS.birth_date identity.BIRTH_CUES}"
    before = context.vocabulary[cue + "(?:[^0-9.?!。\0]{0,24}|\\.:? )"]
    after = context.vocabulary[
        "[ ,]{0,2}(?:{pii.COPULAS} ?)?(?:{pii.COMMON_WORDS} )?(?:" + cue + "|{identity.AFTER_BIRTH_DATES})"
    ]
    return bool(
        before.ending(context.folded, max(0, start - _CUE_REACH), start) or after.match(context.folded, end)
    )


def _is_bare(start: int, end: int, context: Context) -> bool:
    """Whether a date long ago is given with nothing to say that it is the date of something else."""
    vocabulary, said = context.vocabulary, context.folded[start:end]
    if not (
        _IN_FIGURES.fullmatch(said) or vocabulary["identity.DATE_WORDS identity.YEAR_MARKS"].search(said)
    ):
        return False
    dating = vocabulary["{identity.OTHER_DATES}[ :]*(?:the |el )?"].ending(
        context.folded, max(0, start - 24), start
    )
    return is_for_log(context) or not (dating or context.asks("identity.OTHER_DATE_QUESTIONS"))


def _is_part_of_date(start: int, end: int, context: Context, *, is_correction: bool) -> bool:
    """A day without its year, a year alone, or a date that the recogniser garbled."""
    terms = terms_of(_PARTING.sub(" ", context.folded[start:end]), context.vocabulary)
    figures = "".join(filter(str.isdecimal, terms))
    if any(term.startswith(MONTH) for term in terms):
        return bool(figures)
    if is_correction or re.fullmatch("(?:19|20)[0-9]{2}", figures):
        return bool(figures)
    # Anything else that was asked for would be a better guess.
    is_all = len(context.folded) - (end - start) < 16 and not context.unit_follows(end)
    is_only = all(cue.kind not in context.vocabulary.table("pii.CUES") for cue in context.asked)
    return is_all and is_only and 3 <= len(figures) <= 9
