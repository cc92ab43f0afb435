"""The routes that reach the guard as chat completions do, in other protocols."""

from aiohttp import web

from earguard.gateway import sessions
from earguard.gateway.chat.completions import Completions
from earguard.gateway.chat.observe import Observer
from earguard.gateway.phone import retell, twilio
from earguard.gateway.responses.route import Responses
from earguard.gateway.sockets import SOCKETS
from earguard.web.errors import ApiError

_RESPONSES = ("/v1/responses", f"{sessions.PATH}/responses")


def add_protocols(app: web.Application, door: Completions | Observer, twilio_auth_token: str | None) -> None:
    if isinstance(door, Observer):
        app.add_routes(web.route("*", path, _refuse) for path in (*_RESPONSES, *retell.PATHS, *twilio.PATHS))
        return
    responses = Responses(door)
    app.add_routes(web.post(path, responses.create) for path in _RESPONSES)
    for path in retell.PATHS:
        app[SOCKETS].add(path, lambda http, peer: retell.Retell(door, peer).talk(http), check=retell.call_id)
    for path in twilio.PATHS:
        app[SOCKETS].add(
            path,
            lambda http, peer: twilio.Twilio(door, peer).talk(http),
            is_signed=lambda http: twilio.is_signed(http, twilio_auth_token),
        )


async def _refuse(_http: web.Request) -> web.Response:
    raise ApiError(400, "observing", "With --observe, the gateway relays only chat completions.")
