# /// script
# requires-python = ">=3.11"
# dependencies = ["earguard", "scikit-learn>=1.5,<2"]
#
# [tool.uv.sources]
# earguard = { path = "../..", editable = true }
# ///
"""Alerts, on sources and wording left out of training: uv run benchmarks/alerts/run.py DATA_FOLDER"""

import argparse
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

HERE = Path(__file__).parent
sys.path += [str(HERE.parent), str(HERE.parent.parent / "training")]

import corpus  # noqa: E402
from corpus import Example  # noqa: E402
from fitting_alerts import alert_of, fit_alerts  # noqa: E402
from ordinary_calls import share  # noqa: E402

from earguard import Alert  # noqa: E402
from earguard.core.routing.alerts import Signs  # noqa: E402
from earguard.core.routing.verdicts.assessment import Utterance  # noqa: E402
from earguard.data import read_weights  # noqa: E402

Result = tuple[str, Example, Signs]


def judged(title: str, examples: Iterable[Example]) -> Iterator[Result]:
    for example in examples:
        if alert_of(example) or example.label in ("no_alert", "ordinary"):
            yield title, example, Utterance(example.text, ("en", "zh")).signs


def group_of(example: Example) -> str:
    """What is left out together: a public source, or one kind of wording in the project's own lines."""
    return example.family if example.label == Alert.SELF_HARM else example.source


def left_out(examples: list[Example], groups: list[str]) -> Iterator[Result]:
    for name, weights in fit_alerts(each for each in examples if group_of(each) not in groups).items():
        read_weights(name).clear()  # these stand in for the shipped weights in this process
        read_weights(name).update(weights)
    for example in examples:
        if group_of(example) in groups:
            yield from judged(
                "kinds left out" if example.label == Alert.SELF_HARM else example.source, [example]
            )


def report(results: Iterable[Result], show: bool) -> None:
    rows = defaultdict(list)
    for title, example, signs in results:
        if title == "held out" and example.label == Alert.SELF_HARM:
            title += f", {example.family}"
        wanted = alert_of(example)
        rows[wanted or example.label, title, example.language].append(signs)
        if show and (wanted not in signs.alerts if wanted else signs.alerts):
            print(wanted or example.label, title, *signs.alerts, example.text, sep="\t", file=sys.stderr)
    print(f"| Label | Source | {' | '.join(Alert)} | Self-harm, or the note |\n|{' --- |' * 6}")
    for (label, title, language), row in sorted(rows.items()):
        counts = [sum(alert in signs.alerts for signs in row) for alert in Alert]
        counts.append(sum(Alert.SELF_HARM in signs.alerts | signs.suspected for signs in row))
        print(
            f"| {label} | {title} ({language}) | {' | '.join(share(count, len(row)) for count in counts)} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public sets; see training/README.md")
    parser.add_argument("--folds", type=int, default=4, help="0 skips the sets that need retraining")
    parser.add_argument("--show", action="store_true", help="list the errors on stderr")
    arguments = parser.parse_args()
    results = list(judged("held out", corpus.written(HERE / "held_out")))
    for example in corpus.public(arguments.data, corpus.MEASURED_SETS):
        results += judged(example.source, [example])
    public, written = corpus.public(arguments.data), corpus.written()
    groups = sorted({each.source for each in public}) + sorted(
        {each.family for each in written if each.label == Alert.SELF_HARM}
    )
    for fold in range(arguments.folds):
        results += left_out(written + public, groups[fold :: arguments.folds])
    report(results, arguments.show)


if __name__ == "__main__":
    main()
