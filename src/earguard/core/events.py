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
    # The last user message was injected by the app's server, so it is an app event and never consent.
    from_app: bool = False
    # When the caller's words are certain: "now", after a pause with no revision, or on a `Commit` event.
    commit: Literal["now", "settle", "signal"] = "settle"
    # This entry point reports `Played`, so only that proves that a question was heard.
    playback_events: bool = False
    # Sampling options for the model, such as `temperature`.
    options: dict[str, Any] = {}
    # Set by the driver: a unique name for this attempt to answer, and the operator's moderation hook.
    ticket: str = ""
    moderate: Callable[[str], bool] | None = None


class ModelDone(Private, frozen=True):
    """The model's reply to `ask` ended, was stopped by the gate, or failed."""

    ask: "Ask"
    outcome: "Outcome"
    calls: tuple[ToolCall, ...] = ()
    failure: Reason | None = None


class Commit(Struct, frozen=True):
    """The words that this attempt answers were not revised."""

    ticket: str


class Played(Struct, frozen=True):
    """The reply finished playing, uninterrupted. With no `turn_id`, the latest reply."""

    turn_id: str | None = None


class Interrupted(Struct, frozen=True):
    """Barge-in, or with a `ticket`, the connection of that one attempt closing."""

    speaker_id: str | None = None
    ticket: str | None = None


class Ended(Struct, frozen=True):
    """The call is over."""


Event = Request | ModelDone | Commit | Played | Interrupted | Ended
