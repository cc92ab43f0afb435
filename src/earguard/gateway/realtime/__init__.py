"""`/v1/realtime`: OpenAI's Realtime protocol, for speech-to-speech models.

earguard is the client's server and the vendor's client, and few events pass straight through. `client` holds
what the client is shown, `vendor` what the model is given, and `reply` joins them in a turn.
"""

import asyncio

import msgspec
from aiohttp import web

from earguard.gateway import sessions
from earguard.gateway.intake import Intake
from earguard.gateway.platforms import session_in_path
from earguard.gateway.platforms.dialect import checked_id
from earguard.gateway.realtime.call import Call
from earguard.gateway.realtime.events import Json, new_id
from earguard.gateway.sockets import HEARTBEAT_S, MAX_FRAME_BYTES, Peer
from earguard.upstream import UpstreamError
from earguard.upstream.openai import OpenAIUpstream
from earguard.upstream.server import plain_code
from earguard.web.errors import ApiError, invalid_field, log

PATHS = ("/v1/realtime", f"{sessions.PATH}/realtime")
CONNECT_TIMEOUT_S = 10

_QUERY = ("model", "deployment", "api-version")


class Realtime:
    def __init__(self, intake: Intake) -> None:
        self._intake, upstream = intake, intake.guard.upstream
        self._upstream = upstream if isinstance(upstream, OpenAIUpstream) else None

    def check(self, http: web.Request) -> None:
        if self._upstream is None:
            raise ApiError(501, "realtime_unavailable", "/v1/realtime needs an OpenAI-compatible --upstream.")
        if "call_id" in http.query:
            raise invalid_field("call_id", "a WebRTC or SIP call's audio doesn't pass through earguard")
        _ids(http)

    async def talk(self, http: web.Request, client: Peer) -> None:
        assert self._upstream
        model = self._upstream.model
        query = {name: http.query[name] for name in _QUERY if name in http.query}
        headers = {name: http.headers[name] for name in ("OpenAI-Beta",) if name in http.headers}
        vendor = None
        try:
            try:
                async with asyncio.timeout(CONNECT_TIMEOUT_S):
                    server = self._upstream.server
                    url = server.url("/realtime").update_query(query | ({"model": model} if model else {}))
                    vendor = Peer(await server.connect(url, headers, HEARTBEAT_S, MAX_FRAME_BYTES))
                    created = await _first_event(vendor)
            except (UpstreamError, TimeoutError) as error:
                log.warning(
                    "A Realtime call couldn't begin: %s", problem := str(error) or "no answer in time"
                )
                raise ApiError(502, "upstream_error", f"The call couldn't begin: {problem}.") from None
            await Call(self._intake, *_ids(http), client, vendor).run(created, is_model_fixed=bool(model))
        except ApiError as error:
            await client.send(
                {"type": "error", "event_id": new_id("event"), **msgspec.json.decode(error.body())}
            )
            raise
        finally:
            if vendor:
                await asyncio.shield(self._intake.guard.in_background(vendor.close()))


def _ids(http: web.Request) -> tuple[str, str]:
    session_id, speaker_id = (
        checked_id(http.headers.get(name), name) for name in ("X-Session-Id", "X-User-Id")
    )
    return session_in_path(http) or session_id, speaker_id


async def _first_event(vendor: Peer) -> Json:
    async for frame in vendor:
        try:
            event = msgspec.json.decode(frame, type=Json)
        except ValueError:
            break
        match event:
            case {"type": "session.created", "session": dict()}:
                return event
            case {"type": "error", "error": dict(error)}:
                raise UpstreamError(f"the model's server refused the session{plain_code(error.get('code'))}")
    raise UpstreamError("the model's server sent no session.created")
