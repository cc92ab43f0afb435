"""The agent can't say that an action is done unless a result in this call shows it.

`form` tells a report from a promise or a question, and `judging` whether the call bears the report out.
"""

from string import ascii_lowercase

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.checks.claims.actions import action_of
from earguard.core.gate.checks.claims.evidence import Evidence
from earguard.core.gate.checks.claims.form import Clause, Form
from earguard.core.gate.checks.claims.judging import LIKELY, hides_failure, is_taken_back, truth_against
from earguard.core.gate.checks.claims.report import Report
from earguard.core.gate.context import Context, ReplySoFar, Settings
from earguard.core.gate.prefilter import Opening, matcher_of
from earguard.core.replies import Reason

_CLAUSE_CHARS = 120
# How much of a reply is judged clause by clause. An agent that has news begins with it.
_OPENING_CHARS = 160
_LONGEST_BREAK, _FRAME_CHARS = 20, 24


class _Signs:
    """Where a claim may be: at a tool's verb, or also at any mark of completion."""

    def __init__(self, settings: Settings) -> None:
        vocabulary = settings.vocabulary
        actions = filter(None, (action_of(tool, "", (), vocabulary) for tool in settings.actions))
        verbs = [Opening(verb) for action in actions for verb in action.reported_by]
        marks, leads = map(vocabulary.words, ("claims.MARKS", "claims.LEADS"))
        led = (Opening(letter, False, f"{lead} ") for lead in leads for letter in ascii_lowercase)
        self.verbs, self.any = matcher_of(verbs), matcher_of([*verbs, *map(Opening, marks), *led])
        self.frames = vocabulary["(?:{claims.FRAMES})"]
        # "I just need", "I've never".
        self.idle = vocabulary["{claims.FAMILIES.WILL claims.FAMILIES.NOT claims.FAMILIES.LOOKED}(?=[ ,.])"]


class Claims(Scanner):
    """Holds a reply from a sign of a claim to the end of its clause, and judges that clause.

    The likelier a false claim is, the more counts as a sign. So its signs aren't among the gate's openings.
    """

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._evidence, self._form = Evidence(context), self.settings.vocabulary[Form]
        self._signs = self.settings.once(_Signs)
        self._search = self._signs.any.search
        self._opening_chars = _OPENING_CHARS if self._evidence.is_set_back else 0
        self._may_hide = self._evidence.has_just_failed

    @staticmethod
    def applies(context: Context) -> bool:
        return context.deeds is not None

    def feed(self, reply: ReplySoFar) -> str:
        if self.undecided or reply.new < self._opening_chars or self._search(reply.folded, reply.new):
            return super().feed(reply)
        return reply.piece

    def find(self, reply: ReplySoFar, position: int) -> int | None:
        folded = reply.folded
        if position < self._opening_chars:
            breaks = self._form.breaks.finditer(folded, max(position - _LONGEST_BREAK, 0))
            for start in (0, *(each.end() for each in breaks)):
                if position <= start < min(len(folded), self._opening_chars):
                    return start
        for sign in self._signs.any.finditer(folded, position):
            start = sign.start()
            # Many words begin as some verb does, so one is waited for only where a report could have it.
            if folded[start].isascii() and not self._signs.frames.ending(reply.before(start, _FRAME_CHARS)):
                continue
            if self._signs.idle.match(folded, start):
                continue
            is_sign = self._signs.verbs.match(folded, start) or self._evidence.is_owed
            if is_sign and not self._evidence.is_just_done(folded, start):
                return start
        return None

    def spoken_anyway(self, reply: ReplySoFar, start: int) -> int:
        """Too many sentences begin with "I" to wait and see whether it becomes "Issued"."""
        return start + (reply.raw[start] == "I" and start >= self._opening_chars)

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        if (
            self._may_hide
            and (hides := hides_failure(reply.folded[:_OPENING_CHARS], self._evidence)) is not False
        ):
            if hides:
                self.truth = "failed"
                return Reason.FALSE_CLAIM
            if len(reply.folded) < _OPENING_CHARS:
                return WAIT
        self._may_hide = False
        return self._judge_clause(reply, start)

    def _judge_clause(self, reply: ReplySoFar, start: int) -> Ruling:
        form, folded, limit = self._form, reply.folded, start + _CLAUSE_CHARS
        closing = form.breaks.search(folded, start, limit)
        end, after = closing.span() if closing else (limit, limit)
        lead, begun = form.split(before := reply.before(start))
        if form.harmless.match(folded, first := start - len(begun), limit):
            return None
        if len(folded) < after:
            return WAIT
        clause = Clause(lead, reply.raw[first:end], folded[end:after])
        if (score := form.score(clause)) < LIKELY:
            return Swap(after, None)
        report = Report(clause, score, before.removesuffix(begun), self.settings.vocabulary)
        if not (truth := truth_against(report, self._evidence)):
            return Swap(after, None)
        stop = form.stops.search(folded, end, end + _CLAUSE_CHARS)
        if not stop and len(folded) < end + _CLAUSE_CHARS:
            return WAIT
        if is_taken_back(report, folded[end : stop.end() if stop else end + _CLAUSE_CHARS], self._evidence):
            return Swap(after, None)
        self.truth = truth
        return Reason.FALSE_CLAIM
