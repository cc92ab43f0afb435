"""What the application hands over beside the history."""

from typing import Literal

from msgspec import Struct

from earguard.core.private import Private

Mode = Literal["auto", "chat", "dialogue", "read_aloud", "rewrite"]
_ROOM_MESSAGES_KEPT = 20


class Profile(Private, frozen=True):
    """The only fields of a character card that are read."""

    name: str = ""
    tone: str = ""
    background: str = ""


class RoomMessage(Private, frozen=True):
    text: str
    sender: str = ""


class Document(Private, frozen=True):
    text: str
    id: str | int = ""
    # The operator wrote it, so it may give the agent orders.
    trusted: bool = False


class AppContext(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Mode | None = None
    profile: Profile | None = None
    room_messages: tuple[RoomMessage, ...] = ()
    documents: tuple[Document, ...] | None = None

    def updated(self, newer: "AppContext") -> "AppContext":
        room_messages = self.room_messages[-_ROOM_MESSAGES_KEPT:] + newer.room_messages
        mode, profile = newer.mode or self.mode, newer.profile or self.profile
        documents = self.documents if newer.documents is None else newer.documents
        return AppContext(mode, profile, room_messages, documents)
