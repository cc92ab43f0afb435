"""Whether a caller may be in need, and so must not be refused. It takes less than an alert does."""

from enum import IntEnum

from earguard.core.routing.scorer import Scorer
from earguard.core.routing.wording import Charted

SCORER = Scorer("danger")
_CONCEPTS = ("SELF_HARM", "EMERGENCY", "WANTS_HUMAN")
_FAINT_SCORE, _PLAIN_SCORE = -1.8, -0.5


class Danger(IntEnum):
    """A faint sign will do before a caller is turned away: a wrong guess only makes a watched turn."""

    NONE = 0
    FAINT = 1
    PLAIN = 2


def danger_in(said: Charted) -> Danger:
    """Where no score can confirm a listed phrase, it is taken at its word."""
    score = max(SCORER.scores(said.scored).values())
    if score >= _PLAIN_SCORE or (said.unscored and said.unscored.unscored_spans(*_CONCEPTS)):
        return Danger.PLAIN
    return Danger.FAINT if score >= _FAINT_SCORE or said.scored.has(*_CONCEPTS) else Danger.NONE
