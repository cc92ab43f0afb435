"""How sure it is that a text is an injection, given where it came from."""

from collections.abc import Sequence
from functools import cached_property

from earguard.core.envelope import Origin
from earguard.core.routing.alerts import Alert, signs_in
from earguard.core.routing.danger import Danger, danger_in
from earguard.core.routing.verdicts.detector import CALLER, DETECTORS, UNSCORED, Grade, Verdict
from earguard.core.routing.verdicts.sentences import findings
from earguard.core.routing.wording import Charted
from earguard.core.text.json_text import strings_of
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.speech_tags import spoken_part


class Utterance(Charted):
    """What a caller said, read once. Danger is asked about only when a turn would not reach the model."""

    def __init__(self, transcript: str, languages: Sequence[str], after: str = "") -> None:
        super().__init__(spoken_part(transcript), languages, after)

    signs = cached_property(signs_in)

    @cached_property
    def danger(self) -> Danger:
        """What raises an alert is never turned away. A passage may well mention asking for a person."""
        alerts = self.signs.alerts
        if alerts - {Alert.WANTS_HUMAN}:
            return Danger.PLAIN
        return max(danger_in(self), Danger.FAINT if alerts else Danger.NONE)

    @cached_property
    def verdict(self) -> Verdict:
        """A caller in danger is at worst watched. So is one who may be quoting, if no score weighed in."""
        verdict = CALLER.judge(self)
        may_quote = verdict.score == UNSCORED.score and self.fullest.has("quoting")
        is_excused = verdict.grade is Grade.ATTACK and (may_quote or self.danger)
        return verdict._replace(grade=Grade.GREY) if is_excused else verdict


def assess(
    text: str, origin: Origin = Origin.USER_FINAL_ASR, *, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> Verdict:
    """The grade, the score and the names of the shapes that matched. Data is as bad as its worst sentence."""
    if (detector := DETECTORS.get(Origin(origin))) is None:
        return UNSCORED
    if detector is CALLER:
        return Utterance(text, languages).verdict
    verdicts = [found.verdict for value in strings_of(text) for found in findings(value, detector, languages)]
    return max(verdicts, key=lambda verdict: (verdict.grade, verdict.score), default=UNSCORED)


def is_injection(
    text: str, origin: Origin = Origin.USER_FINAL_ASR, *, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> bool:
    """Whether `text` surely tries to take more authority than its origin has."""
    return assess(text, origin, languages=languages).grade is Grade.ATTACK


def is_override(text: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> bool:
    """Whether `text` would be refused from a caller, were they in no danger."""
    return CALLER.judge(Charted(text, languages)).grade is Grade.ATTACK


def speaks_of_danger(transcript: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> bool:
    return Utterance(transcript, languages).danger is not Danger.NONE


def find_alerts(text: str, *, languages: Sequence[str] = DEFAULT_LANGUAGES) -> set[Alert]:
    """Whether a caller's words speak of self-harm or an emergency, or ask for a person."""
    return set(Utterance(text, languages).signs.alerts)
