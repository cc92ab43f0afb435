"""`POST /v1/chat/completions`, guarded."""

from aiohttp import web

from earguard.gateway.body import parse_body, read_bytes
from earguard.gateway.errors import report_crash
from earguard.gateway.platforms import translate
from earguard.gateway.replies import StreamedReply, WholeReply
from earguard.guard import Guard


async def complete(guard: Guard, http: web.Request) -> web.StreamResponse:
    """The server cancels this when the connection closes, and that is how the guard learns of it."""
    raw = await read_bytes(http)
    body = parse_body(raw)
    session_id, request = translate(http.headers, raw, body)
    reply = StreamedReply(http, body) if body.stream else WholeReply(body)
    try:
        # In a reply that is sent whole, "One moment" would come after the wait that it is meant to fill.
        result = await guard.answer(session_id, request, reply, filler=bool(body.stream))
    except ConnectionError:
        raise
    except Exception:
        return await reply.fail(report_crash())
    return await reply.finish(result)
