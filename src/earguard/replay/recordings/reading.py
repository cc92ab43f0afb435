"""The calls in a file."""

import sys
from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from earguard.replay.recordings.call import Call, Problem
from earguard.replay.recordings.entries import FormatError, parse_entry
from earguard.replay.recordings.formats import id_of, parse_call, webhook_of
from earguard.replay.recordings.json_values import JsonPiece, pieces_of

# Where an API's page, or a script's dump, keeps its list of calls.
_LISTS = ("calls", "items", "results", "data")
_CALL_KEYS = ("call_id", "session_id", "conversation_id")


def read_calls(path: str | PathLike[str]) -> list[Call | Problem]:
    """Each call in the file, or why it can't be read. `-` is standard input."""
    name = str(path)
    try:
        text = (sys.stdin.buffer.read() if name == "-" else Path(path).read_bytes()).decode("utf-8-sig")
    except OSError as error:
        return [Problem(name, f"can't be read: {error.strerror}")]
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        return [Problem(f"{name}:{line}", "the encoding isn't UTF-8; save the file as UTF-8")]
    return list(_Reader(name).read(text)) or [Problem(name, "it holds no finished calls")]


class _Reader:
    def __init__(self, name: str) -> None:
        self._name = name
        # Messages that stand on their own, by the call that they name.
        self._loose: dict[str, list[JsonPiece]] = {}
        self._reported: set[str] = set()

    def read(self, text: str) -> Iterator[Call | Problem]:
        for piece in pieces_of(text):
            value, place = piece.content, self._place(piece)
            if piece.kind == "fault":
                yield Problem(place, str(value))
            elif piece.kind == "edge":
                yield from self._gathered()
            elif isinstance(value, dict) and "role" in value:
                self._loose.setdefault(id_of(value, _CALL_KEYS), []).append(piece)
            elif (listed := _listed_calls(value)) is not None:
                for key, call in listed.items():
                    yield from self._call(call, f"{place} {key}")
            else:
                yield from self._call(value, place)
        yield from self._gathered()

    def _call(self, value: object, place: str) -> Iterator[Call | Problem]:
        if webhook := webhook_of(value):
            # A log of webhooks shows a call as it goes, and more than once after its end.
            is_final, value = webhook
            call_id = id_of(value)
            if not is_final or (call_id and call_id in self._reported):
                return
            self._reported.add(call_id)
        try:
            yield parse_call(value, place)
        except FormatError as error:
            yield Problem(place, str(error))

    def _gathered(self) -> Iterator[Call | Problem]:
        calls, self._loose = self._loose, {}
        for call_id, pieces in calls.items():
            yield self._from_messages(call_id, pieces)

    def _from_messages(self, call_id: str, pieces: list[JsonPiece]) -> Call | Problem:
        messages = []
        for piece in pieces:
            try:
                messages.append(parse_entry(piece.content))
            except FormatError as error:
                return Problem(self._place(piece), str(error))
        return Call(tuple(filter(None, messages)), id=call_id, place=self._place(pieces[0]))

    def _place(self, piece: JsonPiece) -> str:
        return f"{self._name}:{piece.line}"


def _listed_calls(value: object) -> dict[str, object] | None:
    if isinstance(value, dict) and "messages" not in value:
        for key in _LISTS:
            if isinstance(value.get(key), list):
                return {f"{key}[{index}]": call for index, call in enumerate(value[key])}
    return None
