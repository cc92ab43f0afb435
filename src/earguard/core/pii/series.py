"""Several small numbers in a row that only sound like one long one."""

import re
from collections.abc import Sequence
from operator import sub

from earguard.core.text.number_words import SOUNDALIKE
from earguard.core.text.numbers import NumberRun

# Many end in 12345678, but nobody counts from 1 to 3 to 8.
_CHINESE_MOBILE = re.compile(r"1[3-9][0-9]{9}")
_YEARS_OR_TENNIS_SETS = re.compile(r"(?:(?:19|20)[0-9]{2}2?)+|(?:6[0-47]|[0-47]6|75|57){3,5}")
# Hours and round minutes, with a space after each group: "9 15 9 45 " or "915 945 ".
_TIMES = re.compile(r"(?:(?:1[0-9]|2[0-3]|[1-9]) ?(?:[1-5][05]|00) ){2,}(?:(?:1[0-2]|[1-9]) )?")


def is_series(run: NumberRun) -> bool:
    """Years, scores, times, counting, or a list in rising order."""
    if run.size < 2 or (run.size == len(run.digits) and _CHINESE_MOBILE.fullmatch(run.digits)):
        return False
    if _YEARS_OR_TENNIS_SETS.fullmatch(run.digits):
        return True
    if run.size == len(run.digits) and not run.is_corrected:
        return _is_ordered(run.digits.encode())
    if run.size < len(run.digits):
        groups = (
            run.groups if run.plain else [part[2] for part in run.parts if part[2] and part[3] != SOUNDALIKE]
        )
        if _TIMES.fullmatch(" ".join(groups) + " "):
            return True
    values = [int(group) for group in run.groups if 0 < len(group) < 5]
    return len(values) >= run.size - 1 and _is_ordered(values)


def _is_ordered(values: Sequence[int]) -> bool:
    """Rising, or in mostly even steps, as in a countdown or a dance class."""
    if len(values) < 3:
        return False
    steps = list(map(sub, values[1:], values))
    if len(values) >= 5 and steps[0] > 0 and steps[1] > 0 and min(steps) > 0:
        return True
    for usual in steps[:3]:
        if usual and steps.count(usual) >= (0.7 if abs(usual) == 1 else 1) * len(steps):
            return True
    return False
