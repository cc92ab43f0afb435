"""What is known about one turn, for the audit."""

from typing import Literal

from msgspec import Struct

from earguard.core.envelope import Origin, Task
from earguard.core.policy import Action
from earguard.core.routing.alerts import Alert

ToolFate = Literal[
    "released", "held", "confirmed", "denied", "returned", "deferred", "repeated", "dropped", "ran"
]


class ToolDecision(Struct, frozen=True):
    tool: str
    verdict: ToolFate
    reason: str = ""
    # For the operator's log: the policy line that would allow the call.
    hint: str = ""


class TurnRecord(Struct, frozen=True):
    """A turn is recorded again as more is known. A later record wins, except where its times are None."""

    session_id: str
    turn_id: str
    request_id: str
    speaker_id: str
    created_at_ms: int
    policy_version: str
    task: Task
    route_reason: str
    source_types: tuple[Origin, ...] = ()
    output_action: Action | None = None
    # "ok", "interrupted", "superseded", or the reason code of the safe reply.
    result: str = "ok"
    kinds_masked: tuple[str, ...] = ()
    lines_dropped: int = 0
    tool_decisions: tuple[ToolDecision, ...] = ()
    # The four stages: final transcript to route, to the model's first chunk, to speakable text, to hearing.
    route_ms: float | None = None
    first_chunk_ms: float | None = None
    first_speech_ms: float | None = None
    heard_ms: float | None = None
    # Masked, and only where the policy has `audit.keep_text`.
    caller_text: str | None = None
    reply_text: str | None = None
    # Greater in each later record of the turn.
    updated_at_ms: int = 0
    # Sentences of data that were doubtful, and kept.
    lines_watched: int = 0
    alerts: tuple[Alert, ...] = ()
    # The reply gave a help line, and not as a repeat.
    referred: bool = False
