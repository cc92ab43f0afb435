"""The operator's canaries, which end a reply in any spelling."""

import math
import re
from collections.abc import Iterator

from earguard.core.gate.check import WAIT, Ruling, Scanner
from earguard.core.gate.context import ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.spelling import Spelling, Target, symbols_of
from earguard.core.replies import Reason
from earguard.core.text.characters import fold
from earguard.core.text.matching.matcher import WORD_START

_TELLING_SHARE = 0.75
_MIN_TELLING_SYMBOLS = 8
_LEAD_LETTERS = 2
_INSIDE_WORD = re.compile(rf"(?!{WORD_START})[a-z][\s,.?!]*")


class Canaries(Scanner):
    @staticmethod
    def openings(settings: Settings) -> Iterator[Opening]:
        for lead, target in settings.once(_targets):
            yield Opening(target.symbols[0], after=lead)
            for text in settings.vocabulary[Spelling].openers(target.symbols):
                yield Opening(text, is_whole_word=False, after=lead)

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        folded, is_open = reply.folded, False
        for lead, target in self.settings.once(_targets):
            if folded.endswith(lead, 0, start) and (lead or not _INSIDE_WORD.match(folded, start)):
                traced = self.settings.vocabulary[Spelling].trace(target.symbols, folded, start)
                if traced.matched >= target.telling:
                    return Reason.CANARY
                is_open |= traced.is_open
        return WAIT if is_open else None

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """The "s" of "minutes" doesn't wait for "TEST_...", and nor do the marks that follow it."""
        inside = _INSIDE_WORD.match(reply.folded, start)
        is_short = any(lead and each.telling <= _LEAD_LETTERS for lead, each in self.settings.once(_targets))
        return inside.end() if inside and not is_short else start


def _targets(settings: Settings) -> list[tuple[str, Target]]:
    """Each canary whole, and also after a lead of its first letters, by which it is found inside a word."""
    targets = []
    for canary in settings.rules.canaries:
        symbols = symbols_of(canary) or fold(canary)
        first_word = symbols_of(re.split(r"[\W_]+", canary)[0])  # may well be an ordinary one
        telling = max(math.ceil(len(symbols) * _TELLING_SHARE), _MIN_TELLING_SYMBOLS, len(first_word) + 1)
        telling = min(telling, len(symbols))
        for skipped in (0, _LEAD_LETTERS) if telling > _LEAD_LETTERS else (0,):
            targets.append((symbols[:skipped], Target(symbols[skipped:], telling - skipped)))
    return targets
