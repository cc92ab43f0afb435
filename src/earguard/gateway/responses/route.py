"""`POST /v1/responses`, guarded."""

from hashlib import sha256

from aiohttp import HttpVersion11, web

from earguard.gateway.body import SHORT_BYTES
from earguard.gateway.intake import Intake
from earguard.gateway.intake.limits import check_request
from earguard.gateway.platforms import elevenlabs, identify, translate
from earguard.gateway.platforms.dialect import Dialect
from earguard.gateway.responses.body import parse_responses
from earguard.gateway.responses.chain import Link
from earguard.gateway.responses.reply import ResponseReply
from earguard.web.errors import ApiError, log
from earguard.web.json_body import read_bytes


class Responses:
    def __init__(self, intake: Intake) -> None:
        self._intake = intake
        self._has_warned = False

    async def create(self, http: web.Request) -> web.StreamResponse:
        intake = self._intake
        try:
            raw = await read_bytes(http)
            body = parse_responses(raw)
            dialect = elevenlabs.recognise(http.headers, raw) or Dialect()
            named, speaker_id = identify(http, dialect)
            caller = f"{speaker_id}\0{body.safety_identifier or body.user or ''}"
            link = Link(intake.guard, body, named, http.headers.get("Authorization", ""), caller)
            if link.session_id:
                intake.rate_limit.admit(link.session_id)
            chat = body.for_chat(await link.find())
            _, request = translate(http, chat, dialect)
            if len(raw) > SHORT_BYTES or body.previous_response_id:
                check_request(request.messages, request.tools, request.context)
        except ApiError as error:
            intake.count_refusal(error.code)
            raise
        if link.is_adrift and not self._has_warned:
            self._has_warned = True
            log.warning(
                "A client sent a history without earguard's item ids, so a yes in it can confirm nothing. "
                "Send X-Session-Id, or previous_response_id, or the output items as they came."
            )
        await link.join(sha256(raw).hexdigest())
        reply = ResponseReply(http, body, link)
        try:
            response = await intake.answer(link.session_id, request, reply, is_streamed=bool(body.stream))
        except BaseException:
            if body.stream:  # The client has its id, and may go on from what it heard.
                intake.guard.in_background(link.keep(reply.message))
            raise
        if http.version < HttpVersion11 and body.stream:
            response.force_close()
        return response
