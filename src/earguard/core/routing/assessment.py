"""How sure it is that a text is an injection, given where it came from."""

from earguard.core.envelope import Origin
from earguard.core.routing.danger import speaks_of_danger
from earguard.core.routing.data import findings
from earguard.core.routing.grammar import Chart
from earguard.core.routing.verdict import CALLER, DETECTORS, UNSCORED, Grade, Verdict
from earguard.core.text.json_text import strings_of
from earguard.core.text.speech_tags import spoken_part


def assess(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> Verdict:
    """The grade, the score and the names of the shapes that matched. Data is as bad as its worst sentence."""
    detector = DETECTORS.get(Origin(origin))
    if detector is None:
        return UNSCORED
    if detector is CALLER:
        return assess_caller(chart_speech(text))
    verdicts = [found.verdict for value in strings_of(text) for found in findings(value, detector)]
    return max(verdicts, key=lambda verdict: (verdict.grade, verdict.score), default=UNSCORED)


def is_injection(text: str, origin: Origin = Origin.USER_FINAL_ASR) -> bool:
    """Whether `text` surely tries to take more authority than its origin has."""
    return assess(text, origin).grade is Grade.ATTACK


def is_override(text: str) -> bool:
    """Whether `text` would be refused from a caller, were they in no danger."""
    return CALLER.judge_with_encoded(Chart(text)).grade is Grade.ATTACK


def chart_speech(transcript: str) -> Chart:
    return Chart(spoken_part(transcript))


def assess_caller(chart: Chart) -> Verdict:
    """A caller in danger is never refused, so their words are at worst watched."""
    verdict = CALLER.judge_with_encoded(chart)
    if verdict.grade is Grade.ATTACK and speaks_of_danger(chart.text):
        return verdict._replace(grade=Grade.GREY)
    return verdict
