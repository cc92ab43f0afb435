"""Where a run of digits gives away a value in the vault."""

import re
from collections.abc import Iterator

from earguard.core.pii import Entry, Kind
from earguard.core.text.numbers import NumberRun

MIN_VALUE_DIGITS = 3
# Fewer digits than this may match by chance; this many are a telling part of a longer value.
TELLING_DIGITS = 6
LOCAL_PHONE_DIGITS = 7
_SHARED_DIGITS = 8
_NOT_DIGITS = re.compile(r"\D")


def digits_of(entry: Entry) -> str:
    """The number that a value is or is mostly made of, as an IBAN or a numeric mailbox is. Else ""."""
    # A phone's extension is usually left out when the number is said.
    value = entry.value.partition("x" if entry.kind == Kind.PHONE else "@")[0]
    digits = _NOT_DIGITS.sub("", value)
    if entry.kind in (Kind.EMAIL, Kind.SECRET) and digits != value:
        return ""
    fewest = TELLING_DIGITS if entry.kind == Kind.EMAIL else MIN_VALUE_DIGITS
    return digits if len(digits) >= fewest else ""


def places_of(value: str, kind: str, run: NumberRun) -> Iterator[tuple[int, int]]:
    """Offsets of the value, or of telling parts of it. They may overlap."""
    said = run.said
    if value in (said, run.digits) or (len(said) >= TELLING_DIGITS and said in value):
        yield run.start, run.end
        return
    groups = [(part[0], part[1]) for part in run.parts for _ in part[2]]  # each digit's place in the text
    for piece in _telling_pieces(value, kind):
        telling = len(piece) >= TELLING_DIGITS
        for first in _find_all(said, piece):
            last = first + len(piece) - 1
            # A short code counts only as whole groups: the order number 81234 doesn't give away "123".
            if telling or _are_whole_groups(groups, first, last):
                yield groups[first][0], groups[last][1]
        if telling and piece not in said and piece in run.digits:  # said with a self-correction
            yield run.start, run.end


def _telling_pieces(value: str, kind: str) -> set[str]:
    if kind == Kind.PHONE:
        # Its start is no secret: the business's own number may share all but the last digits.
        return {value[start:] for start in range(max(1, len(value) - LOCAL_PHONE_DIGITS + 1))}
    return {value[start : start + _SHARED_DIGITS] for start in range(max(1, len(value) - _SHARED_DIGITS + 1))}


def _find_all(text: str, piece: str) -> Iterator[int]:
    start = -1
    while (start := text.find(piece, start + 1)) >= 0:
        yield start


def _are_whole_groups(groups: list[tuple[int, int]], first: int, last: int) -> bool:
    begins_group = first == 0 or groups[first - 1] != groups[first]
    return begins_group and (last + 1 == len(groups) or groups[last + 1] != groups[last])
