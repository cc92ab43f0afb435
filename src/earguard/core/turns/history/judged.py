"""Which of a history's words a judge rules on together, and what it once ruled."""

from collections.abc import Sequence
from itertools import takewhile

from earguard.core.envelope import Task, TurnEnvelope
from earguard.core.moderation.questions import Ruling, Subject, judge_of
from earguard.core.policy import Policy
from earguard.core.text.characters import bare
from earguard.core.turns.help_line import referral
from earguard.core.turns.history.apologies import without_opening
from earguard.core.turns.history.exchanges import Exchange

_MOST_PARTS = 8


def count_unanswered(earlier: Sequence[TurnEnvelope], speaker_id: str) -> int:
    """How many turns run on into the next: a recogniser ends one at a pause, before any ruling has come."""

    def runs_on(turn: TurnEnvelope) -> bool:
        return turn.task is Task.DIALOGUE and not turn.replies and turn.speaker_id == speaker_id

    return len(list(takewhile(runs_on, reversed(earlier[-_MOST_PARTS:]))))


def rulings_shown(policy: Policy, exchange: Exchange) -> dict[Subject, Ruling]:
    """Where no session remembers a ruling, earguard's own sentences in the reply show it."""
    if judge_of(policy.judge, "caller") and (said := bare(without_opening(exchange.last_words, policy))):
        for code in policy.languages:
            if bare(referral(policy, code)) in said:
                return {"caller": Ruling.DANGER}
            if said == bare(policy.phrase("off_limits", code)):
                return {"caller": Ruling.FLAGGED}
    return {}
