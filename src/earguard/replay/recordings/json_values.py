"""The values in a JSON or JSON Lines text, each with its line. A broken one doesn't lose those after it."""

import json
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

# msgspec can't decode one value from the middle of a text, or say on which line it failed.
_decode = json.JSONDecoder().raw_decode
_SPACE = re.compile(r"[\s\ufeff]*")
_SPACE_OR_COMMA = re.compile(r"[\s,]*")
_MOST_KEPT_CHARS = 100_000


class JsonPiece(NamedTuple):
    """A value, the cause of a fault, or the edge of an outermost list, whose items come one by one."""

    kind: Literal["value", "fault", "edge"]
    line: int
    content: object = None


def pieces_of(text: str) -> Iterator[JsonPiece]:
    at = counted = 0
    line = 1
    # The line on which the list that is being read began.
    list_line = 0
    while (at := _past(_SPACE_OR_COMMA if list_line else _SPACE, text, at)) < len(text):
        line, counted = line + text.count("\n", counted, at), at
        if text[at] == ("]" if list_line else "["):
            list_line, at = 0 if list_line else line, at + 1
            yield JsonPiece("edge", line)
            continue
        try:
            value, at = _decode(text, at)
        except (ValueError, RecursionError):
            start, at = at, _next_sibling(text, at)
            yield _fault(text, start, at, line)
            if list_line == line or at == len(text):
                list_line = 0
                yield JsonPiece("edge", line)
            if at > _MOST_KEPT_CHARS:
                # Each error counts the lines before it, which would take quadratic time.
                line += text.count("\n", counted, at)
                text, at, counted = text[at:], 0, 0
        else:
            yield JsonPiece("value", line, value)
    if list_line:
        yield JsonPiece("fault", list_line, "this list is never closed; the file may have been cut short")


def _past(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _next_sibling(text: str, at: int) -> int:
    """Where the next line opens a value at the same indentation as the line of `at`."""
    before = text[text.rfind("\n", 0, at) + 1 : at]
    indent = before[: len(before) - len(before.lstrip())]
    sibling = re.compile(rf"\n(?={indent}[{{\[])").search(text, at)
    return sibling.end() if sibling else len(text)


def _fault(text: str, start: int, end: int, line: int) -> JsonPiece:
    """Decoded again on its own, since a value that was cut short would be blamed on the next line."""
    try:
        _decode(text[start:end].rstrip())
    except json.JSONDecodeError as error:
        column = start + error.pos - text.rfind("\n", 0, start + error.pos)
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        message = f"not valid JSON at column {column}: {cause[0].lower()}{cause[1:]}"
        return JsonPiece("fault", line + error.lineno - 1, message)
    except (ValueError, RecursionError):
        pass
    return JsonPiece("fault", line, "the JSON is nested too deeply, or holds an endless number")
