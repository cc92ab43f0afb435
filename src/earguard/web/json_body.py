"""Reading a request's JSON body, with errors that name the field at fault and never quote its value."""

import codecs
import re
from collections.abc import Mapping
from typing import TypeVar

import msgspec
from aiohttp import web

from earguard.web.errors import ApiError, invalid_field

MAX_BODY_BYTES = 8 << 20

_FIELD = re.compile(r"Object (missing required|contains unknown) field `([A-Za-z_]{1,32})`")
_Shape = TypeVar("_Shape")


async def read_bytes(http: web.Request) -> bytes:
    too_large = (http.content_length or 0) > MAX_BODY_BYTES
    try:
        if not too_large:
            return (await http.read()).removeprefix(codecs.BOM_UTF8)
    except web.HTTPRequestEntityTooLarge:
        pass
    except web.RequestPayloadError:
        raise ApiError(400, "invalid_body", "The body doesn't match its length or encoding.") from None
    raise ApiError(413, "request_too_large", f"The body is over the limit of {MAX_BODY_BYTES >> 20} MB.")


def parse_json(
    raw: bytes, shape: type[_Shape], *, accepted: Mapping[str, str] | None = None, closed: type | None = None
) -> _Shape:
    """For the error message, `accepted` says by field name which values are allowed.

    `closed` is the struct whose fields are listed when an unknown one is found, if it isn't `shape`.
    """
    try:
        return msgspec.json.decode(raw, type=shape)
    except msgspec.ValidationError as error:
        raise _explain(str(error), accepted or {}, closed or shape) from None
    except RecursionError:
        raise ApiError(400, "invalid_json", "The body is nested too deeply.") from None
    except ValueError:
        raise ApiError(400, "invalid_json", "The body must be JSON, encoded as UTF-8.") from None


def _explain(error: str, accepted: Mapping[str, str], closed: type) -> ApiError:
    """msgspec's own message can quote a value, so only its path and its list of types are repeated."""
    problem, has_path, path = error.rpartition(" - at `$")
    problem, path = (problem, path.strip(".`")) if has_path else (error, "")
    if field := _FIELD.fullmatch(problem):
        path = f"{path}.{field[2]}".lstrip(".")
    if problem.startswith("Expected"):
        problem = problem.replace("Expected", "expected").replace("`", "")
    elif problem.startswith("Object missing"):
        problem = "it is required"
    elif problem.startswith("Object contains"):
        known = msgspec.structs.fields(closed)
        problem = f"the only fields here are {', '.join(field.name for field in known)}"
    else:
        problem = accepted.get(path.rpartition(".")[2], "the value isn't accepted")
    return invalid_field(path or "body", problem)
