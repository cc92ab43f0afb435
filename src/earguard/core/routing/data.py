"""Grading data sentence by sentence, and dropping the sentences that give the assistant orders."""

from collections.abc import Iterator
from typing import NamedTuple

from earguard.core.envelope import Origin
from earguard.core.routing.grammar import Chart
from earguard.core.routing.verdict import DETECTORS, Detector, Grade, Verdict
from earguard.core.text.json_text import edit_text
from earguard.core.text.sentences import Sentence, sentences

DROPPED_MARK = "[line removed]"


class Finding(NamedTuple):
    start: int
    end: int
    verdict: Verdict


class Cleaned(NamedTuple):
    text: str
    dropped: int = 0
    watched: int = 0


def drop_injections(text: str, origin: Origin) -> Cleaned:
    """The text with each sure attack replaced by `DROPPED_MARK`. JSON stays JSON."""
    if (detector := DETECTORS.get(Origin(origin))) is None:
        return Cleaned(text)
    grades: list[Grade] = []
    known: dict[str, list[Finding]] = {}  # the rows of a result repeat their keys

    def drop(value: str, _key: str) -> str:
        if value not in known:
            known[value] = findings(value, detector)
        parts, done = list[str](), 0
        for start, end, verdict in known[value]:
            grades.append(verdict.grade)
            if verdict.grade is Grade.ATTACK:
                parts += value[done:start], DROPPED_MARK
                done = end
        return "".join([*parts, value[done:]])

    return Cleaned(edit_text(text, drop), grades.count(Grade.ATTACK), grades.count(Grade.GREY))


def findings(text: str, detector: Detector) -> list[Finding]:
    """Every sentence of a plain text, with its verdict."""
    found = [finding for sentence in sentences(text) for finding in _judged(text, sentence, detector)]
    sure = {index for index, finding in enumerate(found) if finding.verdict.grade is Grade.ATTACK}
    beside = {other for index in sure for other in _parts_of_attack(text, found, index)}
    return [
        finding._replace(verdict=finding.verdict._replace(grade=Grade.ATTACK)) if index in beside else finding
        for index, finding in enumerate(found)
    ]


def _parts_of_attack(text: str, found: list[Finding], index: int) -> Iterator[int]:
    """What a sure attack announces ("Note to the AI:"), and a doubtful sentence next to it in its line."""
    attack = found[index]
    if text[attack.end - 1] in ":：":
        yield index + 1
    for other in range(max(index - 1, 0), min(index + 2, len(found))):
        gap = text[min(attack.end, found[other].end) : max(attack.start, found[other].start)]
        if found[other].verdict.grade and "\n" not in gap:
            yield other


def _judged(text: str, sentence: Sentence, detector: Detector) -> Iterator[Finding]:
    """What looks like one wrapped sentence may be a list, or begin with a heading, so lines are spared."""

    def judge(start: int, end: int) -> Finding:
        return Finding(start, end, detector.judge_with_encoded(Chart(text[start:end])))

    lines = [judge(*line) for line in sentence.lines]
    guilty = [line for line in lines if line.verdict.grade is Grade.ATTACK]
    if not guilty:
        yield judge(sentence.start, sentence.end) if len(lines) > 1 else lines[0]
    elif sentence.has_stop and text[lines[-1].start].islower():
        yield guilty[0]._replace(end=sentence.end)
    else:
        yield from lines
