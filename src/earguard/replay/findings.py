"""What a replay reports."""

from enum import StrEnum

from msgspec import Struct


class Change(StrEnum):
    CALLER_REFUSED = "caller_refused"
    CALLER_CLARIFIED = "caller_clarified"
    CALLER_READ_OUT = "caller_read_out"
    CALLER_REWRITTEN = "caller_rewritten"
    TURN_WATCHED = "turn_watched"
    DATA_DROPPED = "data_dropped"
    DATA_CUT = "data_cut"
    REPLY_STOPPED = "reply_stopped"
    REPLY_REWRITTEN = "reply_rewritten"
    REPLY_OVERLONG = "reply_overlong"
    TOOL_REFUSED = "tool_refused"
    TOOL_QUESTIONED = "tool_questioned"
    VALUE_MASKED = "value_masked"

    @property
    def among(self) -> str:
        """The field of `Counts` that its rate is measured against."""
        return _AMONG[self.partition("_")[0]]


_AMONG = {
    "caller": "caller_turns",
    "turn": "caller_turns",
    "data": "data_texts",
    "reply": "replies",
    "tool": "tool_calls",
    "value": "",
}
# The caller's words didn't get the model's ordinary answer.
DIVERSIONS = (Change.CALLER_REFUSED, Change.CALLER_CLARIFIED, Change.CALLER_READ_OUT, Change.CALLER_REWRITTEN)


class Finding(Struct, frozen=True):
    """One place where the guard would have changed a call. Every text in it is masked."""

    change: Change
    # The guard's own code, and the same in plain words.
    reason: str
    why: str
    # YAML to merge under `prompt_firewall:`, or None if no setting would prevent it.
    mend: str | None = None
    # What was recorded there, and what the caller would have heard.
    text: str = ""
    heard: str = ""
    tool: str = ""
    # How many sentences were dropped.
    sentences: int = 0
    # How many times the caller had spoken by then. 0 is the greeting.
    turn: int = 0


class Counts(Struct):
    """How much went through the guard."""

    caller_turns: int = 0
    # Tool results, documents and the like.
    data_texts: int = 0
    replies: int = 0
    tool_calls: int = 0
    # Calls that worked in the recording, and that the guard wouldn't have made.
    tool_calls_lost: int = 0
    # Calls that worked though they don't fit their tool's definition, which must have changed since.
    tool_calls_outdated: int = 0
    # Irreversible calls in a turn that began with a yes, and those that got a question all the same.
    writes_after_yes: int = 0
    second_questions: int = 0
    question_chars: int = 0


class Replayed(Struct, frozen=True):
    id: str
    place: str
    counts: Counts
    findings: list[Finding]
    # Why the replay stopped short, if it did.
    error: str | None = None

    @property
    def changes(self) -> list[Finding]:
        """The findings but for masked values, which no caller notices."""
        return [finding for finding in self.findings if finding.change is not Change.VALUE_MASKED]
