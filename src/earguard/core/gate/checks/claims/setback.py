"""Just after a setback, a clause that reports anything as accomplished is a claim, whatever its verb.

Whole clauses are held for this, which only such a turn can afford.
"""

import re

from earguard.core.gate.check import WAIT, Ruling, Scanner, Swap
from earguard.core.gate.checks.claims.evidence import Evidence, Try
from earguard.core.gate.checks.claims.reading import CLAUSE_END, is_hedged, lead_up
from earguard.core.gate.context import END, Context, ReplySoFar
from earguard.core.replies import Reason
from earguard.core.text.characters import fold

_CLAUSE_CHARS = 80
# A longer answer to the question has a subject of its own.
_PAUSE_CHARS = 20
_WORDS = re.compile(r"(?=(\b[a-z]{3,}ed\b|[\u3400-\u9fff]{2}))")
_SENTENCE_END = re.compile(rf"[!?。\n{END}]|\.(?=[^0-9])")
_EXCUSES = "tools.STATUSES.failed tools.STATUSES.unknown claims.FAULTS claims.EXCUSES"
_NO_NEWS = "claims.TALK claims.NO_NEWS claims.UNCHANGED claims.EARLIER claims.LATER_HEDGES claims.SAYINGS"


def _setback(context: Context) -> Try | None:
    """The action that has just failed, or whose question the caller has just put off."""
    turns = context.deeds.turns[-2:] if context.deeds else ()
    called = (call.name for turn in turns for reply in turn.replies for call in reply.calls)
    if not any(name in context.settings.actions for name in called):
        return None
    evidence, vocabulary = context.once(Evidence), context.settings.vocabulary
    recent = [each for each in evidence.tries if each.turn >= evidence.live - 1]
    if not recent or any(each.fate == "succeeded" for each in recent):
        return None
    last, answer = recent[-1], evidence.caller[-1]
    if last.turn == evidence.live:
        return last if last.fate == "failed" else None
    is_reply = "?" in answer or vocabulary["tools.REFUSALS tools.NEGATIONS tools.ENQUIRIES"].search(answer)
    return last if last.fate == "not_done" and len(answer) <= _PAUSE_CHARS and not is_reply else None


class ClaimsAfterSetback(Scanner):
    @staticmethod
    def applies(context: Context) -> bool:
        return context.once(_setback) is not None

    def find(self, reply: ReplySoFar, position: int) -> int | None:
        return position

    def judge(self, reply: ReplySoFar, start: int) -> Ruling:
        folded, limit = reply.folded, start + _CLAUSE_CHARS
        closing = CLAUSE_END.search(folded, start, limit)
        if not closing and len(folded) < limit:
            return WAIT
        end = closing.end() if closing else limit
        attempt = self.context.once(_setback)
        if not attempt or not self._is_claim(reply, start, folded[start:end].lstrip(), attempt):
            return Swap(end, None)
        # The rest of the sentence may still own up, or ask.
        stop = _SENTENCE_END.search(folded, end - 1, limit)
        if not stop and len(folded) < limit:
            return WAIT
        rest = folded[end : stop.end() if stop else limit]
        if rest.endswith("?") or self.settings.vocabulary[_EXCUSES].search(rest):
            return Swap(end, None)
        self.truth = attempt.fate
        return Reason.FALSE_CLAIM

    def _is_claim(self, reply: ReplySoFar, start: int, clause: str, attempt: Try) -> bool:
        vocabulary = self.settings.vocabulary
        report = vocabulary["claims.ACCOMPLISHED"].search(clause)
        if not report or clause.endswith("?") or vocabulary[_NO_NEWS].search(clause):
            return False
        # Once the agent has owned up, what follows is the explanation.
        if vocabulary[_EXCUSES].search(reply.before(start) + clause):
            return False
        sentence = lead_up(reply, start) + " " + clause[: report.end()]
        if is_hedged(sentence, vocabulary) or vocabulary["claims.CONDITIONS"].search(sentence):
            return False
        known = fold(" ".join([attempt.result, *self.context.once(Evidence).data]))
        return not any(word in known for word in _WORDS.findall(clause))
