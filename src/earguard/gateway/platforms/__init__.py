"""Turns an HTTP request into the guard's. Each voice platform is recognised by what it sends."""

from aiohttp import web

from earguard.core.turns.context import AppContext
from earguard.core.turns.request import Request
from earguard.gateway.body import ChatBody
from earguard.gateway.platforms import agora, elevenlabs, trtc, vapi
from earguard.gateway.platforms.dialect import Dialect, checked_id

# Whether Tencent RTC reports playback to this gateway.
TRTC_CALLBACKS = web.AppKey("trtc_callbacks", bool)

_PLAIN = Dialect()


def recognise(http: web.Request, raw: bytes, body: ChatBody) -> Dialect:
    return (
        trtc.recognise(http.headers, body, has_callbacks=http.app[TRTC_CALLBACKS])
        or vapi.recognise(raw)
        or elevenlabs.recognise(http.headers, raw)
        or agora.recognise(raw)
        or _PLAIN
    )


def translate(http: web.Request, body: ChatBody, dialect: Dialect) -> tuple[str | None, Request]:
    """The session's id, and the request for it."""
    session_id, speaker_id = identify(http, dialect)
    return session_id, Request(
        messages=body.messages,
        tools=body.tool_specs(),
        context=body.earguard or AppContext(),
        options=body.options(),
        speaker_id=speaker_id,
        request_id=dialect.request_id or _header(http, "X-Request-Id"),
        sequence=dialect.sequence,
        app_messages=dialect.app_messages,
        may_consent=dialect.may_consent,
        playback_events=dialect.playback_events,
        spoken_arguments=elevenlabs.SPOKEN_ARGUMENTS,
    )


def identify(http: web.Request, dialect: Dialect) -> tuple[str | None, str]:
    """The ids of the session and the speaker."""
    # The platform's own id comes first: a URL or a header may have been set once, for every call.
    session_id = dialect.session_id or session_in_path(http) or _header(http, "X-Session-Id")
    return session_id or None, dialect.speaker_id or _header(http, "X-User-Id")


def session_in_path(http: web.Request) -> str:
    return checked_id(http.match_info.get("session"), "session")


def _header(http: web.Request, name: str) -> str:
    return checked_id(http.headers.get(name), name)
