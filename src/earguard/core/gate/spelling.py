"""Following a known value through a reply, however it is spaced, cased or spelled out."""

import re
from collections import defaultdict
from typing import NamedTuple

from earguard.core.gate.context import END
from earguard.core.private import Private
from earguard.core.text.characters import fold
from earguard.core.text.numerals.words import COUNTER, NUMBER, REPEAT, SCALE, ZERO, number_words
from earguard.core.text.packs.vocabulary import Vocabulary

_MAX_GAP_CHARS = 24
_LONGEST_NAMED = 3
# Their names may stand anywhere in a value, since most of its marks aren't followed.
_GAP_SYMBOLS = "._-+ "
_MARK = re.compile(r"[\W_]")


def symbols_of(value: str, keep: str = "") -> str:
    """The folded letters and digits of a value, and the marks in `keep`."""
    return _MARK.sub(lambda mark: mark[0] if mark[0] in keep else "", fold(value))


class Target(Private, frozen=True):
    """A value to follow. Its first `telling` symbols are enough to give it away."""

    symbols: str
    telling: int


class Trace(NamedTuple):
    matched: int  # symbols
    end: int  # offset after the last of them
    is_open: bool  # the text ended while the value could still go on


class Spelling:
    """The words that stand for symbols. Get it as `vocabulary[Spelling]`."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        numbers, names = vocabulary[number_words], defaultdict[str, list[str]](list)
        for table in ("gate.SYMBOL_NAMES", "pii.LETTER_NAMES"):
            for word, symbol in vocabulary.keys_by_phrase(table).items():
                names[symbol].append(word)
        names[""] = [*(word for symbol in _GAP_SYMBOLS for word in names[symbol]), *numbers.tens_joiners]
        self._repeats = {word: int(times) for word, times in numbers.with_role(REPEAT).items()}
        counters = [word for word, digits in numbers.with_role(COUNTER).items() if not digits]
        for word, digits in numbers.with_role(NUMBER, ZERO).items():
            # "Eighty" is 80, or the 8 of "eighty-two".
            for named in {digits, digits.rstrip("0") or digits}:
                names[named].append(word)
            self._repeats |= {word + counter: int(digits) for counter in counters if "2" <= digits <= "4"}
        # A word for "times ten": 十 is 10, the 1 of 十二, the 0 of 二十, and nothing in 二十二.
        for named in ("10", "1", "0", ""):
            names[named] += [word for word, zeros in numbers.with_role(SCALE).items() if zeros == "0"]
        self._names, self._example = names, vocabulary["(?<= ){gate.EXAMPLE_LEADS} ([a-z]{1,12})"]

    def trace(self, symbols: str, folded: str, start: int) -> Trace:
        """How much of a value the text spells from `start`."""
        best, is_open = (0, start), False
        # Each state has the symbols matched, the offset reached, and the characters since the last symbol.
        pending, seen = [(0, start, 0)], set()
        while pending:
            count, position, gap = state = pending.pop()
            if not gap:
                best = max(best, (count, position))
            if count == len(symbols) or gap > _MAX_GAP_CHARS or state in seen:
                continue
            seen.add(state)
            char = folded[position : position + 1]
            if count and char and not char.isalnum() and char != END:
                pending.append((count, position + 1, gap + 1))
            if gap and (example := self._example.match(folded, position)):
                pending += [(count, example.end(), 1)] if example[1][0] == symbols[count - 1] else []
            elif gap and self._example.could_match(folded, position):
                is_open = True
            for word, named in self._words_for(symbols, count):
                if folded.startswith(word, position):
                    pending.append((count + named, position + len(word), 0 if named else gap + len(word)))
                elif position + len(word) > len(folded) and word.startswith(folded[position:]):
                    is_open = True
        return Trace(*best, is_open)

    def openers(self, symbols: str) -> list[str]:
        """The ways in which `trace` can get past a value's first symbol, other than that symbol as a word."""
        first, *names = [word for word, _ in self._words_for(symbols, 0)]
        return names + ([first + word for word, _ in self._words_for(symbols, 1)] if symbols[1:] else [first])

    def _words_for(self, symbols: str, count: int) -> list[tuple[str, int]]:
        """What may follow `count` symbols, and how many more each names. The symbol itself comes first."""
        symbol, words = symbols[count], [(symbols[count], 1)]
        for length in range(0 if count else 1, min(_LONGEST_NAMED, len(symbols) - count) + 1):
            words += [(word, length) for word in self._names.get(symbols[count : count + length], ())]
        if symbols.startswith(symbol, count + 1):
            alike = len(symbols[count:]) - len(symbols[count:].lstrip(symbol))
            words += [(word, times - 1) for word, times in self._repeats.items() if times <= alike]
        return words
