"""The routes by which the app's server tells a live session what a platform's requests can't."""

from collections.abc import Callable
from typing import Literal

from aiohttp import web

from earguard.core.private import Private
from earguard.core.turns.events import Ended, Interrupted, PlaybackStarted, Played, Report, Steered
from earguard.gateway.body import parse_context
from earguard.gateway.platforms import session_in_path
from earguard.guard import Guard
from earguard.web.errors import invalid_field
from earguard.web.json_body import parse_json, read_bytes

# aiohttp's own pattern would answer an unfilled {{template}} with a bare 404.
_ACCEPTED = {"event": "expected playback_started, played or interrupted"}
PATH = "/v1/sessions/{session:[^/]+}"


class _Event(Private, frozen=True, forbid_unknown_fields=True):
    event: Literal["playback_started", "played", "interrupted"]
    turn_id: str | None = None
    speaker_id: str | None = None

    def report(self) -> Report:
        if self.event == "interrupted":
            return Interrupted(self.speaker_id)
        if not self.turn_id:
            # A late report about "the last reply" could vouch for a question that nobody has heard.
            raise invalid_field("turn_id", "it is required")
        return Played(self.turn_id) if self.event == "played" else PlaybackStarted(self.turn_id)


def session_routes(guard: Guard) -> list[web.RouteDef]:
    def route(method: str, path: str, read: Callable[[bytes], Report]) -> web.RouteDef:
        async def handle(http: web.Request) -> web.Response:
            await guard.report(session_in_path(http), read(await read_bytes(http)))
            return web.Response(status=204)

        return web.route(method, PATH + path, handle)

    return [
        route("POST", "/context", lambda raw: Steered(parse_context(raw))),
        route("POST", "/events", lambda raw: parse_json(raw, _Event, accepted=_ACCEPTED).report()),
        route("DELETE", "", lambda _: Ended()),
    ]
