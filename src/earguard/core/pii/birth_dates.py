"""A Chinese resident number whose middle is said as the date that it is: 310104 1988年6月15日 2437."""

import re

from earguard.core.pii import shapes
from earguard.core.pii.words import either, listed
from earguard.core.text.number_words import NUMBER
from earguard.core.text.numbers import NumberRun, run_of

_DATE_MARK = re.compile(rf" ?{either(listed('DATE_MARKS'))}[ ,、]{{0,2}}")
# The region's digits, or those and the year's.
_OPENINGS = (6, 10)
_MOST_RUNS = 5


def with_birth_dates_joined(runs: list[NumberRun], text: str) -> list[NumberRun]:
    """`runs`, with those that make such a number as one."""
    for run in runs[:-1]:
        if len(run.digits) in _OPENINGS:
            break
    else:
        return runs
    joined, index = [], 0
    while index < len(runs):
        run, used = runs[index], 1
        if len(run.digits) in _OPENINGS:
            run, used = _joined(runs[index : index + _MOST_RUNS], text) or (run, used)
        joined.append(run)
        index += used
    return joined


def _joined(runs: list[NumberRun], text: str) -> tuple[NumberRun, int] | None:
    """The number, and how many of `runs` it takes."""
    whole = runs[0]
    for used, run in enumerate(runs[1:], 2):
        if not _DATE_MARK.fullmatch(text, whole.end, run.start):
            break
        # June is 06.
        padding = [(run.start, run.start, "0", NUMBER)] if len(run.digits) in (1, 5) else []
        whole = run_of([*whole.parts, *padding, *run.parts])
        if len(whole.digits) > 14 and shapes.starts_like_resident_id(whole.digits):
            return whole, used
    return None
