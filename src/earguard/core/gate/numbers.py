"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
from collections.abc import Iterator
from functools import cache

from earguard.core.gate.patterns import any_of
from earguard.core.gate.stage import CONTEXT_CHARS, Stage, context_before
from earguard.core.gate.wording import Wording
from earguard.core.pii import Entry, Kind, Vault, find_pii
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENERS
from earguard.core.text.numbers import NumberRun, number_tail, read_numbers

_NEVER_SPOKEN = (Kind.CARD, Kind.NATIONAL_ID)
_MIN_NEVER_SPOKEN_DIGITS = 9
_MIN_VALUE_DIGITS = 3
# A number that is wholly a part of a private one gives it away from this length on.
_MIN_PART_DIGITS = 6
_LOCAL_PHONE_DIGITS = 7
_SHARED_DIGITS = 8
_CURRENCY_SIGNS = tuple("$£€¥￥")
_QUANTITY = re.compile(r"\d+[.,:]\d{2,3}")
_NOT_DIGITS = re.compile(r"\D")
# To the number reader these end a run, but a speaker would only pause.
_PAUSES = str.maketrans('\r\n|"`“”', "       ")

Hit = tuple[int, int, Entry]


@cache
def _may_start_number() -> re.Pattern[str]:
    words = [word for word in OPENERS if word.isascii()]
    initials = "".join(sorted({word[0] for word in words}))
    return re.compile(f"[0-9{NUMERALS}{initials}](?<=[^a-z]|(?={any_of(words, or_start=True)}).)")


class Numbers(Stage):
    def __init__(self, vault: Vault, wording: Wording) -> None:
        self._wording = wording
        self._entries = vault.entries
        self._search = _may_start_number().search
        self._before = ""
        self._held = ""

    def feed(self, text: str) -> str:
        window, start = self._before + self._held + text, len(self._before)
        edge = window[max(0, start - 2) :]
        found = self._search(fold(edge), min(start, 2))
        if not found:
            self._before, self._held = window[-CONTEXT_CHARS:], ""
            return window[start:]
        return self._release(window, start, len(window) - len(edge) + found.start())

    @property
    def held_chars(self) -> int:
        return len(self._held)

    def _release(self, window: str, start: int, first: int) -> str:
        """Judge the complete numbers from `first` on, and hold an unfinished one."""
        view = window[first:].translate(_PAUSES)
        tail = number_tail(view)
        released, stop = "", first + tail
        if stop < len(window) and not self._search(fold(window[max(0, stop - 2) :]), min(stop, 2)):
            stop = len(window)  # the "s" of "it's" is no start of "seven"
        for run in read_numbers(view[:tail]) if tail else ():
            for begin, end, entry in sorted(
                self._hits(window, first, run), key=lambda hit: (hit[0], -hit[1])
            ):
                if begin >= start:
                    released += window[start:begin] + self._wording.known(
                        entry, context_before(window, begin)
                    )
                start = max(start, end)
        self._before, self._held = context_before(window, stop), window[stop:]
        return released + window[start:stop]

    def _hits(self, window: str, offset: int, run: NumberRun) -> Iterator[Hit]:
        start, end = offset + run.start, offset + run.end
        if len(run.said) < _MIN_VALUE_DIGITS:
            return
        values = [(_digits_of(entry), entry) for entry in self._entries]
        if any(self._is_speakable(run.digits, value, entry) for value, entry in values):
            return
        is_quantity = window.endswith(_CURRENCY_SIGNS, 0, start) or _QUANTITY.fullmatch(window, start, end)
        for value, entry in values:
            if not self._wording.may_be_said(entry) and not (is_quantity and len(value) < _MIN_PART_DIGITS):
                for first, last in _places(run, value, entry.kind):
                    yield offset + first, offset + last, entry
        if len(run.said) >= _MIN_NEVER_SPOKEN_DIGITS:
            yield from _never_spoken(window, start, end)

    def _is_speakable(self, digits: str, value: str, entry: Entry) -> bool:
        return self._wording.may_be_said(entry) and len(digits) >= _LOCAL_PHONE_DIGITS and digits in value


def _digits_of(entry: Entry) -> str:
    """The number that a value is, or is mostly made of."""
    value = entry.value.partition("@")[0]
    digits = _NOT_DIGITS.sub("", value)
    if entry.kind in (Kind.EMAIL, Kind.SECRET) and digits != value:
        return ""
    return (
        digits if len(digits) >= (_MIN_PART_DIGITS if entry.kind == Kind.EMAIL else _MIN_VALUE_DIGITS) else ""
    )


def _places(run: NumberRun, value: str, kind: str) -> Iterator[tuple[int, int]]:
    """Where a run gives a private value away."""
    said = run.said
    if not value:
        return
    if value in (said, run.digits) or (len(said) >= _MIN_PART_DIGITS and said in value):
        yield run.start, run.end
        return
    owners = [(part[0], part[1]) for part in run.parts for _ in part[2]]  # each digit's place in the text
    for piece in _telling_pieces(value, kind):
        for found in _find_all(said, piece):
            first, last = found, found + len(piece) - 1
            # A short code counts only as whole groups: "123" isn't given away by the order number 81234.
            if len(piece) >= _MIN_PART_DIGITS or _whole_parts(owners, first, last):
                yield owners[first][0], owners[last][1]
        if piece not in said and len(piece) >= _MIN_PART_DIGITS and piece in run.digits:
            yield run.start, run.end


def _telling_pieces(value: str, kind: str) -> set[str]:
    if kind == Kind.PHONE:
        # Its start is no secret: the business's own number may share all but the last digits.
        return {value[start:] for start in range(max(1, len(value) - _LOCAL_PHONE_DIGITS + 1))}
    return {value[start : start + _SHARED_DIGITS] for start in range(max(1, len(value) - _SHARED_DIGITS + 1))}


def _find_all(text: str, piece: str) -> Iterator[int]:
    start = -1
    while (start := text.find(piece, start + 1)) >= 0:
        yield start


def _whole_parts(owners: list[tuple[int, int]], first: int, last: int) -> bool:
    return (
        owners[first] not in owners[max(0, first - 1) : first]
        and owners[last] not in owners[last + 1 : last + 2]
    )


def _never_spoken(window: str, start: int, end: int) -> Iterator[Hit]:
    """Cards and identity numbers, judged with the words that introduced them."""
    before = context_before(window, start)
    check_letter = window[end] if window[end] in "xX" else ""
    offset = start - len(before)
    for span in find_pii(before + window[start:end].translate(_PAUSES) + check_letter):
        if span.kind in _NEVER_SPOKEN and offset + span.end > start:
            yield max(start, offset + span.start), offset + span.end, Entry("", span.kind, span.value)
