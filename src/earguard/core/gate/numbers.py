"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
import string
from collections.abc import Iterator

from earguard.core.gate.early_words import INITIALS, LOOKALIKES, early_word, end_of_soundalike
from earguard.core.gate.number_starts import (
    CURRENCY_SIGNS,
    LONGEST_WORD,
    OTHER_MARKS,
    PAUSES,
    first_that_matters,
    may_start_number,
)
from earguard.core.gate.private_digits import MIN_NEVER_SPOKEN_DIGITS, TELLING_DIGITS, KnownNumbers, places_of
from earguard.core.gate.stage import CONTEXT_CHARS, Windowed, context_before
from earguard.core.gate.unknown_numbers import never_spoken
from earguard.core.gate.wording import Wording
from earguard.core.languages import gather
from earguard.core.pii import Entry
from earguard.core.text import number_words
from earguard.core.text.folding import fold
from earguard.core.text.numbers import NumberRun, number_tail, read_numbers

_QUANTITY = re.compile(r"\d+[.,:]\d{2,3}")
_LOOK_BEHIND = 2
_REST_OF_WORD = re.compile(r"(?<=[A-Za-z])[A-Za-z]+")
_OH = f"(?<![a-z])(?:{'|'.join(gather('numbers', 'ZEROS'))})(?![a-z])"
_OHS_BEFORE = re.compile(rf"(?:{_OH}\W{{1,3}}){{1,5}}\Z", re.IGNORECASE)
_OHS_AFTER = re.compile(f"(?:[ {re.escape(number_words.PAUSES)}]{{1,3}}{_OH})+")

Hit = tuple[int, int, Entry]


class Numbers(Windowed):
    def __init__(self, known: KnownNumbers, wording: Wording, before: str) -> None:
        self._known, self._wording = known, wording
        self._start = may_start_number()
        self._window = before[-CONTEXT_CHARS - LONGEST_WORD :]
        self._open = len(self._window.rstrip(string.ascii_letters))
        self._spoken = len(self._window)

    def feed(self, text: str) -> str:
        window, start = self._window + text, self._spoken
        edge = self._open - _LOOK_BEHIND if self._open > _LOOK_BEHIND else 0
        view = window[:edge] + OTHER_MARKS.sub(",", _paused(window[edge:]))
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

    def rest_of_word(self) -> str:
        """The "ty" of a held "forty", whose "for" didn't wait."""
        found = _REST_OF_WORD.match(self._window, self._spoken)
        return found[0] if found else ""

    def _open_at(self, view: str, start: int, end: int) -> int:
        """Where the number begins that is still in progress at `end`, if one is."""
        found = self._start.search(view, start + number_tail(view[start:end]))
        return found.start() if found else end

    def _replace(self, window: str, view: str, first: int, last: int, start: int) -> tuple[str, int]:
        """The speech from `start` to the last hit among these complete numbers, and where that hit ends."""
        released, previous = "", first
        for run in read_numbers(view[first:last]) if last > first else ():
            if hits := sorted(self._hits(window, view, first, run), key=lambda hit: (hit[0], -hit[1])):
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

    def _hits(self, window: str, view: str, offset: int, run: NumberRun) -> Iterator[Hit]:
        """A private value is followed across any mark. A list of times is no card, though."""
        if not self._may_tell(run):
            return
        yield from self._private_hits(window, view, offset, run)
        start, parts = offset + run.start, [run]
        if OTHER_MARKS.search(text := _paused(window[start : offset + run.end])):
            offset, parts = start, list(filter(self._may_tell, read_numbers(text)))
            for part in parts:
                yield from self._private_hits(window, view, offset, part)
        for part in parts:
            if len(part.said) >= MIN_NEVER_SPOKEN_DIGITS:
                yield from never_spoken(window, offset + part.start, offset + part.end)

    def _may_tell(self, run: NumberRun) -> bool:
        known = self._known
        return len(run.said) >= known.fewest_digits and not known.may_be_said(run.digits, self._wording)

    def _private_hits(self, window: str, view: str, offset: int, run: NumberRun) -> Iterator[Hit]:
        start, end = offset + run.start, offset + run.end
        is_quantity = window.endswith(CURRENCY_SIGNS, 0, start) or _QUANTITY.fullmatch(window, start, end)
        for value, entry in self._known.private:
            if is_quantity and len(value) < TELLING_DIGITS:
                continue
            for first, last in places_of(value, entry.kind, run):
                yield offset + first, offset + last, entry
            if run.said in value and value in _with_ohs(window, view, start, end, run.said):
                yield start, end, entry


def _with_ohs(window: str, view: str, start: int, end: int, digits: str) -> str:
    """The reader leaves out an "oh" that a mark sets off at either end: "oh, four, eight"."""
    before, after = _OHS_BEFORE.search(context_before(window, start)), _OHS_AFTER.match(view, end)
    leading, trailing = ("0" * len(re.findall(_OH, ohs[0].lower())) if ohs else "" for ohs in (before, after))
    return leading + digits + trailing


def _paused(text: str) -> str:
    return PAUSES.sub(" ", fold(text))
