"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from earguard.core.gate.patterns import or_end
from earguard.core.gate.private_digits import (
    LOCAL_PHONE_DIGITS,
    MIN_VALUE_DIGITS,
    TELLING_DIGITS,
    digits_of,
    places_of,
)
from earguard.core.gate.stage import CONTEXT_CHARS, Stage, context_before
from earguard.core.gate.wording import Wording
from earguard.core.pii import Entry, Kind, Vault, find_pii
from earguard.core.text.folding import fold
from earguard.core.text.number_words import NUMERALS, OPENERS
from earguard.core.text.numbers import NumberRun, number_tail, read_numbers

_NEVER_SPOKEN = (Kind.CARD, Kind.NATIONAL_ID)
_MIN_NEVER_SPOKEN_DIGITS = 9
_CURRENCY_SIGNS = tuple("$£€¥￥")
_QUANTITY = re.compile(r"\d+[.,:]\d{2,3}")
# To the number reader these end a run, but a speaker would only pause.
_PAUSES = re.compile(r"""[\r\n|"`“”]|(?<![A-Za-z])['‘’]""")

Hit = tuple[int, int, Entry]


@cache
def _may_start_number() -> re.Pattern[str]:
    """A digit, a number word, or the start of one at the end of the text."""
    words = groupby(sorted(word for word in OPENERS if word.isascii()), key=lambda word: word[0])
    rests = {initial: "|".join(or_end(word[1:]) for word in group) for initial, group in words}
    spoken = "|".join(f"(?<={initial})(?:{rest})" for initial, rest in rests.items())
    return re.compile(
        f"[0-9{NUMERALS}{''.join(rests)}](?:(?<![a-z])|(?<![a-z].)(?<![a-z]'.)(?:{spoken})(?![a-z]))"
    )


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
        view = _PAUSES.sub(" ", window[first:])
        tail = number_tail(view)
        released, stop = "", first + tail
        if stop < len(window) and not self._search(fold(window[max(0, stop - 2) :]), min(stop, 2)):
            stop = len(window)  # the "s" of "it's" is no start of "seven"
        for run in read_numbers(view[:tail]) if tail else ():
            hits = sorted(self._hits(window, first, run), key=lambda hit: (hit[0], -hit[1]))
            for begin, end, entry in hits:
                if begin >= start:
                    form = self._wording.known(entry, context_before(window, begin))
                    released += window[start:begin] + form
                start = max(start, end)
        self._before, self._held = context_before(window, stop), window[stop:]
        return released + window[start:stop]

    def _hits(self, window: str, offset: int, run: NumberRun) -> Iterator[Hit]:
        start, end = offset + run.start, offset + run.end
        if len(run.said) < MIN_VALUE_DIGITS:
            return
        values = [(value, entry) for entry in self._entries if (value := digits_of(entry))]
        if any(self._is_speakable(run.digits, value, entry) for value, entry in values):
            return
        is_quantity = window.endswith(_CURRENCY_SIGNS, 0, start) or _QUANTITY.fullmatch(window, start, end)
        for value, entry in values:
            if not self._wording.may_be_said(entry) and not (is_quantity and len(value) < TELLING_DIGITS):
                for first, last in places_of(value, entry.kind, run):
                    yield offset + first, offset + last, entry
        if len(run.said) >= _MIN_NEVER_SPOKEN_DIGITS:
            yield from _never_spoken(window, start, end)

    def _is_speakable(self, digits: str, value: str, entry: Entry) -> bool:
        return self._wording.may_be_said(entry) and len(digits) >= LOCAL_PHONE_DIGITS and digits in value


def _never_spoken(window: str, start: int, end: int) -> Iterator[Hit]:
    """Cards and identity numbers, judged with the words that introduced them."""
    before = context_before(window, start)
    check_letter = window[end] if window[end] in "xX" else ""
    offset = start - len(before)
    for span in find_pii(before + _PAUSES.sub(" ", window[start:end]) + check_letter):
        if span.kind in _NEVER_SPOKEN and offset + span.end > start:
            yield max(start, offset + span.start), offset + span.end, Entry("", span.kind, span.value)
