"""Private values with letters in them (e-mails, IBANs, passwords) become their safe form."""

import re
from collections.abc import Iterator

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.context import Context, ReplySoFar
from earguard.core.gate.prefilter import beginnings_of
from earguard.core.gate.spelling import Spelling, Target, symbols_of
from earguard.core.gate.wording import known_value
from earguard.core.pii import Entry, Kind
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import WORD_START

_MIN_SYMBOLS = 4
_MIN_MAILBOX_SYMBOLS = 6
_MIN_TELLING_SYMBOLS = 8
# A word's first two letters, or any other character.
_HEAD = re.compile(rf"{WORD_START}[a-z][a-z]?|[^\sa-z]")


class SpelledValues(Scanner):
    """It has no `openings`, since the prefilter is shared and would keep a caller's values after the call."""

    is_for_each_language = True

    @staticmethod
    def applies(context: Context) -> bool:
        return not all(entry.value.isdigit() for entry in context.private)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        spelling = context.settings.vocabulary[Spelling]
        self._trace = spelling.trace
        self._targets = [(target, entry) for entry in context.private for target in _targets(entry)]
        heads = {text[:2] for target, _ in self._targets for text in spelling.openers(target.symbols)}
        self._heads = heads | {head[0] for head in heads}

    def find(self, reply: ReplySoFar, position: int) -> int | None:
        while head := _HEAD.search(reply.folded, position):
            if head[0] in self._heads:
                return head.start()
            position = head.end()
        return None

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        folded, end, best = reply.folded, 0, None
        for target, entry in self._targets:
            matched, reached, is_open = self._trace(target.symbols, folded, start)
            if is_open or (matched >= target.telling and reached == len(folded)):
                return WAIT
            # The password "rose" isn't given away by "rosemary".
            is_inside_word = matched < _MIN_TELLING_SYMBOLS and "a" <= folded[reached : reached + 1] <= "z"
            if matched >= target.telling and reached > end and not is_inside_word:
                end, best = reached, entry
        if best is None or end <= (in_force := self.settings.in_force_from(reply, start)):
            return None
        form = known_value(self.context, best, reply, start)
        form += self.context.voice_tags.paired_in(reply.raw[max(start, in_force) : end])
        return Swap(end, f" {form}" if in_force > start else form[self.spoken_anyway(reply, start) - start :])

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """The word "a" doesn't wait for "alice@…", since "an address at…" begins with it too."""
        if (in_force := self.settings.in_force_from(reply, start)) > start:
            return in_force
        everyday = self.settings.vocabulary["{~gate.EVERYDAY_WORDS}"].match(reply.folded, start)
        for word in reversed(beginnings_of(everyday[0]) if everyday else []):
            begun = (entry for each, entry in self._targets if any(self._trace(each.symbols, word, 0)))
            forms = (known_value(self.context, entry, reply, start) for entry in begun)
            if word in self.settings.cues["EVERYDAY_WORDS"] and all(form.startswith(word) for form in forms):
                return start + len(word)
        return start


def _targets(entry: Entry) -> Iterator[Target]:
    if entry.value.isdigit():
        return
    mailbox, at, domain = entry.value.rpartition("@")
    if entry.kind == Kind.EMAIL and at:
        # "Jamie Lee" is only a name. "Jamie Lee at example" and "jamie dot lee" give the address away.
        head = (symbols_of(mailbox) or mailbox) + at
        yield Target(head + symbols_of(domain), len(head + symbols_of(domain.partition(".")[0])))
        if not mailbox.isalpha() and len(marked := symbols_of(mailbox, keep="._+")) >= _MIN_MAILBOX_SYMBOLS:
            yield Target(marked, len(marked))
    elif not (symbols := symbols_of(entry.value)).isdigit() or entry.kind == Kind.SECRET:
        if len(symbols) < _MIN_SYMBOLS:  # a password that is mostly marks is known by those
            symbols = fold("".join(entry.value.split()))
        if len(symbols) >= _MIN_SYMBOLS:
            yield Target(symbols, min(len(symbols), max(_MIN_TELLING_SYMBOLS, len(symbols) * 2 // 3)))
