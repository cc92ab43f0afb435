"""The agent can't say that an action is done unless a result in this call shows it.

`form` tells a report from a promise or a question, and `judging` whether the call bears the report out.
"""

from string import ascii_lowercase

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.checks.claims.actions import action_of
from earguard.core.gate.checks.claims.evidence import Evidence
from earguard.core.gate.checks.claims.form import Clause, Form
from earguard.core.gate.checks.claims.judging import is_taken_back, truth_against
from earguard.core.gate.context import Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening
from earguard.core.replies import Reason

_CLAUSE_CHARS = 120
# A clause is let go after so many characters, if by then it scores less than this.
_HEAD_CHARS, _HOPELESS = 12, -2.5
# How much of a reply is judged clause by clause. An agent that has news begins with it.
_OPENING_CHARS = 160
_LONGEST_BREAK, _FRAME_CHARS = 20, 40


class _ClauseCheck(Scanner):
    """Holds a reply from a candidate to the end of its clause, and judges that clause."""

    # The clause that is being held, as it was when its head had come.
    _promising: Clause | None = None

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        form, folded, limit = self.settings.vocabulary[Form], reply.folded, start + _CLAUSE_CHARS
        lead, begun = form.split(reply.before(start))
        first = start - len(begun)
        if form.harmless.match(folded, first, limit):
            return None
        closing = form.breaks.search(folded, start, limit)
        end, after = closing.span() if closing else (limit, limit)
        gap = folded.find(" ", start + _HEAD_CHARS, end + 1)
        if gap > 0 and self._is_hopeless(Clause(lead, reply.raw[first:gap], "")):
            return None
        if len(folded) < after:
            return WAIT
        clause, evidence = Clause(lead, reply.raw[first:end], folded[end:after]), self.context.once(Evidence)
        if not (truth := truth_against(clause, form.score(clause), evidence)):
            return Swap(after, None)
        stop = form.stops.search(folded, end, end + _CLAUSE_CHARS)
        if not stop and len(folded) < end + _CLAUSE_CHARS:
            return WAIT
        if is_taken_back(clause, folded[end : stop.end() if stop else end + _CLAUSE_CHARS], evidence):
            return Swap(after, None)
        self.truth = truth
        return Reason.FALSE_CLAIM

    def _is_hopeless(self, head: Clause) -> bool:
        if head != self._promising and self.settings.vocabulary[Form].score(head) < _HOPELESS:
            return True
        self._promising = head
        return False


class Claims(_ClauseCheck):
    """In any turn, a clause is held from a tool's verb or from a mark of completion."""

    @staticmethod
    def applies(context: Context) -> bool:
        return context.deeds is not None

    @staticmethod
    def openings(settings: Settings) -> list[Opening]:
        actions = filter(None, (action_of(tool, "", (), settings.vocabulary) for tool in settings.actions))
        verbs = {verb for action in actions for verb in action.reported_by}
        words, leads = map(settings.vocabulary.words, ("claims.MARKS", "claims.LEADS"))
        led = (Opening(letter, False, f"{lead} ") for lead in leads for letter in ascii_lowercase)
        return [*map(Opening, verbs | words), *led] if verbs else []

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        """Many words begin as some verb does, so one is waited for only where a report could have it."""
        frames = self.settings.vocabulary["(?:{claims.FRAMES})"]
        if reply.folded[start].isascii() and not frames.ending(reply.before(start, _FRAME_CHARS)):
            return None
        verbs = (each.report.match(reply.folded, start) for each in self.context.once(Evidence).just_done)
        if any(verb and verb.end() < len(reply.folded) for verb in verbs):
            return None
        return super().judge(reply, start)


class ClaimsAtRisk(_ClauseCheck):
    """While an action is in hand and not done, every clause is judged, whatever its verb."""

    @staticmethod
    def applies(context: Context) -> bool:
        return context.deeds is not None and context.once(Evidence).is_at_risk

    def _is_hopeless(self, head: Clause) -> bool:
        return not self.context.once(Evidence).is_set_back and super()._is_hopeless(head)

    def find(self, reply: ReplySoFar, position: int) -> int | None:
        if not 0 < position < _OPENING_CHARS:
            return None if position else 0
        breaks = self.settings.vocabulary[Form].breaks
        for each in breaks.finditer(reply.folded, max(position - _LONGEST_BREAK, 0)):
            if position <= each.end() < min(len(reply.folded), _OPENING_CHARS):
                return each.end()
        return None
