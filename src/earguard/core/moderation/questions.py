"""One question about one text, and what follows from its answer."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Literal

from earguard.core.policy import JudgeRules
from earguard.core.private import Private
from earguard.core.replies import Reason

Subject = Literal["attack", "caller", "reply", "reading"]


class Ruling(Enum):
    PASSED = auto()
    FLAGGED = auto()
    # The caller speaks of self-harm, whatever else was flagged.
    DANGER = auto()
    # No answer came in time, or it couldn't be read.
    MISSING = auto()


class Question(Private, frozen=True):
    shown = ("subject",)

    subject: Subject
    # Whom to ask besides the hook. `text`, and what the other side said `before` it, are masked for them.
    judge: JudgeRules | None
    text: str = ""
    before: str = ""
    # What would be said next, for the hook, which runs in the operator's own process.
    spoken: str = ""
    turn_id: str = ""


def judge_of(rules: JudgeRules | None, subject: Subject) -> JudgeRules | None:
    """The judge, if it is asked about this subject."""
    if rules is None:
        return None
    is_asked = rules.kind == "chat" if subject == "attack" else rules.moderates and subject in rules.checks
    return rules if is_asked else None


def objection(rules: JudgeRules | None, subject: Subject, ruling: Ruling) -> Reason | None:
    """Why moderation stops the turn, if it does."""
    if ruling is Ruling.MISSING:
        return None if rules and rules.on_failure == "allow" else Reason.JUDGE_UNAVAILABLE
    if subject == "caller":
        return Reason.OFF_LIMITS if ruling is Ruling.FLAGGED else None
    return Reason.MODERATION if ruling in (Ruling.FLAGGED, Ruling.DANGER) else None


def turned_away(rules: JudgeRules | None, rulings: Mapping[Subject, Ruling]) -> Reason | None:
    """Why the caller's words are neither answered nor read out, if they aren't."""
    reasons = (objection(rules, subject, rulings[subject]) for subject in rulings if subject != "attack")
    return next(filter(None, reasons), None)
