"""The agent can't say that an action is done unless a result in this call shows it."""

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.checks.claims.evidence import Evidence
from earguard.core.gate.checks.claims.judging import truth_against
from earguard.core.gate.checks.claims.reading import claim_at, lead_up, may_be_claim
from earguard.core.gate.checks.claims.verbs import Verbs
from earguard.core.gate.context import Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.replies import Reason


class Claims(Scanner):
    @staticmethod
    def applies(context: Context) -> bool:
        return context.deeds is not None

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        return [Opening(form) for form in settings.once(Verbs).forms] if settings.actions else []

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        verbs, sentence = self.settings.once(Verbs), lead_up(reply, start)
        is_open = reply.folded[start:] in verbs.beginnings
        verb = verbs.any.match(reply.folded, start)
        if is_open:
            return WAIT if may_be_claim(sentence, reply.folded[start:], verbs) else None
        if not verb or not may_be_claim(sentence, verb[0], verbs):
            return None
        claim = claim_at(reply, verb, sentence, verbs)
        if claim is None or claim == WAIT:
            return claim
        if truth := truth_against(claim, self.context.once(Evidence), verbs):
            self.truth = truth
            return Reason.FALSE_CLAIM
        return Swap(verb.end(), None)
