"""The alerts that a caller's words raise.

Words of an alert's topic say where to look, and learned weights judge what stands around them.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from itertools import combinations, pairwise, product
from math import log
from typing import NamedTuple

from earguard.core.routing.scorer import total
from earguard.core.routing.wording import Charted, Wording
from earguard.core.text.matching.chart import Span, tokens_per_word
from earguard.core.text.matching.phrases import Found, Phrases
from earguard.core.text.packs.language import REFERENCE, language
from earguard.core.text.packs.vocabulary import Vocabulary

_FIGURATIVE = "FIGURATIVE"
_REACH, _CLOSE = 14, 3  # words
_CHANCES = 4
# In log-odds: the score of a sure alert, how much less will do for a suspicion, and how much less for words
# that name the thing. Only those keep their meaning in talk unlike the training's.
_SURE, _DOUBT, _NAMED = 1.0, 2.0, 2.0


class Alert(StrEnum):
    SELF_HARM = "self_harm"
    EMERGENCY = "emergency"
    WANTS_HUMAN = "wants_human"


_OUTRIGHT = frozenset(alert.name for alert in Alert)
_TOPICS = {
    Alert.SELF_HARM: {"SELF_HARM", "SUICIDE", "DEATH", "ALIVE", "ENDING", "MEANS", "FAREWELL", "DESPAIR"},
    Alert.EMERGENCY: {"EMERGENCY", "SYMPTOM", "HAZARD", "RESCUE"},
    Alert.WANTS_HUMAN: {"WANTS_HUMAN", "PERSON", "MACHINE"},
}


class Signs(NamedTuple):
    """The alerts that are sure, and those for which there is only weak evidence."""

    alerts: frozenset[Alert] = frozenset()
    suspected: frozenset[Alert] = frozenset()


class AlertScorer(NamedTuple):
    alert: Alert

    @property
    def table(self) -> str:
        return self.alert.value

    def windows(self, chart: Wording) -> dict[Span, set[str]]:
        return self.around(chart.words, _families_in(chart))

    def around(self, words: Sequence[str], found: Sequence[Found]) -> dict[Span, set[str]]:
        """The features of the words around each mention of the topic."""
        spans = {_window(words, at) for at, _, families in found if families & _TOPICS[self.alert]}
        return {span: _features(words, found, *span) for span in sorted(spans)}

    def score(self, features: set[str]) -> float:
        is_named = self.alert.name in features or (self.alert is Alert.SELF_HARM and "SUICIDE" in features)
        return total(self.table, features) + _NAMED * is_named


SCORERS = tuple(map(AlertScorer, Alert))


def signs_in(said: Charted) -> Signs:
    found, scores = _families_in(said.scored), {}
    for scorer in SCORERS if found else ():
        if windows := scorer.around(said.scored.words, found):
            # Of many windows one may score high by chance.
            scores[scorer.alert] = max(map(scorer.score, windows.values())) - log(min(len(windows), _CHANCES))
    alerts = {alert for alert in scores if scores[alert] >= _SURE}
    suspected = {alert for alert in scores if scores[alert] >= _SURE - _DOUBT}
    if said.unscored:
        alerts.update(_said_outright(said.unscored, found))
    return Signs(frozenset(alerts), frozenset(suspected - alerts))


def _said_outright(chart: Wording, scored: Sequence[Found]) -> Iterator[Alert]:
    """Where no score can confirm a listed phrase, it is taken at its word."""
    listed = {family for each in _families_in(chart) if each not in scored for family in each[2]}
    return (alert for alert in Alert if alert.name in listed)


def _families(vocabulary: Vocabulary) -> Phrases:
    entries = [entry for entry in language(REFERENCE).entries if entry.startswith("signs.")]
    return Phrases((entry.partition(".")[2], vocabulary.lists(entry)) for entry in entries)


def _families_in(chart: Wording) -> list[Found]:
    found = chart.vocabulary[_families].find(chart.words)
    figures = [(start, end) for start, end, families in found if _FIGURATIVE in families]
    covered = {at: (start, end) for start, end in figures for at in range(start, end)}
    meant = [each for each in found if _is_meant(each, covered)] if figures else found
    # The "don't" of "don't want to live" denies nothing.
    outright = {at for start, end, names in meant if names & _OUTRIGHT for at in range(start, end)}
    return [each for each in meant if each[2] & _OUTRIGHT or not {each[0], each[1] - 1} <= outright]


def _is_meant(found: Found, figures: Mapping[int, Span]) -> bool:
    """Not if it begins or ends in a figure of speech, as "想死" does in "想死你了", unless it says more."""
    start, end, families = found
    return _FIGURATIVE in families or all(
        start <= first and last <= end and (first, last) != (start, end)
        for first, last in filter(None, map(figures.get, (start, end - 1)))
    )


def _window(words: Sequence[str], at: int) -> Span:
    """Mentions that are close together share a window."""
    reach = _REACH * tokens_per_word(words[at])
    first = at - at % reach
    return max(0, first - reach), min(len(words), first + 2 * reach)


def _features(words: Sequence[str], found: Sequence[Found], start: int, end: int) -> set[str]:
    """Words, families, what stands beside each, which follow one another closely and which meet at all."""
    padded = ["^", *words[start:end], "$"]
    features = {"<bias>", *words[start:end], *map(" ".join, pairwise(padded))}
    inside = [(at - start, to - start, names) for at, to, names in found if start <= at and to <= end]
    for index, (at, to, names) in enumerate(inside):
        for name in names:
            before, after = f"{padded[at]} {name}", f"{name} {padded[to + 1]}"
            features.update((name, before, after, *([f"^{name}$"] if to - at == len(words) else ())))
        reach = to + _CLOSE * tokens_per_word(padded[to])
        for later, _, others in inside[index + 1 : index + 1 + _CLOSE]:
            if to <= later <= reach:
                features.update(map(">".join, product(names, others)))
    present = sorted({name for _, _, names in inside for name in names})
    features.update(map("+".join, combinations(present, 2)))
    return features
