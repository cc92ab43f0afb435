"""Tokens such as [CARD_1], which stand for personal data, become words."""

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.context import ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.wording import known_value, unknown_value
from earguard.core.pii import TOKEN, Kind
from earguard.core.text.matching.matcher import Matcher

_BRACKETED = Matcher(r"\[([A-Z][A-Z0-9_]{0,74})\]")


class Placeholders(Scanner):
    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [Opening("[")]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        context, found = self.context, _BRACKETED.match(reply.raw, start)
        if not found:
            return WAIT if _BRACKETED.could_match(reply.raw, start) else None
        if entry := context.vault.get(found[0]):
            return Swap(found.end(), known_value(context, entry, reply, start))
        is_numbered = TOKEN.fullmatch(found[0])
        kind = found[1].rpartition("_")[0].removeprefix("PUBLIC_") if is_numbered else found[1]
        if kind in (*Kind, *map(str.upper, context.policy.kinds)):
            return Swap(found.end(), unknown_value(context, kind, reply, start))
        return Swap(found.end(), found[1].replace("_", " ")) if is_numbered else None
