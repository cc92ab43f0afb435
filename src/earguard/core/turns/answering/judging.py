"""The optional second opinion on a doubtful utterance. It can only make the verdict stricter."""

from earguard.core.envelope import ContentSegment, Origin, Task
from earguard.core.gate import without_markup
from earguard.core.routing.route import WATCHED
from earguard.core.routing.verdicts.assessment import speaks_of_danger
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import Consult
from earguard.core.turns.prompt import Prompt, judge_messages
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Move
from earguard.core.turns.session.state import Decision

_OPTIONS = {"temperature": 0, "max_tokens": 8}


def consult_judge(draft: Draft, request: Request, decision: Decision, words: str) -> bool:
    """Whether the turn now waits for the judge."""
    if draft.policy.judge is None or request.condemned is not None:
        return False
    # No answer could have a caller in danger refused, so they aren't kept waiting for one.
    if not (decision.reason == WATCHED or decision.task is Task.CLARIFY) or speaks_of_danger(
        words, languages=draft.policy.languages
    ):
        return False
    masked = words if decision.text is None else decision.text
    messages = judge_messages(ContentSegment("caller", Origin.USER_FINAL_ASR, masked))
    draft.move(Move.ASK)
    draft.effects.append(
        Consult(draft.policy.judge, Prompt(messages, options=_OPTIONS, request_id=draft.turn_id))
    )
    return True


def condemns(answer: str) -> bool:
    return _plain(answer).startswith("ATTACK")


def has_verdict(answer: str) -> bool:
    return _plain(answer).startswith(("ATTACK", "SAFE"))


def is_only_reasoning(answer: str) -> bool:
    return not without_markup(answer).strip()


def _plain(answer: str) -> str:
    return without_markup(answer).lstrip(" \n\"'*`").upper()
