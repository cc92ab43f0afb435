"""Where a run of digits gives away a value in the vault."""

import re
from collections.abc import Iterable, Iterator

from earguard.core.gate.wording import Wording
from earguard.core.pii import Entry, Kind, Vault
from earguard.core.text.numbers import NumberRun

MIN_VALUE_DIGITS = 3
# Fewer digits than this may match by chance; this many are a telling part of a longer value.
TELLING_DIGITS = 6
LOCAL_PHONE_DIGITS = 7
_SHARED_DIGITS = 8
MIN_NEVER_SPOKEN_DIGITS = 9
_WORDED_KINDS = (Kind.EMAIL, Kind.SECRET)
_NOT_DIGITS = re.compile(r"\D")


class KnownNumbers:
    """The numbers in a vault."""

    def __init__(self, vault: Vault, private: Iterable[Entry]) -> None:
        self._vault = vault
        self.private: list[tuple[str, Entry]] = []
        self.fewest_digits = MIN_NEVER_SPOKEN_DIGITS  # a run with fewer gives nothing away
        for entry in private:
            if value := digits_of(entry):
                self.private.append((value, entry))
                # Zeros at its ends may be said as "oh", which isn't always read as a digit.
                self.fewest_digits = min(self.fewest_digits, len(value.strip("0")), TELLING_DIGITS)

    def may_be_said(self, digits: str, wording: Wording) -> bool:
        speakable = filter(wording.may_be_said, self._vault.entries)
        return len(digits) >= LOCAL_PHONE_DIGITS and any(digits in digits_of(entry) for entry in speakable)


def digits_of(entry: Entry) -> str:
    """The number that a value is or is mostly made of, as an IBAN or a numeric mailbox is. Else ""."""
    value = entry.value
    if not value.isdecimal():
        # A phone's extension is usually left out when the number is said.
        value = value.partition("x" if entry.kind == Kind.PHONE else "@")[0]
        if entry.kind in _WORDED_KINDS and not value.isdecimal():
            return ""
        value = _NOT_DIGITS.sub("", value)
    is_telling = len(value) >= TELLING_DIGITS or (len(value) >= MIN_VALUE_DIGITS and entry.kind != Kind.EMAIL)
    return value if is_telling else ""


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
