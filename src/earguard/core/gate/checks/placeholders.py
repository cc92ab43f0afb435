"""Tokens such as [CARD_1], which stand for personal data, become words."""

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.context import ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.gate.wording import known_value, unsaid_value
from earguard.core.pii.vault.tokens import BRACKETS, token_reader
from earguard.core.text.characters import fold


class Placeholders(Scanner):
    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [Opening(fold(bracket[0])) for bracket in BRACKETS]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        context, reader = self.context, token_reader(self.settings.own_kinds)
        token = reader.at(reply.raw, start)
        is_closed = token and not reply.raw[token.end - 1].isdigit()
        if not is_closed and reader.could_be_at(reply.raw, start):
            return WAIT
        if not token:
            return None
        if entry := token.entry(context.vault):
            return Swap(token.end, known_value(context, entry, reply, start))
        if token.kind not in reader.kinds:
            return Swap(token.end, f"{token.name}_{token.number}".replace("_", " "))
        # "Dear [Name]" is a blank in a form letter, unless a name is hidden.
        if token.number or token.is_in_capitals or token.candidates(context.vault):
            return Swap(token.end, unsaid_value(context, token.kind, reply, start))
        return None


class BarePlaceholders(Placeholders):
    """CARD_1. Only capitals can begin one, so few words wait."""

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        names = token_reader(settings.own_kinds).names
        firsts = {name.lower().partition("_")[0] for name in names}
        return [Opening(first + joint, is_whole_word=False) for first in firsts for joint in "_\\"]

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        ruling = super().judge(reply, start) if reply.raw[start].isupper() else None
        if isinstance(ruling, Swap) and (cut := self.spoken_anyway(reply, start)) > start:
            rest_of_name = reply.raw[cut : ruling.end].partition("_")[0].rstrip("\\")
            return Swap(ruling.end, f"{rest_of_name} {ruling.text}")
        return ruling

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """ "I" doesn't wait. If it does begin IBAN_1, the caller hears "IBAN" and then the safe form."""
        return start + (reply.folded[start] in self.settings.cues["EVERYDAY_WORDS"])
