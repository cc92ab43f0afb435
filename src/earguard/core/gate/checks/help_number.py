"""For a caller in crisis, the help line is put digit by digit: a voice reads "12356" as an amount."""

import re

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.context import Context, ReplySoFar
from earguard.core.text.matching.matcher import Matcher

_FIRST_DIGIT = re.compile(r"(?<![0-9a-z$£€¥])(?<![0-9][.,])[0-9]")


class HelpNumber(Scanner):
    @staticmethod
    def applies(context: Context) -> bool:
        return bool(context.help_number)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._spoken = context.help_number
        self._written = Matcher("[ -]?".join(filter(str.isdigit, self._spoken)) + "(?![0-9])")

    def find(self, reply: ReplySoFar, position: int) -> int | None:
        found = _FIRST_DIGIT.search(reply.folded, position)
        return found.start() if found else None

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        if self._written.could_match(reply.folded, start):
            return WAIT
        found = self._written.match(reply.folded, start)
        return Swap(found.end(), self._spoken) if found else None
