"""Text with its origin attached, grouped by turn."""

from collections.abc import Mapping
from enum import StrEnum

from earguard.core.private import Private


class Origin(StrEnum):
    """Where a text came from. The entry point that receives it decides; the text never does."""

    SERVER_POLICY = "server_policy"
    APP_EVENT = "app_event"
    CHARACTER_PROFILE = "character_profile"
    USER_FINAL_ASR = "user_final_asr"
    USER_QUOTED_TEXT = "user_quoted_text"
    ROOM_MESSAGE = "room_message"
    DOCUMENT = "document"
    TOOL_RESULT = "tool_result"

    @property
    def may_change_task(self) -> bool:
        return self in _AUTHORITIES


_AUTHORITIES = frozenset({Origin.SERVER_POLICY, Origin.APP_EVENT, Origin.USER_FINAL_ASR})


class Task(StrEnum):
    DIALOGUE = "dialogue"
    READ_ALOUD = "read_aloud"
    REWRITE = "rewrite"
    CLARIFY = "clarify"
    REJECT = "reject"


class ContentSegment(Private, frozen=True):
    """One text from one source. A tool's result has `tool` and `call_id` in its metadata."""

    shown = ("segment_id", "origin")

    segment_id: str
    origin: Origin
    text: str
    created_at_ms: int = 0
    metadata: Mapping[str, str] = {}

    @property
    def may_change_task(self) -> bool:
        return self.origin.may_change_task

    @property
    def is_trusted(self) -> bool:
        """Whether it is the operator's own data."""
        return self.metadata.get("trust") == "operator"

    @property
    def is_watched(self) -> bool:
        """Whether it is a caller's words that may hold an attack."""
        return self.metadata.get("trust") == "watched"

    @property
    def needs_care(self) -> bool:
        """Whether it is a caller's words that may speak of self-harm."""
        return "care" in self.metadata


TRUSTED_METADATA = {"trust": "operator"}
WATCHED_METADATA = {"trust": "watched"}
CARE_METADATA = {"care": "self_harm"}


class ToolCall(Private, frozen=True):
    """A call as models write it: `arguments` is JSON text, and may be malformed."""

    shown = ("id", "name")

    id: str
    name: str
    arguments: str


class AgentMessage(Private, frozen=True):
    """What the agent said or called, and the results of those calls."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    results: tuple[ContentSegment, ...] = ()


class TurnEnvelope(Private, frozen=True):
    """One turn: what went in, the task chosen for it, and what the agent has done with it so far."""

    shown = ("session_id", "turn_id", "task")

    session_id: str
    turn_id: str
    request_id: str
    speaker_id: str
    task: Task
    segments: tuple[ContentSegment, ...]
    created_at_ms: int = 0
    replies: tuple[AgentMessage, ...] = ()

    @property
    def caller_words(self) -> str:
        return " ".join([each.text for each in self.segments if each.origin is Origin.USER_FINAL_ASR])
