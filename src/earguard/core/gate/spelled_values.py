"""Private values with letters in them (e-mails, IBANs, passwords) become their safe form."""

import re
from collections.abc import Iterator

from earguard.core.gate.spelling import Beginnings, Target, everyday_start, symbols_of, trace
from earguard.core.gate.stage import WAIT, Check, Swap, Verdict, context_before
from earguard.core.gate.wording import Wording, after_early_word
from earguard.core.pii import Entry, Kind

_MIN_SYMBOLS = 4
_MIN_MAILBOX_SYMBOLS = 6
_MIN_TELLING_SYMBOLS = 8
_MIN_HIDDEN_SYMBOLS = 3
_COUNTRY_CODE_LETTERS = 2


def spelled_values(private: list[Entry], wording: Wording) -> "SpelledValues | None":
    targets = [
        (target, entry) for entry in private if not entry.value.isdigit() for target in _targets(entry)
    ]
    return SpelledValues(targets, wording) if targets else None


def _targets(entry: Entry) -> Iterator[Target]:
    mailbox, at, domain = entry.value.rpartition("@")
    if entry.kind == Kind.EMAIL and at:
        # "Jamie Lee" is only a name. "Jamie Lee at example" and "jamie dot lee" give the address away.
        head, spare = symbols_of(mailbox) + at, len(mailbox) - _MIN_HIDDEN_SYMBOLS
        yield Target(head + symbols_of(domain), len(head + symbols_of(domain.partition(".")[0])), spare)
        if not mailbox.isalpha() and len(marked := symbols_of(mailbox, keep="._+")) >= _MIN_MAILBOX_SYMBOLS:
            yield Target(marked, len(marked), spare)
    elif len(symbols := symbols_of(entry.value)) >= _MIN_SYMBOLS and not symbols.isdigit():
        telling = min(len(symbols), max(_MIN_TELLING_SYMBOLS, len(symbols) * 2 // 3))
        yield Target(symbols, telling, _COUNTRY_CODE_LETTERS if entry.kind == Kind.IBAN else 0)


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
        early = self.early_end(text, found)
        form = self._wording.known(best, context_before(text, early))
        return Swap(end, after_early_word(text[found.start() : early], form))

    def early_end(self, text: str, found: re.Match[str]) -> int:
        return everyday_start(text, found.start(), [target for target, _ in self._targets])


def _inside_word(text: str, end: int, matched: int) -> bool:
    """The password "rose" isn't given away by "rosemary"."""
    return matched < _MIN_TELLING_SYMBOLS and text[end].isascii() and text[end].isalpha()
