"""A request for a reply: the event that starts, retries or continues a turn."""

from typing import Any, Literal, Protocol

from earguard.core.messages import Message, ToolSpec
from earguard.core.moderation.questions import Ruling, Subject
from earguard.core.policy import ToolRule
from earguard.core.private import Private
from earguard.core.turns.context import AppContext

ANY_TOOL = "*"


class Shelf(Protocol):
    """Keeps a reader's progress between requests, for as long as it likes."""

    def take(self, name: bytes) -> object:
        """Remove it, since the taker goes on to change it."""

    def put(self, name: bytes, progress: object, size: int) -> None: ...


class Request(Private, frozen=True):
    """A whole history that wants a reply. It only proposes a turn: platforms retry, revise and speculate."""

    shown = ("request_id",)

    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    context: AppContext = AppContext()
    speaker_id: str = ""
    # The platform's id, where it is the same on a retry and different on a new turn.
    request_id: str = ""
    # The platform's turn counter, where it has one.
    sequence: int | None = None
    # Indexes of user-role messages that the app's server injected: app events, and never consent.
    app_messages: frozenset[int] = frozenset()
    # False when the platform shows that these words can't answer a question, as when they predate it.
    may_consent: bool = True
    # Whether no `tools` means none. Some platforms keep theirs to themselves.
    lists_its_tools: bool = False
    # It reads the session, but is no turn of it: see `answering/aside.py`.
    is_aside: bool = False
    # When the caller's words are certain: "now", after a pause with no revision, or on a `Commit` event.
    commit: Literal["now", "settle", "signal"] = "settle"
    # This entry point reports `Played`, so only that proves that a question was heard.
    playback_events: bool = False
    # Sampling options for the model, such as `temperature`.
    options: dict[str, Any] = {}
    # By tool, or for `ANY_TOOL`, the arguments that this platform says aloud, whatever the policy lists.
    spoken_arguments: dict[str, tuple[str, ...]] = {}
    # Set by the driver: a unique name for this attempt to answer, and whether there is a `moderate` hook.
    ticket: str = ""
    is_hooked: bool = False
    # Also the driver's, if there is no session.
    shelf: Shelf | None = None
    # Set by the core, as the judge answers.
    rulings: dict[Subject, Ruling] = {}

    def said_aloud(self, tool: str, rule: ToolRule | None) -> set[str]:
        """The tool's arguments that the platform speaks, by its own word or by the policy's."""
        said = self.spoken_arguments
        return {*said.get(tool, ()), *said.get(ANY_TOOL, ()), *(rule.spoken if rule else ())}
