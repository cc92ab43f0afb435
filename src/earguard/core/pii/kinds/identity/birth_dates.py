"""Birth dates. A value is the ISO date, or else the words, if they don't make exactly one day."""

import re
from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.amending import amended
from earguard.core.pii.kinds.identity.asking import BIRTH_DATE, asked_for, asks_for_number
from earguard.core.pii.kinds.identity.days import IN_FIGURES, YEAR, Stretch, stretches_in, terms_in
from earguard.core.pii.kinds.identity.words import is_for_log, taken_back_at
from earguard.core.pii.kinds.record import Detailed
from earguard.core.text.terms import MONTH

_LONG_AGO = 2016
_SHORT_TURN, _REACH, _LONGEST_DATE, _MOST_BESIDE = 200, 40, 120, 24
_WHOLE_FIELD = re.compile(r"[\w ,./:+-]{0,40}[0-9][\w ,./:+-]{0,40}")
_CUE = "{identity.ASKS.birth_date identity.BIRTH_CUES}"
_CLUE = _CUE + "|{identity.DATE_MARKS}{identity.AFTER_BIRTH_DATES}"
_JUST_BEFORE = _CUE + "(?:{identity.LINKS}|[ ,.:=\"'-]|{identity.LEADS identity.BIRTH_LINKS}){0,10}"
_JUST_AFTER = (
    "[ ,]{0,2}(?:{pii.COPULAS} (?:{pii.COMMON_WORDS} )?(?:date of )?"
    + _CUE
    + "|{identity.AFTER_BIRTH_DATES})"
)


def find(context: Context) -> Iterator[Detailed]:
    vocabulary, folded = context.vocabulary, context.folded
    is_asked = bool(asked_for(context, [BIRTH_DATE]))
    if is_asked and context.is_field and _WHOLE_FIELD.fullmatch(folded):
        days = next((each.days for each in stretches_in(context) if each.days), frozenset())
        yield _found(Stretch(0, len(folded), days), context, is_unsure=False)
        return
    may_be_bare = is_for_log(context) or (len(folded) <= _SHORT_TURN and not context.is_field)
    is_clued = vocabulary[_CLUE].search(folded) or (
        may_be_bare and vocabulary["identity.BIRTH_YEARS"].search(folded)
    )
    stretches = list(stretches_in(context)) if is_asked or is_clued else []
    # A text that is masked a second time has had its answer.
    is_due, corrected_at = is_asked and "[BIRTH_DATE" not in context.raw, 0
    for place, stretch in enumerate(stretches, 1):
        is_correction = 0 < corrected_at <= stretch.start <= corrected_at + 4
        if is_correction and len(days := stretches[place - 2].days) == 1:
            new = amended(min(days), stretch, context)
            stretch = stretch._replace(days=frozenset([new])) if new else stretch
        if is_correction or is_due or _is_cued(stretch, context):
            is_wanted = bool(stretch.days) or is_correction or _is_part_of_date(stretch, context)
        elif is_for_log(context):
            is_wanted = _may_be_long_ago(stretch, context) or _is_near_cue(stretch, context)
        else:
            is_old = bool(stretch.days) and max(stretch.days).year < _LONG_AGO
            is_wanted = is_old and (is_asked or _is_unexplained(stretch, context, may_be_bare=may_be_bare))
        if is_wanted:
            is_due, corrected_at = is_due and not stretch.days, taken_back_at(stretch.end, context)
            is_taken_back = any(0 < corrected_at >= other.start - 4 for other in stretches[place : place + 1])
            yield _found(stretch, context, is_unsure=len(stretch.days) != 1 or is_taken_back)


def _found(stretch: Stretch, context: Context, *, is_unsure: bool) -> Detailed:
    start, end, days = stretch
    return start, end, min(days).isoformat() if len(days) == 1 else context.raw[start:end], is_unsure, ""


def _is_cued(stretch: Stretch, context: Context) -> bool:
    vocabulary, folded = context.vocabulary, context.folded
    before = vocabulary[_JUST_BEFORE].ending(folded, max(0, stretch.start - _REACH), stretch.start)
    return bool(before or vocabulary[_JUST_AFTER].match(folded, stretch.end))


def _is_near_cue(stretch: Stretch, context: Context) -> bool:
    cue = context.vocabulary[_CUE].search(context.folded, max(0, stretch.start - _REACH), stretch.start)
    return bool(cue and stretch.days)


def _may_be_long_ago(stretch: Stretch, context: Context) -> bool:
    """For logs, a year long ago with two more parts will do, even if they make no day."""
    start, end, _ = stretch
    has_year = end - start <= _LONGEST_DATE and context.vocabulary["identity.BIRTH_YEARS"].search(
        context.folded, start, end
    )
    return bool(has_year) and len(terms_in(start, end, context).bare()) > 2


def _is_unexplained(stretch: Stretch, context: Context, *, may_be_bare: bool) -> bool:
    """Whether a date long ago is given with nothing to say that it is the date of something else."""
    vocabulary, folded, (start, end, _) = context.vocabulary, context.folded, stretch
    if _is_near_cue(stretch, context):
        return True
    is_marked = vocabulary["identity.DATE_WORDS identity.YEAR_MARKS"].search(folded, start, end)
    if not (may_be_bare and (is_marked or IN_FIGURES.fullmatch(folded, start, end))):
        return False
    dating = vocabulary["{identity.OTHER_DATES}[ :]*(?:{pii.ARTICLES} )?"].ending(
        folded, max(0, start - _REACH), start
    )
    # In 我是八五年三月的, the date is the speaker's own.
    is_own = vocabulary["identity.INTRODUCTIONS"].ending(folded, max(0, start - _REACH), start)
    return not ((dating and not is_own) or context.asks("identity.OTHER_DATE_QUESTIONS"))


def _is_part_of_date(stretch: Stretch, context: Context) -> bool:
    """A day without its year, a year alone, or a date that the recogniser garbled."""
    start, end, _ = stretch
    if end - start > _LONGEST_DATE:
        return False
    terms = terms_in(start, end, context)
    figures = "".join(filter(str.isdecimal, terms))
    if any(term.startswith(MONTH) for term in terms) or terms.has("identity.UNREAD_DATE_WORDS"):
        return bool(figures)
    if any(map(YEAR.fullmatch, (figures, *terms))) and len(figures) < 10:
        return True
    if len(context.folded) - (end - start) > _MOST_BESIDE or context.unit_follows(end):
        return False
    is_short_part = terms.has("values.DAY_MARKS") or (
        len(figures) == 2 and context.asks("identity.YEAR_WORDS")
    )
    is_long_enough = len(figures) > 2 or (is_short_part and not context.words_after(end))
    return is_long_enough and len(figures) < 10 and not asks_for_number(context)
