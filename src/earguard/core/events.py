"""Everything that can happen to a session."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct

from earguard.core.context import Context
from earguard.core.envelope import ToolCall
from earguard.core.messages import Message, ToolSpec
from earguard.core.private import Private
from earguard.core.replies import Reason

if TYPE_CHECKING:
    from earguard.core.effects import Ask
    from earguard.core.gate import Outcome
    from earguard.core.tools import Status

ANY_TOOL = "*"


class Request(Private, frozen=True):
    """A whole history that wants a reply. It only proposes a turn: platforms retry, revise and speculate."""

    shown = ("request_id",)

    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    context: Context = Context()
    speaker_id: str = ""
    # The platform's id, where it is the same on a retry and different on a new turn.
    request_id: str = ""
    # The platform's turn counter, where it has one.
    sequence: int | None = None
    # Indexes of user-role messages that the app's server injected: app events, and never consent.
    app_messages: frozenset[int] = frozenset()
    # False when the platform shows that these words can't answer a question, as when they predate it.
    may_consent: bool = True
    # When the caller's words are certain: "now", after a pause with no revision, or on a `Commit` event.
    commit: Literal["now", "settle", "signal"] = "settle"
    # This entry point reports `Played`, so only that proves that a question was heard.
    playback_events: bool = False
    # Sampling options for the model, such as `temperature`.
    options: dict[str, Any] = {}
    # By tool, or for `ANY_TOOL`, the arguments that this platform says aloud, whatever the policy lists.
    spoken_arguments: dict[str, tuple[str, ...]] = {}
    # Set by the driver: a unique name for this attempt to answer, and the operator's moderation hook.
    ticket: str = ""
    moderate: Callable[[str], bool] | None = None
    # Set by the core, once the judge has answered.
    condemned: bool | None = None


class ModelDone(Private, frozen=True):
    """The model's reply to `ask` ended, was stopped by the gate, or failed."""

    ask: "Ask"
    outcome: "Outcome"
    calls: tuple[ToolCall, ...] = ()
    failure: Reason | None = None
    # When its first words were emitted, if any were.
    spoke_ms: int = 0
    bookmark: str = ""
    # Why the provider ended the reply before the model had finished it.
    cut: Reason | None = None


class Judged(Private, frozen=True):
    request: Request
    answer: str


class ToolResult(Private, frozen=True):
    call: ToolCall
    # None when the tool gave no answer.
    text: str | None
    status: "Status"


class ToolsDone(Private, frozen=True):
    """The driver ran these calls itself, or had to withhold them."""

    request: Request
    turn_id: str
    results: tuple[ToolResult, ...]
    # False when other calls went to the platform, whose results will continue the turn.
    resumes: bool


class Commit(Struct, frozen=True):
    """The words that this attempt answers were not revised."""

    ticket: str


class PlaybackStarted(Struct, frozen=True):
    """The caller began to hear the reply: now, or `latency_ms` after its first words were emitted."""

    turn_id: str | None = None
    latency_ms: float | None = None


class Played(Private, frozen=True):
    """The reply finished playing, uninterrupted. With no `turn_id`, the latest reply.

    A platform that reports late gives the `text` that played and its own time, in Unix milliseconds.
    """

    turn_id: str | None = None
    text: str | None = None
    at_ms: int | None = None


class SpeechStarted(Struct, frozen=True):
    """Someone began to speak. It stops nothing, but words begun during a question can't answer it."""

    speaker_id: str
    at_ms: int


class Interrupted(Struct, frozen=True):
    """Barge-in, or with a `ticket`, the connection of that one attempt closing."""

    speaker_id: str | None = None
    ticket: str | None = None
    at_ms: int | None = None


class Steered(Struct, frozen=True):
    """The app's server sets the mode, profile or documents of later turns, or adds room messages."""

    context: Context


class Ended(Struct, frozen=True):
    """The call is over."""


Report = PlaybackStarted | Played | SpeechStarted | Interrupted | Steered | Ended
Event = Request | ModelDone | Judged | ToolsDone | Commit | Report
