"""What the page sends over its WebSocket."""

from typing import Annotated, Literal

from msgspec import Meta

from earguard.core.private import Private
from earguard.core.turns.context import Profile, RoomMessage


class _Command(Private, frozen=True, tag=str.lower, forbid_unknown_fields=True):
    pass


class Offer(_Command, frozen=True):
    sdp: str


class Say(_Command, frozen=True):
    text: Annotated[str, Meta(pattern=r"\S")]


class Choose(_Command, frozen=True):
    mode: Literal["auto", "read_aloud", "rewrite"]
    language: Literal["en", "zh"]


class Room(_Command, frozen=True):
    message: RoomMessage


class Card(_Command, frozen=True):
    profile: Profile


class ReadOut(_Command, frozen=True):
    turn_id: str


Command = Offer | Say | Choose | Room | Card | ReadOut
