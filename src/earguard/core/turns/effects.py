"""Everything that `step` can ask the driver to do."""

from msgspec import Struct

from earguard.core.envelope import ToolCall, TurnEnvelope
from earguard.core.gate import Gate
from earguard.core.moderation.questions import Question
from earguard.core.moderation.review import Review
from earguard.core.private import Private
from earguard.core.routing.alerts import Alert
from earguard.core.turns.prompt import Prompt
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import Proposal


class Begin(Struct, frozen=True):
    """The request is answered, as this turn. A stale request has no effects at all."""

    turn_id: str
    language: str
    record: TurnRecord


class Say(Private, frozen=True):
    """Text that has passed the gate."""

    text: str


class Ask(Private, frozen=True):
    """Send `prompt`, emit only what `gate` releases, then report `ModelDone` with this effect."""

    prompt: Prompt
    gate: Gate
    request: Request
    envelopes: tuple[TurnEnvelope, ...]
    round: int = 0
    # What earguard said ahead of the model's words.
    introduction: str = ""
    notice: str = ""
    # With one, the reply waits to be cleared, and an objection to the caller's words is reported as `Judged`.
    review: Review | None = None


class Consult(Private, frozen=True):
    """Put `question` to the hook and the judge, then report `Judged`."""

    request: Request
    question: Question


class Settle(Struct, frozen=True):
    """Report `Commit` after this pause or, with none, on the framework's signal."""

    pause_ms: int | None


class Audit(Struct, frozen=True):
    """Store `record` durably, then report `Audited`. If the call doesn't leave, `withdrawn` replaces it."""

    record: TurnRecord
    withdrawn: TurnRecord


class Release(Struct, frozen=True):
    """`calls` go to the platform. The driver runs `own`, then reports `ToolsDone`."""

    calls: tuple[ToolCall, ...]
    own: tuple[ToolCall, ...]
    record: TurnRecord
    # What the calls were authorised as, in case the policy changes before they leave.
    proposals: tuple[Proposal, ...]


class Cancel(Struct, frozen=True):
    """Mute this attempt for good, wherever it runs."""

    ticket: str


class Record(Struct, frozen=True):
    record: TurnRecord


class RaisedAlert(Private, frozen=True):
    """Tell the app at once. It is what `on_alert` is given, and the webhook's body."""

    shown = ("alert", "session_id", "turn_id")

    alert: Alert
    alert_id: str
    session_id: str
    turn_id: str
    request_id: str
    speaker_id: str
    created_at_ms: int
    language: str
    # Masked, and only where the policy has `audit.keep_text`.
    caller_text: str | None = None


Effect = Begin | Say | Ask | Consult | Settle | Audit | Release | Cancel | Record | RaisedAlert
