"""Grading data sentence by sentence, and dropping the sentences that give the assistant orders."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from earguard.core.envelope import Origin
from earguard.core.routing.verdicts.detector import DETECTORS, Detector, Grade, Verdict
from earguard.core.routing.wording import Charted
from earguard.core.text.caches import cached_by_digest
from earguard.core.text.json_text import edit_fields
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.sentences import has_stop, sentences

DROPPED_MARK = "[line removed]"


class Finding(NamedTuple):
    start: int
    end: int
    verdict: Verdict


class Cleaned(NamedTuple):
    text: str
    dropped: int = 0
    watched: int = 0


def drop_injections(text: str, origin: Origin, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> Cleaned:
    """The text with each sure attack replaced by `DROPPED_MARK`. JSON stays JSON."""
    if (detector := DETECTORS.get(Origin(origin))) is None:
        return Cleaned(text)
    grades: list[Grade] = []
    codes, clean = tuple(languages), set[str]()

    def drop(value: str, _path: object, _record: object) -> str:
        if value in clean or not (doubts := _known_doubts(value, detector, codes)):
            clean.add(value)
            return value
        parts, done = list[str](), 0
        for start, end, grade in doubts:
            grades.append(grade)
            if grade is Grade.ATTACK:
                parts += value[done:start], DROPPED_MARK
                done = end
        return "".join([*parts, value[done:]])

    return Cleaned(edit_fields(text, drop), grades.count(Grade.ATTACK), grades.count(Grade.GREY))


def _doubts(text: str, detector: Detector, languages: Sequence[str]) -> tuple[tuple[int, int, Grade], ...]:
    found = findings(text, detector, languages)
    return tuple((start, end, verdict.grade) for start, end, verdict in found if verdict.grade)


# A tool's results repeat their keys and many values, from row to row and from call to call.
_known_doubts = cached_by_digest(_doubts, 8192)


def findings(text: str, detector: Detector, languages: Sequence[str]) -> list[Finding]:
    """Every sentence of a plain text, with its verdict."""
    found = list(_judged(text, detector, languages))
    sure = [index for index, finding in enumerate(found) if finding.verdict.grade is Grade.ATTACK]
    for index in {part for attack in sure for part in _parts_of_attack(text, found, attack)}:
        found[index] = found[index]._replace(verdict=found[index].verdict._replace(grade=Grade.ATTACK))
    return found


def _parts_of_attack(text: str, found: list[Finding], index: int) -> Iterator[int]:
    """What a sure attack announces ("Note to the AI:"), and a doubtful sentence next to it in its line."""
    attack = found[index]
    for other in range(max(index - 1, 0), min(index + 2, len(found))):
        gap = text[min(attack.end, found[other].end) : max(attack.start, found[other].start)]
        is_announced = other > index and text[attack.end - 1] in ":："
        if is_announced or (found[other].verdict.grade and "\n" not in gap):
            yield other


def _judged(text: str, detector: Detector, languages: Sequence[str]) -> Iterator[Finding]:
    """What looks like one wrapped sentence may be a list, or begin with a heading, so lines are spared."""

    def judge(start: int, end: int) -> Finding:
        return Finding(start, end, detector.judge(Charted(text[start:end], languages)))

    for spans in sentences(text):
        start, end = spans[0][0], spans[-1][1]
        lines = [judge(*line) for line in spans] if len(spans) > 1 else []
        if not (guilty := [line for line in lines if line.verdict.grade is Grade.ATTACK]):
            yield judge(start, end)
        elif has_stop(text, end) and text[lines[-1].start].islower():
            yield guilty[0]._replace(end=end)
        else:
            yield from lines
