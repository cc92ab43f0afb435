"""The deadline for a request's body. The server's keep-alive timer covers everything before it."""

import asyncio

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

from earguard.web.errors import ApiError


def body_deadline(timeout_s: float) -> Middleware:
    @web.middleware
    async def within_deadline(request: web.Request, handler: Handler) -> web.StreamResponse:
        body = request.content
        if body.is_eof():
            return await handler(request)

        def give_up() -> None:
            if not body.is_eof():
                request.protocol.close()  # Reads no more, and hangs up after the response.
                message = f"The request's body didn't arrive within {timeout_s:g} seconds."
                body.set_exception(ApiError(408, "request_timeout", message))
                body.feed_eof()

        timer = asyncio.get_running_loop().call_later(timeout_s, give_up)
        try:
            return await handler(request)
        finally:
            timer.cancel()

    return within_deadline
