"""Noticing a caller who speaks of self-harm or an emergency, or asks for a person."""

from earguard.core.routing import weights
from earguard.core.routing.grammar import Chart
from earguard.core.routing.scorer import Scorer
from earguard.core.routing.weight_table import WeightTable
from earguard.core.text.speech_tags import spoken_part

SCORER = Scorer(WeightTable(weights.DANGER), written=False)
_CONCEPTS = ("SELF_HARM", "EMERGENCY", "WANTS_HUMAN")
# Log-odds. A faint sign will do before a caller is turned away: a wrong guess only makes a watched turn.
_FAINT = -1.8
_PLAIN = -0.5


def speaks_of_danger(transcript: str, *, plainly: bool = False) -> bool:
    """Asked only when a turn would not reach the model, so an ordinary turn doesn't pay for it."""
    chart = Chart(spoken_part(transcript))
    score = max(SCORER.scores(chart).values())
    return score >= _PLAIN if plainly else score >= _FAINT or not chart.concepts.isdisjoint(_CONCEPTS)
