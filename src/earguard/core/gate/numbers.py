"""Numbers are held until they are complete. Private ones, cards and identity numbers are then replaced."""

import re
import string
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from earguard.core.gate.patterns import closing_cue, or_end
from earguard.core.gate.private_digits import (
    LOCAL_PHONE_DIGITS,
    MIN_VALUE_DIGITS,
    TELLING_DIGITS,
    digits_of,
    places_of,
)
from earguard.core.gate.stage import CONTEXT_CHARS, Beginning, Stage, context_before
from earguard.core.gate.wording import Wording
from earguard.core.languages import gather
from earguard.core.pii import Entry, Kind, Vault, find_pii
from earguard.core.text.folding import fold, forms_of
from earguard.core.text.number_words import MEANINGS, NUMBER, NUMERALS, OPENERS, REPEAT
from earguard.core.text.numbers import NumberRun, number_tail, read_numbers

_NEVER_SPOKEN = (Kind.CARD, Kind.NATIONAL_ID)
_MIN_NEVER_SPOKEN_DIGITS = 9
_CURRENCY_SIGNS = tuple("$£€¥￥")
_QUANTITY = re.compile(r"\d+[.,:]\d{2,3}")
# To the number reader these end a run, but a speaker would only pause.
_PAUSES = re.compile(r"""[\r\n|"`“”]|(?<![A-Za-z])['‘’]""")
# "For" is the start of "forty". Each such word, and the number words that it starts.
_LOOKALIKES = {
    word: [opener for opener in OPENERS if opener.startswith(word)]
    for word in gather("gate", "STARTS_OF_NUMBER_WORDS")
}
_LEAD_CHARS = 16
_LONGEST_WORD = max(map(len, OPENERS))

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


def beginnings() -> list[Beginning]:
    figures = [Beginning(char, starts_word=False) for char in forms_of(string.digits + NUMERALS)]
    return figures + [Beginning(word, ends_word=True) for word in OPENERS if word.isascii()]


class Numbers(Stage):
    def __init__(self, vault: Vault, wording: Wording, before: str) -> None:
        self._wording = wording
        self._entries = vault.entries
        self._search = _may_start_number().search
        self._before = before[-CONTEXT_CHARS:]
        self._held = ""
        # How much of `_before` is a word that didn't wait, and may yet turn out to begin a number.
        self._unsettled = 0

    def feed(self, text: str) -> str:
        window, start = self._before + self._held + text, len(self._before)
        lead, self._unsettled = start - self._unsettled, 0
        edge = window[lead - 2 :] if lead > 2 else window
        found = self._search(edge.lower() if edge.isascii() else fold(edge), 2 if lead > 2 else lead)
        if not found:
            self._before, self._held = window[-CONTEXT_CHARS:], ""
            return window[start:]
        return self._release(window, start, len(window) - len(edge) + found.start())

    @property
    def held_chars(self) -> int:
        return len(self._held)

    @property
    def is_idle(self) -> bool:
        return not (self._held or self._unsettled)

    def _release(self, window: str, start: int, first: int) -> str:
        """Judge the complete numbers from `first` on, and hold an unfinished one."""
        if len(window) - first < _LONGEST_WORD and self._never_waits(fold(window[first:]), window, first):
            self._before, self._held, self._unsettled = window[-CONTEXT_CHARS:], "", len(window) - first
            return window[start:]
        view = _PAUSES.sub(" ", window[first:])
        tail = number_tail(view)
        released, stop = "", first + tail
        if stop < len(window) and not self._search(fold(window[max(0, stop - 2) :]), min(stop, 2)):
            stop = len(window)  # the "s" of "it's" is no start of "seven"
        for run in read_numbers(view[:tail]) if tail else ():
            hits = sorted(self._hits(window, first, run), key=lambda hit: (hit[0], -hit[1]))
            for begin, end, entry in hits:
                # The "on" of "one" may have been spoken, so it always is, however the reply was cut.
                spoken = self._early_letters(window, begin) if begin == first + run.start else 0
                if begin + spoken >= start:
                    form = self._wording.known(entry, context_before(window, begin + spoken))
                    released += window[start : begin + spoken] + " " * bool(spoken and form) + form
                start = max(start, end)
        cut = max(stop + self._early_letters(window, stop), start)
        self._before, self._held = context_before(window, cut), window[cut:]
        self._unsettled = max(cut - stop, 0)
        return released + window[start:cut]

    def _never_waits(self, word: str, window: str, position: int) -> bool:
        """Whether `word` is an ordinary one that is unlikely to grow into the start of a private value."""
        if word not in _LOOKALIKES:
            return False
        if closing_cue("NUMBER_LEADS").search(window, max(0, position - _LEAD_CHARS), position):
            return False
        private = (entry for entry in self._entries if not self._wording.may_be_said(entry))
        return not any(_may_begin(entry, opener) for entry in private for opener in _LOOKALIKES[word])

    def _early_letters(self, window: str, position: int) -> int:
        """How many letters from `position` are spoken without waiting."""
        word = fold(window[position : position + _LONGEST_WORD])
        starts = (start for start in _LOOKALIKES if word.startswith(start))
        return next((len(start) for start in starts if self._never_waits(start, window, position)), 0)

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


def _may_begin(entry: Entry, number_word: str) -> bool:
    role, digits = MEANINGS[number_word]
    if role not in (NUMBER, REPEAT) or not (value := digits_of(entry)):
        return False
    if role == REPEAT:
        return value.startswith(value[0] * int(digits))
    # A card or code may be said in pairs, as "forty-two". A phone doesn't start that way.
    return value.startswith(digits if entry.kind == Kind.PHONE else digits[0])


def _never_spoken(window: str, start: int, end: int) -> Iterator[Hit]:
    """Cards and identity numbers, judged with the words that introduced them."""
    before = context_before(window, start)
    check_letter = window[end] if window[end] in "xX" else ""
    offset = start - len(before)
    for span in find_pii(before + _PAUSES.sub(" ", window[start:end]) + check_letter):
        if span.kind in _NEVER_SPOKEN and offset + span.end > start:
            yield max(start, offset + span.start), offset + span.end, Entry("", span.kind, span.value)
