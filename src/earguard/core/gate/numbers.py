"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
import string
from collections.abc import Iterator

from earguard.core.gate.early_words import INITIALS, LOOKALIKES, early_word, end_of_soundalike
from earguard.core.gate.number_starts import LONGEST_WORD, PAUSES, first_that_matters, may_start_number
from earguard.core.gate.private_digits import MIN_NEVER_SPOKEN_DIGITS, TELLING_DIGITS, KnownNumbers, places_of
from earguard.core.gate.stage import CONTEXT_CHARS, Stage, context_before
from earguard.core.gate.wording import Wording
from earguard.core.pii import Entry, Kind, find_pii
from earguard.core.text.folding import fold
from earguard.core.text.numbers import NumberRun, number_tail, read_numbers

_NEVER_SPOKEN = (Kind.CARD, Kind.NATIONAL_ID)
_CURRENCY_SIGNS = tuple("$£€¥￥")
_QUANTITY = re.compile(r"\d+[.,:]\d{2,3}")
_LOOK_BEHIND = 2

Hit = tuple[int, int, Entry]


class Numbers(Stage):
    def __init__(self, known: KnownNumbers, wording: Wording, before: str) -> None:
        self._known, self._wording = known, wording
        self._start = may_start_number()
        # Some context, and then from `_open` on a number that may grow, perhaps spoken in part.
        self._window = before[-CONTEXT_CHARS - LONGEST_WORD :]
        self._open = len(self._window.rstrip(string.ascii_letters))
        self._spoken = len(self._window)

    def feed(self, text: str) -> str:
        window, start = self._window + text, self._spoken
        edge = self._open - _LOOK_BEHIND if self._open > _LOOK_BEHIND else 0
        view = window[:edge] + PAUSES.sub(" ", fold(window[edge:]))
        first, is_open = first_that_matters(view, self._open, self._known.fewest_digits, self._start)
        released = ""
        if not is_open:
            complete, first = first, self._open_at(view, first, len(view))
            released, start = self._replace(window, view, complete, first, start)
        cut = self._end_of_early(window, view, first) if view[first : first + 1] in INITIALS else first
        cut = cut if cut > start else start
        dropped = first - CONTEXT_CHARS if first > CONTEXT_CHARS else 0
        self._window, self._open, self._spoken = window[dropped:], first - dropped, cut - dropped
        return released + window[start:cut]

    @property
    def held_chars(self) -> int:
        return len(self._window) - self._open

    @property
    def is_idle(self) -> bool:
        return len(self._window) == self._open

    def _open_at(self, view: str, start: int, end: int) -> int:
        """Where the number begins that is still in progress at `end`, if one is."""
        found = self._start.search(view, start + number_tail(view[start:end]))
        return found.start() if found else end

    def _replace(self, window: str, view: str, first: int, last: int, start: int) -> tuple[str, int]:
        """The speech from `start` to the last hit among these complete numbers, and where that hit ends."""
        released, previous = "", first
        for run in read_numbers(view[first:last]) if last > first else ():
            if hits := sorted(self._hits(window, first, run), key=lambda hit: (hit[0], -hit[1])):
                # The "on" of "one" may have been spoken, so it always is, however the reply was cut.
                early = self._end_of_early(window, view, self._open_at(view, previous, first + run.end))
            for begin, end, entry in hits:
                if (cut := max(begin, early)) >= start:
                    form = self._wording.known(entry, context_before(window, cut))
                    in_word = cut > begin and window[cut - 1] in string.ascii_letters
                    released += window[start:cut] + " " * bool(in_word and form) + form
                start = max(start, cut, end)
            previous = first + run.end
        return released, start

    def _end_of_early(self, window: str, view: str, start: int) -> int:
        """How much of a number doesn't wait: an everyday word, and what follows it up to a digit."""
        word = early_word(window, view, start, self._known.private)
        end = start + len(word)
        if not word or word in LOOKALIKES:
            return end
        found = self._start.search(view, end)
        second = found.start() if found else len(view)
        word = early_word(window, view, second, self._known.private, among=LOOKALIKES)
        return end_of_soundalike(view, end, second) or second + len(word)

    def _hits(self, window: str, offset: int, run: NumberRun) -> Iterator[Hit]:
        start, end = offset + run.start, offset + run.end
        if len(run.said) < self._known.fewest_digits or self._known.may_be_said(run.digits, self._wording):
            return
        is_quantity = window.endswith(_CURRENCY_SIGNS, 0, start) or _QUANTITY.fullmatch(window, start, end)
        for value, entry in self._known.private:
            if not (is_quantity and len(value) < TELLING_DIGITS):
                for first, last in places_of(value, entry.kind, run):
                    yield offset + first, offset + last, entry
        if len(run.said) >= MIN_NEVER_SPOKEN_DIGITS:
            yield from _never_spoken(window, start, end)


def _never_spoken(window: str, start: int, end: int) -> Iterator[Hit]:
    """Cards and identity numbers, judged with the words that introduced them."""
    before = context_before(window, start)
    check_letter = window[end] if window[end] in "xX" else ""
    offset = start - len(before)
    for span in find_pii(before + PAUSES.sub(" ", window[start:end]) + check_letter):
        if span.kind in _NEVER_SPOKEN and offset + span.end > start:
            yield max(start, offset + span.start), offset + span.end, Entry("", span.kind, span.value)
