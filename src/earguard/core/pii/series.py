"""Several small numbers in a row that only sound like one long one."""

import re
from itertools import pairwise

from earguard.core.text.number_words import SOUNDALIKE
from earguard.core.text.numbers import NumberRun

# Many end in 12345678, but nobody counts from 1 to 3 to 8.
_CHINESE_MOBILE = re.compile(r"1[3-9][0-9]{9}")
_YEARS = re.compile(r"(?:(?:19|20)[0-9]{2}2?)+")
_TENNIS_SETS = re.compile(r"(?:6[0-47]|[0-47]6|75|57){3,5}")
# Hours and round minutes, with a space after each group: "9 15 9 45 " or "915 945 ".
_TIMES = re.compile(r"(?:(?:1[0-9]|2[0-3]|[1-9]) ?(?:[1-5][05]|00) ){2,}(?:(?:1[0-2]|[1-9]) )?")


def is_series(run: NumberRun) -> bool:
    """Years, scores, times, counting, or a list in rising order."""
    if len(run.parts) < 2 or (len(run.parts) == len(run.digits) and _CHINESE_MOBILE.fullmatch(run.digits)):
        return False
    if _YEARS.fullmatch(run.digits) or _TENNIS_SETS.fullmatch(run.digits):
        return True
    if len(run.parts) < len(run.digits):
        groups = [digits for _, _, digits, role in run.parts if digits and role != SOUNDALIKE]
        if _TIMES.fullmatch(" ".join(groups) + " "):
            return True
    values = [int(part[2]) for part in run.parts if 0 < len(part[2]) < 5]
    if len(values) < 3 or len(values) < len(run.parts) - 1:
        return False
    steps = [after - before for before, after in pairwise(values)]
    return (len(values) >= 5 and min(steps) > 0) or _is_counting(steps)


def _is_counting(steps: list[int]) -> bool:
    """Mostly even steps, as in a countdown or a dance class."""
    usual = max(steps[:3], key=steps.count)
    return usual != 0 and steps.count(usual) >= (0.7 if abs(usual) == 1 else 1) * len(steps)
