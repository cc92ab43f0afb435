"""`POST /v1/chat/completions`, guarded."""

import logging

from aiohttp import web

from earguard.gateway.body import parse_chat
from earguard.gateway.chat.replies import StreamedReply, WholeReply
from earguard.gateway.intake import Intake
from earguard.gateway.platforms import recognise, translate
from earguard.web.errors import ApiError
from earguard.web.json_body import read_bytes

log = logging.getLogger("earguard")


class Completions:
    def __init__(self, intake: Intake) -> None:
        self.intake = intake
        self._has_warned_of_format = False

    async def complete(self, http: web.Request) -> web.StreamResponse:
        """The server cancels this when the connection closes, and that is how the guard learns of it."""
        try:
            raw = await read_bytes(http)
            body = parse_chat(raw)
            dialect = recognise(http, raw, body)
            session_id, request = translate(http, body, dialect)
            if session_id:
                self.intake.rate_limit.admit(session_id)
        except ApiError as error:
            self.intake.count_refusal(error.code)
            raise
        if body.wants_json and not self._has_warned_of_format:
            self._has_warned_of_format = True
            log.warning(
                "A client sent 'response_format', which is ignored: a guarded reply is speech. "
                "Get structured data from a tool call instead."
            )
        reply = StreamedReply(http, body, dialect) if body.stream else WholeReply(body, dialect)
        return await self.intake.answer(session_id, request, reply, is_streamed=bool(body.stream))
