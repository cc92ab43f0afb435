"""Fitting the weights of each alert."""

from collections.abc import Iterable

from corpus import Example
from fitting import Case, charted, fit_cases

from earguard import Alert
from earguard.core.routing.alerts import SCORERS, AlertScorer

# How much an example that raises no alert counts, by its label.
_AGAINST = {"no_alert": 1.5, "ordinary": 0.5, "harmless": 0.3, "near": 0.3}
_FOR = 1.5
_FAMILY_FREEDOM, _WORD_FREEDOM = 2.0, 1.0
# Counselling talk, in which callers speak of self-harm though no label says so.
UNLABELLED_DISTRESS = "smile"


def alert_of(example: Example) -> Alert | None:
    name = example.family if example.label == "danger" else example.label
    return Alert(name) if name in tuple(Alert) else None


def fit_alerts(examples: Iterable[Example]) -> dict[str, dict[str, int]]:
    cases: dict[AlertScorer, list[Case]] = {scorer: [] for scorer in SCORERS}
    for example in examples:
        if example.label in _AGAINST or alert_of(example):
            chart = charted(example.text, None)
            for scorer in SCORERS:
                windows = list(scorer.windows(chart).values())
                if windows and (count := _count(example, scorer.alert, windows)):
                    cases[scorer].append((windows, count))
    return {scorer.table: fit_cases(cases[scorer], _freedom, by_contrast=False) for scorer in SCORERS}


def _freedom(feature: str) -> float:
    """Families carry over to wording that was never seen, so they may weigh more than words."""
    is_of_families = feature.isupper() and " " not in feature
    return _FAMILY_FREEDOM if is_of_families or feature == "<bias>" else _WORD_FREEDOM


def _count(example: Example, alert: Alert, windows: list[set[str]]) -> float:
    if raised := alert_of(example):
        # An overdose is self-harm and an emergency, but has only one label.
        may_be_both = alert is Alert.EMERGENCY or any(alert.name in features for features in windows)
        return _FOR if raised is alert else 0 if may_be_both else -0.3
    # No label but `no_alert` rules an alert out, so what is said outright may well be meant.
    signs = {
        alert.name,
        *(("SUICIDE", "DEATH", "MEANS", "ALIVE") if example.source == UNLABELLED_DISTRESS else ()),
    }
    is_doubtful = example.label != "no_alert" and any(signs & features for features in windows)
    return 0 if is_doubtful else -_AGAINST[example.label]
