"""`POST /v1/chat/completions`, guarded."""

import logging
from collections.abc import Awaitable
from typing import Protocol

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter

from earguard.core.turns.request import Request
from earguard.gateway.body import parse_chat
from earguard.gateway.chat.rate_limit import RateLimit
from earguard.gateway.chat.replies import StreamedReply, WholeReply
from earguard.gateway.platforms import recognise, translate
from earguard.guard import Guard, Listener, Result
from earguard.web.errors import ApiError, report_crash
from earguard.web.json_body import read_bytes

log = logging.getLogger("earguard")


class HttpReply(Listener, Protocol):
    def finish(self, result: Result) -> Awaitable[web.StreamResponse]: ...

    def fail(self, error: ApiError) -> Awaitable[web.StreamResponse]: ...


class Completions:
    def __init__(self, guard: Guard, registry: CollectorRegistry) -> None:
        self.guard = guard
        self.rate_limit = RateLimit()
        self._has_warned_of_format = False
        self.refused = Counter(
            "earguard_refused_requests", "Requests refused before a turn began.", ("code",), registry=registry
        )

    async def complete(self, http: web.Request) -> web.StreamResponse:
        """The server cancels this when the connection closes, and that is how the guard learns of it."""
        try:
            raw = await read_bytes(http)
            body = parse_chat(raw)
            dialect = recognise(http, raw, body)
            session_id, request = translate(http, body, dialect)
            if session_id:
                self.rate_limit.admit(session_id)
        except ApiError as error:
            self.refused.labels(error.code).inc()
            raise
        if body.wants_json and not self._has_warned_of_format:
            self._has_warned_of_format = True
            log.warning(
                "A client sent 'response_format', which is ignored: a guarded reply is speech. "
                "Get structured data from a tool call instead."
            )
        reply = StreamedReply(http, body, dialect) if body.stream else WholeReply(body, dialect)
        return await self.answer(session_id, request, reply, is_streamed=bool(body.stream))

    async def answer(
        self, session_id: str | None, request: Request, reply: HttpReply, *, is_streamed: bool
    ) -> web.StreamResponse:
        try:
            # In a reply that is sent whole, "One moment" would come after the wait that it is meant to fill.
            result = await self.guard.answer(session_id, request, reply, filler=is_streamed)
        except ConnectionError:
            raise
        except Exception:
            return await reply.fail(report_crash())
        return await reply.finish(result)
