"""When a turn is put to the judge or the hook. Their answers can only make earguard stricter."""

from collections.abc import Sequence
from functools import partial

from earguard.core.envelope import Origin, Task, ToolCall, TurnEnvelope
from earguard.core.moderation.questions import Question, judge_of
from earguard.core.moderation.review import Review
from earguard.core.pii import Search, Vault
from earguard.core.policy import Policy
from earguard.core.routing.alerts import Alert
from earguard.core.routing.route import WATCHED
from earguard.core.routing.verdicts.assessment import Utterance, speaks_of_danger
from earguard.core.text.json_text import edit_text
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import Consult, Say
from earguard.core.turns.history.judged import count_unanswered
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Move
from earguard.core.turns.session.state import Decision

_TURNS_IN_DANGER = 3
_CRISES = frozenset({Alert.SELF_HARM, Alert.EMERGENCY})
_CALLERS = Origin.USER_FINAL_ASR, Origin.USER_QUOTED_TEXT


def consult_judge(draft: Draft, request: Request, decision: Decision, words: str) -> bool:
    """Whether the turn now waits to hear if doubtful words are an attack."""
    judge = judge_of(draft.policy.judge, "attack")
    if judge is None or request.rulings:
        return False
    # No answer could have a caller in danger refused, so they aren't kept waiting for one.
    if not (decision.reason == WATCHED or decision.task is Task.CLARIFY) or speaks_of_danger(
        words, languages=draft.policy.languages
    ):
        return False
    masked = words if decision.text is None else decision.text
    _consult(draft, request, Question("attack", judge, masked, turn_id=draft.turn_id))
    return True


def clear_reading(draft: Draft, request: Request, text: str, task: Task) -> bool:
    """Whether the turn now waits for leave to read `text` out. It may be the rest of a long reply."""
    judge = judge_of(draft.policy.judge, "reading" if task is Task.READ_ALOUD else "reply")
    if not (judge or request.is_hooked) or "reading" in request.rulings:
        return False
    masked = _mask(draft.policy, draft.state.vault, text) if judge else ""
    spoken = draft.gated(text, task).speech if request.is_hooked else ""
    _consult(draft, request, Question("reading", judge, masked, spoken=spoken, turn_id=draft.turn_id))
    return True


def review_of(draft: Draft, request: Request, envelopes: Sequence[TurnEnvelope]) -> Review | None:
    """For a request to the model. None if nobody moderates it."""
    policy, live = draft.policy, envelopes[-1]
    if not (request.is_hooked or (policy.judge and policy.judge.moderates)):
        return None
    mask = partial(_mask, policy, draft.state.vault)
    turns = envelopes[-1 - count_unanswered(envelopes[:-1], live.speaker_id) :]
    said = [segment for turn in turns for segment in turn.segments if segment.origin in _CALLERS]
    words = " ".join(segment.text for segment in said)
    caller, judge = None, judge_of(policy.judge, "caller")
    is_in_crisis = not _CRISES.isdisjoint(draft.turn.concerns)
    # A turn that holds a reply already was cleared when it began.
    is_new = words.strip() and not live.replies and "caller" not in request.rulings
    if judge and is_new and not is_in_crisis:
        caller = Question("caller", judge, words, mask(draft.memory.agent_said), turn_id=draft.turn_id)
    return Review(
        caller,
        partial(_must_be_answered, policy, words, draft.memory.earlier[-_TURNS_IN_DANGER:]),
        is_in_crisis or any(segment.is_watched or segment.needs_care for segment in said),
        judge_of(policy.judge, "reply"),
        request.is_hooked,
        mask,
        partial(_heard_in, policy, request),
        words,
        draft.turn_id,
        _take_back_speech(draft),
    )


def _must_be_answered(policy: Policy, words: str, recent: Sequence[str]) -> bool:
    """Recognisers end a turn at a pause, so the danger may be in the words just before these."""
    signs = Utterance(words, policy.languages).signs
    earlier = (alert for each in recent for alert in Utterance(each, policy.languages).signs.alerts)
    return bool(signs.alerts) or not _CRISES.isdisjoint((*signs.suspected, *earlier))


def _consult(draft: Draft, request: Request, question: Question) -> None:
    _take_back_speech(draft)
    draft.move(Move.ASK)
    draft.effects.append(Consult(request, question))


def _take_back_speech(draft: Draft) -> str:
    """A ruling has the turn answered afresh, which would repeat any notice that had gone ahead."""
    speech = "".join(effect.text for effect in draft.effects if isinstance(effect, Say))
    draft.effects = [effect for effect in draft.effects if not isinstance(effect, Say)]
    return speech


def _mask(policy: Policy, vault: Vault, text: str) -> str:
    """The gate puts back the values that a caller may hear, and a judge may not."""
    return vault.hide(text, search=Search.of(policy)).text


def _heard_in(policy: Policy, request: Request, call: ToolCall) -> list[str]:
    """The arguments that a platform says, and those that earguard's question would."""
    if (rule := policy.tools.get(call.name)) is None:
        return []
    spoken, heard = request.said_aloud(call.name, rule), []

    def note(value: str, key: str) -> str:
        if key in spoken or (rule.effect == "irreversible" and key not in rule.unspoken):
            heard.append(value)
        return value

    edit_text(call.arguments, note)
    return heard
