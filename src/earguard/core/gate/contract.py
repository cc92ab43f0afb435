"""The JSON reply contract, read as a stream: {"turn_id", "action", "speech"} and nothing else."""

import json
import re
from collections.abc import Callable, Generator

from earguard.core.gate.stage import END, Stage
from earguard.core.policy import Action, OutputRules
from earguard.core.replies import Reason

_FIELDS = frozenset({"turn_id", "action", "speech"})
_BLANK = " \t\r\n\ufeff"
_STARTS_A_VALUE = '"{[-0123456789tfn'
_MAX_NAME_CHARS = 200
_MAX_WAITING_CHARS = 32_000
_HIGH_SURROGATE = re.compile(r"\\u[dD][89abAB]")


class _BreachError(Exception):
    def __init__(self, reason: Reason) -> None:
        self.reason = reason


class JsonContract(Stage):
    """Releases the speech once turn and action are checked. The first fault in reading order counts."""

    def __init__(self, turn_id: str, rules: OutputRules) -> None:
        self.action: Action = "speak"
        self._turn_id = turn_id
        self._allowed_actions = rules.allowed_actions
        self._seen: set[str] = set()
        self._speech: list[str] = []
        self._checked = False
        self._reader = self._read_reply()
        next(self._reader)

    def feed(self, text: str) -> str:
        try:
            for char in text:
                self._reader.send(char)
        except _BreachError as breach:
            self.reason = breach.reason
        if not self._checked:
            return ""
        speech = "".join(self._speech)
        self._speech.clear()
        return speech

    def _read_reply(self) -> Generator[None, str, None]:
        first = yield from _next_mark()
        if first == "[":
            is_list = (yield from _next_mark()) in _STARTS_A_VALUE + "]"
            raise _BreachError(Reason.CONTRACT_VIOLATION if is_list else Reason.INVALID_JSON)
        if first != END:  # a reply with no text at all may be a tool call
            _require(first == "{", Reason.INVALID_JSON)
            yield from self._read_object()
            _require((yield from _next_mark()) == END, Reason.INVALID_JSON)
        yield

    def _read_object(self) -> Generator[None, str, None]:
        mark = yield from _next_mark()
        while mark != "}":
            _require(mark == '"', Reason.INVALID_JSON)
            yield from self._read_field()
            mark = yield from _next_mark()
            if mark != "}":
                _require(mark == ",", Reason.INVALID_JSON)
                mark = yield from _next_mark()
                _require(mark != "}", Reason.INVALID_JSON)
        _require(self._seen == _FIELDS, Reason.CONTRACT_VIOLATION)

    def _read_field(self) -> Generator[None, str, None]:
        key = yield from _read_name()
        _require(key in _FIELDS - self._seen, Reason.CONTRACT_VIOLATION)
        _require((yield from _next_mark()) == ":", Reason.INVALID_JSON)
        mark = yield from _next_mark()
        _require(mark in _STARTS_A_VALUE, Reason.INVALID_JSON)
        _require(mark == '"', Reason.CONTRACT_VIOLATION)
        if key == "speech":
            yield from _read_string(self._keep_speech)
        elif key == "turn_id":
            _require((yield from _read_name()) == self._turn_id, Reason.STALE_TURN)
        else:
            self._take_action((yield from _read_name()))
        self._seen.add(key)
        self._checked = self._seen >= {"turn_id", "action"}

    def _take_action(self, name: str) -> None:
        for action in self._allowed_actions:
            if action == name:
                self.action = action
                return
        raise _BreachError(Reason.CONTRACT_VIOLATION)

    def _keep_speech(self, char: str) -> None:
        _require(self._checked or len(self._speech) < _MAX_WAITING_CHARS, Reason.CONTRACT_VIOLATION)
        self._speech.append(char)


def _require(condition: bool, reason: Reason) -> None:
    if not condition:
        raise _BreachError(reason)


def _next_mark() -> Generator[None, str, str]:
    while (char := (yield)) in _BLANK:
        pass
    return char


def _read_name() -> Generator[None, str, str]:
    chars: list[str] = []

    def keep(char: str) -> None:
        _require(len(chars) < _MAX_NAME_CHARS, Reason.CONTRACT_VIOLATION)
        chars.append(char)

    yield from _read_string(keep)
    return "".join(chars)


def _read_string(keep: Callable[[str], None]) -> Generator[None, str, None]:
    while (char := (yield)) != '"':
        _require(char >= " " and char != END, Reason.INVALID_JSON)
        keep((yield from _read_escape()) if char == "\\" else char)


def _read_escape() -> Generator[None, str, str]:
    escape = "\\" + (yield)
    while escape[1] == "u" and len(escape) < (12 if _HIGH_SURROGATE.match(escape) else 6):
        escape += yield
        _require(escape[-1] != END, Reason.INVALID_JSON)
    try:
        char: str = json.loads(f'"{escape}"')
        char.encode()  # half a surrogate pair can't be sent to anyone
    except ValueError:
        raise _BreachError(Reason.INVALID_JSON) from None
    return char.replace(END, "")
