"""Errors as OpenAI clients expect them, and a log that can't repeat what a request held."""

import logging
import traceback

import msgspec
from aiohttp import web

log = logging.getLogger("earguard.gateway")

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": "1"}}


class ApiError(Exception):
    """A request that can't be served. The message never quotes a caller's words."""

    def __init__(self, status: int, code: str, message: str, param: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.code = code
        self.param = param

    def body(self) -> bytes:
        kind = "server_error" if self.status >= 500 else "invalid_request_error"
        error = {"message": str(self), "type": kind, "param": self.param, "code": self.code}
        return msgspec.json.encode({"error": error})

    def response(self) -> web.Response:
        headers = _HEADERS.get(self.status)
        response = web.Response(
            status=self.status, body=self.body(), content_type="application/json", headers=headers
        )
        if self.status == 408:
            response.force_close()
        return response


def invalid_field(param: str, problem: str) -> ApiError:
    return ApiError(400, "invalid_value", f"Invalid {param}: {problem}.", param)


def store_failed() -> ApiError:
    return ApiError(503, "store_error", "The session store failed. Send this again.")


def report_crash() -> ApiError:
    """Log the exception being handled, and return what the client is told."""
    log.exception("A request failed")
    return ApiError(500, "internal_error", "The gateway failed. Its log says where.")


def without_exception_text(record: logging.LogRecord) -> bool:
    # An exception's text can hold a transcript, or in the HTTP parser's case a header with a key.
    if record.exc_info and (error := record.exc_info[1]):
        frames = "".join(traceback.format_tb(error.__traceback__)).rstrip()
        record.msg, record.args = "%s: %s\n%s", (record.getMessage(), type(error).__name__, frames)
        record.exc_info = None
    return True


log.addFilter(without_exception_text)
