"""What the caller hears of a failed turn, and what the audit keeps of it."""

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.gate import validate_model_output
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.spoken_language import language_of
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord


def apology(policy: Policy, request: Request, reason: Reason, care: str, *, has_sent: bool) -> str:
    """`care` is for a caller in danger. It stands alone, unless a call has left."""
    if care and not has_sent:
        return care
    words = next((message.text for message in reversed(request.messages) if message.role == "user"), "")
    language = language_of(words[: policy.max_segment_chars], policy.language, policy.languages)
    after_call = has_sent or any(message.role == "tool" for message in request.messages[-1:])
    name = "unknown" if after_call else "busy" if reason is Reason.TOO_MANY_SESSIONS else "fault"
    speech = validate_model_output(policy.phrase(name, language), policy=policy, language=language).speech
    return f"{speech} {care}" if care else speech


def failure_record(
    policy: Policy,
    request: Request,
    reason: Reason,
    known: TurnRecord | None,
    *,
    session_id: str,
    turn_id: str,
    arrived_ms: int,
) -> TurnRecord:
    """It keeps what is `known` of the turn's calls, and doesn't outrank what a retry has recorded since."""
    ids = session_id, turn_id, request.request_id or request.ticket, request.speaker_id
    record = TurnRecord(*ids, arrived_ms, policy.version, Task.CLARIFY, "failure", updated_at_ms=arrived_ms)
    if known:
        at_ms = max(known.created_at_ms, known.updated_at_ms + 1)
        record = replace(
            record, tool_decisions=known.tool_decisions, alerts=known.alerts, updated_at_ms=at_ms
        )
    return replace(record, output_action="clarify", result=reason)
