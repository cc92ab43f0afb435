"""Everything that can happen to a session."""

from typing import Literal

from msgspec import Struct

from earguard.core.envelope import ToolCall
from earguard.core.gate import Outcome
from earguard.core.moderation.questions import Ruling, Subject
from earguard.core.private import Private
from earguard.core.replies import Reason
from earguard.core.tools import Status
from earguard.core.turns.context import AppContext
from earguard.core.turns.effects import Ask
from earguard.core.turns.request import Request
from earguard.core.turns.session.record import TurnRecord

Hindrance = Literal["interrupted", "policy_changed", "store_error"]


class ModelDone(Private, frozen=True):
    """The model's reply to `ask` ended, was stopped by the gate, or failed."""

    ask: Ask
    outcome: Outcome
    calls: tuple[ToolCall, ...] = ()
    failure: Reason | None = None
    # When its first words were emitted, if any were.
    spoke_ms: int = 0
    bookmark: str = ""
    # Why the provider ended the reply before the model had finished it.
    cut: Reason | None = None


class Judged(Private, frozen=True):
    request: Request
    subject: Subject
    ruling: Ruling


class ToolResult(Private, frozen=True):
    call: ToolCall
    # None when the tool gave no answer.
    text: str | None
    status: Status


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

    context: AppContext


class Ended(Struct, frozen=True):
    """The call is over."""


class Shown(Struct, frozen=True):
    """The reply was displayed whole, in place of being played. Its question has still to be read."""

    turn_id: str


class Audited(Struct, frozen=True):
    """The wait for the audit is over."""

    ticket: str
    is_stored: bool


class Withheld(Private, frozen=True):
    """A step was saved, or may have been, but its words and these calls never left."""

    ticket: str
    why: Hindrance
    calls: tuple[ToolCall, ...] = ()
    # The turn as it was when the calls were released. The session may have moved on since.
    record: TurnRecord | None = None


Report = PlaybackStarted | Played | SpeechStarted | Interrupted | Steered | Ended
Event = Request | ModelDone | Judged | ToolsDone | Commit | Report | Shown | Audited | Withheld
