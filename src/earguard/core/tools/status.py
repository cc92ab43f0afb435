"""What a tool's result says about whether the action happened."""

from typing import Literal

import msgspec

from earguard.core.tools.phrase_lists import entries
from earguard.core.tools.words import listed, name_words, words_of

Status = Literal["succeeded", "failed", "unknown"]

_READ_CHARS = 500
_ERROR_KEYS = frozenset({"error", "errors", "err", "exception", "error message", "errcode", "is error"})
_VERDICT_KEYS = ("ok", "success")
_CODE_KEYS = frozenset({"status", "code", "status code", "http status"})
_GOOD_CODES = frozenset({0, 200, 201, 204})
_REPORT_KEYS = frozenset({"status", "state", "result", "outcome", "message", "msg", "detail", "data"})


def status_of(result_text: str) -> Status:
    """The caller is told this, so doubt outweighs failure, and failure success."""
    if result_text.strip() in ("", *entries("tools", "ABANDONED")):
        return "unknown"
    try:
        result = msgspec.json.decode(result_text)
        return _gravest(_signs(result)) if result or result is False else "unknown"
    except RecursionError:
        return "unknown"
    except ValueError:
        return _gravest(_signs(result_text))


def _gravest(signs: set[Status]) -> Status:
    # A time-out is reported as an error, yet the action may have happened.
    order: tuple[Status, ...] = ("unknown", "failed")
    return next((status for status in order if status in signs), "succeeded")


def _signs(result: object) -> set[Status]:
    if isinstance(result, bool):
        return {"succeeded" if result else "failed"}
    if isinstance(result, dict):
        return _object_signs({" ".join(name_words(key)): value for key, value in result.items()})
    if isinstance(result, list):
        return {sign for item in result for sign in _signs(item)}
    if not isinstance(result, str):
        return set()
    words = listed("tools", "NO_FAILURE").removed_from(words_of(result[:_READ_CHARS]))
    lists: dict[Status, str] = {"unknown": "UNCERTAINTY", "failed": "FAILURE", "succeeded": "SUCCESS"}
    return {status for status, name in lists.items() if listed("tools", name).occur_in(words)}


def _object_signs(fields: dict[str, object]) -> set[Status]:
    signs = {sign for key, value in fields.items() for sign in _field_signs(key, value)}
    # An explicit flag outweighs a stray "not" in a message.
    is_flagged = any(fields.get(key) is True for key in _VERDICT_KEYS) and not any(
        map(fields.get, _ERROR_KEYS)
    )
    return signs - {"failed"} if is_flagged else signs


def _field_signs(key: str, value: object) -> set[Status]:
    if key in _ERROR_KEYS:
        return {"failed", *_signs(str(value))} if value else set()
    if key in _CODE_KEYS and type(value) is int:
        if value in range(400, 500):
            return {"failed"}
        # Any other code may be a server's error, a mere "accepted", or the tool's own number for a fault.
        return {"succeeded"} if value in _GOOD_CODES else {"unknown"}
    if key in _REPORT_KEYS:
        return _signs(value)
    named = _signs(key)
    if value is False and named == {"succeeded"}:
        return {"failed"}
    return named if value else set()
