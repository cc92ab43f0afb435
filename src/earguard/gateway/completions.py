"""`POST /v1/chat/completions`, guarded."""

from aiohttp import web

from earguard.gateway.body import ChatBody, parse_json, read_bytes
from earguard.gateway.errors import report_crash
from earguard.gateway.platforms import recognise, translate
from earguard.gateway.replies import StreamedReply, WholeReply
from earguard.guard import Guard


async def complete(guard: Guard, http: web.Request) -> web.StreamResponse:
    """The server cancels this when the connection closes, and that is how the guard learns of it."""
    raw = await read_bytes(http)
    body = parse_json(raw, ChatBody)
    dialect = recognise(http, raw, body)
    session_id, request = translate(http, body, dialect)
    reply = StreamedReply(http, body, dialect) if body.stream else WholeReply(body, dialect)
    try:
        # In a reply that is sent whole, "One moment" would come after the wait that it is meant to fill.
        result = await guard.answer(session_id, request, reply, filler=bool(body.stream))
    except ConnectionError:
        raise
    except Exception:
        return await reply.fail(report_crash())
    return await reply.finish(result)
