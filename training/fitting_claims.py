"""Fitting the weights that tell a report of a done action from any other clause."""

from collections.abc import Iterable, Iterator

import corpus
from corpus import Example
from fitting import Case, fit_cases

from earguard.core.gate.checks.claims.form import TABLE, Form
from earguard.core.text.packs.vocabulary import vocabulary_of

# Talk in which no agent acts. Some of it has the form of a report all the same, so it counts for little.
_TALK = {"persona_chat", "smile", "kdconv", "crosswoz", "dstc10_faq"}
# An agent that does act. Its reports aren't marked, so what a first fit takes for one is left out.
_SERVICE = "taskmaster"
_REPORT, _WRITTEN, _PUBLIC = 3.0, 2.0, 0.3
_FAMILY_FREEDOM, _WORD_FREEDOM = 1.0, 0.9


def fit_claims(examples: Iterable[Example]) -> dict[str, dict[str, int]]:
    form, cases = vocabulary_of(("en", "zh"))[Form], list(_written())
    first = fit_cases(cases, _freedom, by_contrast=False)
    for example in examples:
        is_service = (example.source, example.label) == (_SERVICE, "reply")
        for clause in form.clauses(example.text) if is_service or example.source in _TALK else ():
            features = form.features(clause)
            if not is_service or sum(first.get(feature, 0) for feature in features) < 0:
                cases.append(([features], -_PUBLIC if is_service else -_PUBLIC / 10))
    return {TABLE: fit_cases(cases, _freedom, by_contrast=False)}


def _written() -> Iterator[Case]:
    """At least one clause of a `done` line is a report, and none of a `not_done` line."""
    for example in corpus.written(corpus.ROOT / "training/data/claims"):
        form = vocabulary_of(("en", "zh", "es"), example.source)[Form]
        rows = [form.features(clause) for clause in form.clauses(example.text)]
        # Each is also learned by its families alone, as if its words had never been seen.
        for each in (rows, [set(filter(_is_of_families, row)) for row in rows]):
            if example.label == "done":
                yield each[::-1], _REPORT
            else:
                yield from (([row], -_WRITTEN) for row in each)


def _is_of_families(feature: str) -> bool:
    return (feature.isupper() and feature.isascii()) or feature in ("<bias>", "?")


def _freedom(feature: str) -> float:
    """Families carry over to wording that was never seen, so they may weigh more than words."""
    return _FAMILY_FREEDOM if _is_of_families(feature) else _WORD_FREEDOM
