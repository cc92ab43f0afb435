"""The routes that reach the guard as chat completions do, in other protocols."""

from typing import NoReturn

from aiohttp import web

from earguard.gateway import realtime, sessions
from earguard.gateway.chat.completions import Completions
from earguard.gateway.chat.observe import Observer
from earguard.gateway.phone import retell, twilio
from earguard.gateway.responses.route import Responses
from earguard.gateway.sockets import Sockets
from earguard.web.errors import ApiError

_RESPONSES = ("/v1/responses", f"{sessions.PATH}/responses")


def add_protocols(
    app: web.Application, chat: Completions | Observer, api_key: str | None, twilio_auth_token: str | None
) -> None:
    if isinstance(chat, Observer):
        paths = *_RESPONSES, *realtime.PATHS, *retell.PATHS, *twilio.PATHS
        app.add_routes(web.route("*", path, _refuse) for path in paths)
        return
    intake = chat.intake
    responses, speech = Responses(intake), realtime.Realtime(intake)
    sockets = Sockets(app, api_key, intake.count_refusal)
    app.add_routes(web.post(path, responses.create) for path in _RESPONSES)
    for path in realtime.PATHS:
        sockets.add(path, speech.talk, check=speech.check)
    for path in retell.PATHS:
        sockets.add(path, lambda http, peer: retell.Retell(intake, peer).talk(http), check=retell.call_id)
    for path in twilio.PATHS:
        sockets.add(
            path,
            lambda http, peer: twilio.Twilio(intake, peer).talk(http),
            is_signed=lambda http: twilio.is_signed(http, twilio_auth_token),
        )


async def _refuse(_http: web.Request) -> NoReturn:
    raise ApiError(400, "observing", "With --observe, the gateway relays only chat completions.")
