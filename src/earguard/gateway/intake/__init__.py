"""What a request passes on its way to the guard, whichever protocol brought it."""

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter

from earguard.core.turns.request import Request
from earguard.gateway.intake.rate_limit import RateLimit
from earguard.gateway.replies import HttpReply
from earguard.guard import Guard
from earguard.web.errors import report_crash


class Intake:
    """The routes share one, so that a session has one rate limit and refusals have one count."""

    def __init__(self, guard: Guard, registry: CollectorRegistry) -> None:
        self.guard = guard
        self.rate_limit = RateLimit()
        self._refused = Counter(
            "earguard_refused_requests", "Requests refused before a turn began.", ("code",), registry=registry
        )

    def count_refusal(self, code: str) -> None:
        self._refused.labels(code).inc()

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
