"""Turns an HTTP request into the guard's. This is where a voice platform is recognised."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from earguard.core.context import Context
from earguard.core.events import Request
from earguard.gateway.body import ChatBody
from earguard.gateway.errors import invalid_field

MAX_ID_CHARS = 256


class Identity(Struct, frozen=True):
    """What a platform says about a request. Apart from the session, these are fields of `Request`."""

    session_id: str | None = None
    speaker_id: str = ""
    request_id: str = ""
    sequence: int | None = None
    from_app: bool = False
    playback_events: bool = False


Platform = Callable[[Mapping[str, str], bytes], Identity | None]
"""Given the headers and the raw body, with its vendor fields. None if the request isn't this platform's."""


def openai_client(headers: Mapping[str, str], _body: bytes) -> Identity:
    return Identity(
        session_id=checked_id(headers, "X-Session-Id") or None,
        speaker_id=checked_id(headers, "X-User-Id"),
        request_id=checked_id(headers, "X-Request-Id"),
    )


# The first to recognise a request wins, and the last recognises all.
PLATFORMS: tuple[Platform, ...] = (openai_client,)


def translate(headers: Mapping[str, str], raw: bytes, body: ChatBody) -> tuple[str | None, Request]:
    """The session's id, and the request for it."""
    identity = next(found for platform in PLATFORMS if (found := platform(headers, raw)))
    return identity.session_id, Request(
        messages=body.messages,
        tools=body.tool_specs(),
        context=body.earguard or Context(),
        options=body.options(),
        speaker_id=identity.speaker_id,
        request_id=identity.request_id,
        sequence=identity.sequence,
        from_app=identity.from_app,
        playback_events=identity.playback_events,
    )


def checked_id(fields: Mapping[str, str], name: str) -> str:
    value = fields.get(name, "").strip()
    if len(value) > MAX_ID_CHARS or not value.isprintable():
        raise invalid_field(name, f"expected at most {MAX_ID_CHARS} printable characters, in UTF-8")
    if "{{" in value:
        # Every caller would share this id, and so each other's personal data and pending questions.
        raise invalid_field(name, "it holds a {{template}} that was never filled in")
    return value
