"""The JSON reply contract, read as a stream: {"turn_id", "action", "speech"} and nothing else."""

import json

from earguard.core.gate.check import Check
from earguard.core.gate.context import END, Context, ReplySoFar
from earguard.core.replies import Reason
from earguard.core.text.matching.matcher import Matcher

_FIELDS = {"turn_id", "action", "speech"}
_BLANK = " \t\r\n\ufeff"
_MAX_NAME_CHARS, _MAX_WAITING_CHARS = 200, 32_000
_OTHER_VALUE = dict.fromkeys('"{[-0123456789tfn', Reason.CONTRACT_VIOLATION)
# For each place outside a string, where each mark leads. Any other mark is invalid JSON.
_GRAMMAR: dict[str, dict[str, str]] = {
    "start": {"{": "first key", "[": "list", END: "done"},  # a reply with no text at all may be a tool call
    "list": {**_OTHER_VALUE, "]": Reason.CONTRACT_VIOLATION},
    "first key": {'"': "in key", "}": "end"},
    "later key": {'"': "in key"},
    "colon": {":": "value"},
    "value": {**_OTHER_VALUE, '"': "in value"},
    "comma": {",": "later key", "}": "end"},
    "end": {END: "done"},
}
# Whole characters of a string. Half a surrogate pair is none, since it can't be sent to anyone.
_CODE = r"(?![dD][89a-fA-F])[0-9a-fA-F]{4}|[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_CHARACTERS = Matcher(rf'(?:[^"\\\0-\x1f{END}]|\\["\\/bfnrt]|\\u(?:{_CODE}))+')


class JsonContract(Check):
    """Releases the speech once turn and action are checked. The first fault in reading order counts."""

    @staticmethod
    def applies(context: Context) -> bool:
        return context.json_turn_id is not None

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._place, self._key, self._unread = "start", "", ""
        self._strings = dict.fromkeys(["", *_FIELDS], "")  # each field's value, and under "" the latest key
        self._complete: set[str] = set()

    def feed(self, reply: ReplySoFar) -> str:
        text, at = self._unread + reply.piece, 0
        while at < len(text) and not isinstance(self._place, Reason):
            mark, end = text[at], at + 1
            if self._place in _GRAMMAR:
                if mark not in _BLANK:
                    self._place = _GRAMMAR[self._place].get(mark, Reason.INVALID_JSON)
                if self._place == "end" and self._complete != _FIELDS:
                    self._place = Reason.CONTRACT_VIOLATION
            elif found := _CHARACTERS.match(text, at):
                self._place, end = self._extend_string(json.loads(f'"{found[0]}"')), found.end()
            elif _CHARACTERS.could_match(text, at):
                break
            else:
                self._place = self._close_string() if mark == '"' else Reason.INVALID_JSON
            at = end
        self._unread, self.reason = text[at:], self._place if isinstance(self._place, Reason) else None
        if not self._complete >= {"turn_id", "action"}:
            return ""
        speech, self._strings["speech"] = self._strings["speech"], ""
        return speech + END if self._place == "done" else speech

    def _extend_string(self, characters: str) -> str:
        self._strings[self._key] += characters.replace(END, "")
        most = _MAX_WAITING_CHARS if self._key == "speech" else _MAX_NAME_CHARS
        return Reason.CONTRACT_VIOLATION if len(self._strings[self._key]) > most else self._place

    def _close_string(self) -> str:
        key, string = self._key, self._strings[self._key]
        if self._place == "in key":
            self._key, self._strings[""] = string, ""
            return "colon" if string in _FIELDS - self._complete else Reason.CONTRACT_VIOLATION
        if key == "turn_id" and string != self.context.json_turn_id:
            return Reason.STALE_TURN
        if key == "action":
            self.action = next((each for each in self.settings.rules.allowed_actions if each == string), None)
            if not self.action:
                return Reason.CONTRACT_VIOLATION
        self._key, self._complete = "", self._complete | {key}
        return "comma"
