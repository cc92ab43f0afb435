"""A recorded call, whichever platform it came from."""

from msgspec import Struct

from earguard.core.messages import Message, ToolSpec
from earguard.core.private import Private
from earguard.core.turns.context import AppContext


class Call(Private, frozen=True):
    shown = ("place",)

    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    # What the application sent beside the history, such as documents.
    context: AppContext = AppContext()
    id: str = ""
    # Where it was read, as FILE:LINE.
    place: str = ""
    # "Tomorrow" in a tool's arguments is checked against this.
    started_ms: int | None = None


class Problem(Struct, frozen=True):
    """Something that couldn't be read or replayed. The cause never quotes the call."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"
