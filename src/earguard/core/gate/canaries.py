"""The operator's canaries, which end a reply in any spelling."""

import math
import re
from functools import lru_cache

from earguard.core.gate.patterns import STARTS_WORD
from earguard.core.gate.spelling import (
    Target,
    beginnings_of,
    candidates,
    fold,
    starts,
    symbols_of,
    trace,
)
from earguard.core.gate.stage import WAIT, Beginning, Check, Verdict
from earguard.core.replies import Reason

_TELLING_SHARE = 0.75
_MIN_TELLING_SYMBOLS = 8
# A canary that starts inside a word is held from here on, so that "that" needn't wait for "TEST_...".
_FREE_SYMBOLS = 2
_STARTS_WORD = re.compile(STARTS_WORD)
_SYMBOL_AND_MARKS = re.compile(r".[\s,.?!]*")


@lru_cache(maxsize=64)
def _canary_targets(
    canaries: tuple[str, ...],
) -> tuple[re.Pattern[str], list[Target], list[tuple[str, Target]]]:
    whole = [_canary_target(canary) for canary in canaries]
    inner = [
        (target.symbols[:_FREE_SYMBOLS], _after(_FREE_SYMBOLS, target))
        for target in whole
        if target.telling > _FREE_SYMBOLS
    ]
    beginnings = [starts([target.symbols], f"(?<={re.escape(head)})") for head, target in inner]
    return candidates(starts([target.symbols for target in whole], STARTS_WORD), *beginnings), whole, inner


def _after(count: int, target: Target) -> Target:
    return Target(target.symbols[count:], target.telling - count)


def _canary_target(canary: str) -> Target:
    symbols = symbols_of(canary) or "".join(map(fold, canary))
    first_word = symbols_of(re.split(r"[\W_]+", canary)[0])  # may well be an ordinary one
    telling = max(math.ceil(len(symbols) * _TELLING_SHARE), _MIN_TELLING_SYMBOLS, len(first_word) + 1)
    return Target(symbols, min(telling, len(symbols)))


def beginnings(canaries: tuple[str, ...]) -> list[Beginning]:
    if not canaries:
        return []
    _, whole, inner = _canary_targets(canaries)
    return [each for target in whole for each in beginnings_of(target)] + [
        Beginning(head + each.text, False, each.followed_by, range(_FREE_SYMBOLS + 1))
        for head, target in inner
        for each in beginnings_of(target)
    ]


class Canaries(Check):
    def __init__(self, canaries: tuple[str, ...]) -> None:
        self.candidates, self._whole, self._inner = _canary_targets(canaries)
        self._are_long = all(target.telling > _FREE_SYMBOLS for _, target in self._inner)

    def judge(self, text: str, found: re.Match[str]) -> Verdict:
        start = found.start()
        head = text[max(0, start - _FREE_SYMBOLS) : start].lower()
        targets = [target for free, target in self._inner if free == head]
        if _STARTS_WORD.match(text, start):
            targets += self._whole
        if start and not found[0].isascii() and fold(found[0]).isascii() and found[0].isalnum():
            # No pattern knows the first two symbols by an accented second one, so follow it from there.
            led = (target for target in self._whole if target.symbols[0] == text[start - 1].lower())
            targets += [_after(1, target) for target in led if target.telling > _FREE_SYMBOLS]
        verdict: Verdict = None
        for target in targets:
            traced = trace(target.symbols, text, start)
            if traced.matched >= target.telling:
                return Reason.CANARY
            verdict = WAIT if traced.open else verdict
        return verdict

    def early_end(self, text: str, found: re.Match[str]) -> int:
        """The "s" of "minutes" is spoken, with the marks that follow it."""
        start = found.start()
        inner = None if _STARTS_WORD.match(text, start) else _SYMBOL_AND_MARKS.match(text, start)
        return inner.end() if inner and self._are_long else start
