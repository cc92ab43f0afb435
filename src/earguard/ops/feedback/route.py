"""`POST /v1/feedback`."""

from collections.abc import Awaitable, Callable

from aiohttp import web

from earguard.ops.audit.database import AuditError
from earguard.ops.audit.feedback import Item
from earguard.ops.feedback.desk import Submission, UnknownTurn
from earguard.web.access import check_access
from earguard.web.errors import ApiError, log
from earguard.web.json_body import parse_json, read_bytes

PATH = "/v1/feedback"

# A client isn't told the route's reason, which would help it to tune an attack.
_ACKNOWLEDGED = ("feedback_id", "turn_id", "kind", "due_at_ms")

_ACCEPTED = {"kind": "expected wrong_answer, only_read_aloud or wrongly_blocked"}


def feedback_route(submit: Callable[[Submission], Awaitable[Item]], api_key: str | None) -> web.RouteDef:
    async def receive(http: web.Request) -> web.Response:
        try:
            check_access(http.headers, api_key)
            item = await submit(parse_json(await read_bytes(http), Submission, accepted=_ACCEPTED))
        except ApiError as error:
            return error.response()
        except UnknownTurn:
            message = "No such turn is on record. If its reply is still running, send this again afterwards."
            return ApiError(404, "unknown_turn", message, "turn_id").response()
        except AuditError as error:
            log.error("Feedback wasn't stored: %s", error)
            return ApiError(503, "audit_error", "The feedback wasn't stored. Send it again.").response()
        return web.json_response({name: getattr(item, name) for name in _ACKNOWLEDGED}, status=201)

    return web.post(PATH, receive)
