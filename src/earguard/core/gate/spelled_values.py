"""Private values with letters in them (e-mails, IBANs, passwords) become their safe form."""

import re
from collections.abc import Iterator

from earguard.core.gate.spelling import (
    Beginnings,
    Target,
    everyday_starts,
    fold,
    may_begin_with,
    symbols_of,
    trace,
)
from earguard.core.gate.stage import WAIT, Check, Swap, Verdict, context_before
from earguard.core.gate.wording import Wording
from earguard.core.pii import Entry, Kind

_MIN_SYMBOLS = 4
_MIN_MAILBOX_SYMBOLS = 6
_MIN_TELLING_SYMBOLS = 8


def spelled_values(private: list[Entry], wording: Wording) -> "SpelledValues | None":
    targets = [
        (target, entry) for entry in private if not entry.value.isdigit() for target in _targets(entry)
    ]
    return SpelledValues(targets, wording) if targets else None


def _targets(entry: Entry) -> Iterator[Target]:
    mailbox, at, domain = entry.value.rpartition("@")
    if entry.kind == Kind.EMAIL and at:
        # "Jamie Lee" is only a name. "Jamie Lee at example" and "jamie dot lee" give the address away.
        head = (symbols_of(mailbox) or mailbox) + at
        yield Target(head + symbols_of(domain), len(head + symbols_of(domain.partition(".")[0])))
        if not mailbox.isalpha() and len(marked := symbols_of(mailbox, keep="._+")) >= _MIN_MAILBOX_SYMBOLS:
            yield Target(marked, len(marked))
    elif entry.kind == Kind.SECRET or not symbols_of(entry.value).isdigit():
        symbols = symbols_of(entry.value)
        if len(symbols) < _MIN_SYMBOLS:  # a password that is mostly marks is known by those
            symbols = "".join(map(fold, "".join(entry.value.split())))
        if len(symbols) >= _MIN_SYMBOLS:
            yield Target(symbols, min(len(symbols), max(_MIN_TELLING_SYMBOLS, len(symbols) * 2 // 3)))


class SpelledValues(Check):
    candidates: Beginnings

    def __init__(self, targets: list[tuple[Target, Entry]], wording: Wording) -> None:
        self.candidates = Beginnings(target.symbols for target, _ in targets)
        self._targets = targets
        self._wording = wording

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        end, best = 0, None
        for target, entry in self._targets:
            traced = trace(target.symbols, text, found.start())
            told = traced.matched >= target.telling
            if traced.open or (told and traced.end == len(text)):
                return WAIT
            if told and traced.end > end and not _inside_word(text, traced.end, traced.matched):
                end, best = traced.end, entry
        if best is None:
            return None
        form = self._wording.known(best, context_before(text, found.start()))
        return Swap(end, form[self.early_end(text, found) - found.start() :])

    def early_end(self, text: str, found: re.Match[str]) -> int:
        """The word "a" doesn't wait for "alice@…", since "an address at…" begins with it too."""
        start = found.start()
        for word in everyday_starts(text, start):
            begun = (entry for target, entry in self._targets if may_begin_with(target, word))
            before = context_before(text, start)
            if all(self._wording.known(entry, before).startswith(word) for entry in begun):
                return start + len(word)
        return start


def _inside_word(text: str, end: int, matched: int) -> bool:
    """The password "rose" isn't given away by "rosemary"."""
    return matched < _MIN_TELLING_SYMBOLS and text[end].isascii() and text[end].isalpha()
