"""JSON Lines, edited token by token, so that spacing, escapes and repeated keys stay as they were."""

import json
import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterable, Iterator

from earguard.core.pii import Span
from earguard.transcripts.passage import PIECE_CHARS, Item, Passage, Search, cut_point, with_masks

# The values of these keys are turns of the conversation. Any other value is judged by its own key.
_SPOKEN_KEYS = frozenset({
    "", "agent", "answer", "assistant", "body", "bot", "caller", "content", "searcher", "input", "line",
    "message", "output", "prompt", "question", "reply", "response", "said", "sentence", "speech", "text",
    "transcript", "transcription", "turns", "user", "utterance", "word", "words",
})  # fmt: skip
_TIME_KEY = re.compile(
    r"(?:^|_)(?:ts|time|timestamp|created|updated|start|end|at|[mun]s)$|[a-z](?:At|Time|Ms)$"
)
_TOKEN = re.compile(
    r"""  "(?P<string>(?:[^"\\]++|\\.?)*+)(?P<closed>"(?P<key>[ \t]*:)?)?
        | (?P<marks>[][{},:\s]++)
        | (?P<bare>[^][{},:"]++)""",
    re.VERBOSE | re.DOTALL,
)
_SURROGATE_PAIR = r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}"
_ESCAPE = re.compile(rf'{_SURROGATE_PAIR}|\\u[0-9a-fA-F]{{4}}|\\["\\/bfnrt]')
# Too short and plain to hold a value.
_FIELD_NAME = re.compile(r"[A-Za-z_]{1,15}")
_OPENS_FIELD = re.compile(r'"[^"]*"\s*:')
# Spreadsheets and data frames write a phone number as 4155550123.0.
_INTEGER = re.compile(r"-?[0-9]+(?:\.0)?")
_OTHER_LITERAL = re.compile(
    r"true|false|null|NaN|-?Infinity|-?[0-9]+(?=[.eE])(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?"
)
_DEEPEST = 256


class _String(Passage):
    """Its text has its escapes undone, and masks are written into the escaped form."""

    __slots__ = ("_raw",)

    def __init__(self, raw: str, key: str | None) -> None:
        super().__init__(_ESCAPE.sub(_unescaped, raw) if "\\" in raw else raw, key)
        self._raw = raw

    def raw_offsets(self, offsets: Iterable[int]) -> list[int]:
        places, surplus = [], [0]
        for escape in _ESCAPE.finditer(self._raw):
            places.append(escape.start() - surplus[-1])
            surplus.append(surplus[-1] + len(escape[0]) - 1)
        return [offset + surplus[bisect_left(places, offset)] for offset in offsets]

    def written(self) -> str:
        if not self.spans:
            return self._raw
        edges = iter(self.raw_offsets(edge for span in self.spans for edge in (span.start, span.end)))
        return with_masks(self._raw, [Span(span.kind, next(edges), next(edges)) for span in self.spans])


class _Integer(Passage):
    __slots__ = ("_raw",)

    def __init__(self, raw: str, key: str | None) -> None:
        super().__init__(raw.removesuffix(".0"), key)
        self._raw = raw

    def written(self) -> str:
        return f'"[{self.spans[0].kind}]"' if self.spans else self._raw


def _unescaped(escape: re.Match[str]) -> str:
    char: str = json.loads(f'"{escape[0]}"')
    return char


def read_json_lines(pieces: Iterable[str], search: Search) -> Iterator[Item]:
    long_line: _Line | None = None
    for piece in pieces:
        line = piece.rstrip("\r\n")
        goes_on = len(line) >= PIECE_CHARS
        if long_line or goes_on:
            long_line = long_line or _Line(search)
            yield from long_line.read(line, goes_on)
            long_line = long_line if goes_on else None
        elif _is_json(line):
            yield from _Line(search).read(line, goes_on)
        else:
            yield _String(line, None)
        yield piece[len(line) :]
    if long_line:
        yield from long_line.read("", goes_on=False)


def _is_json(line: str) -> bool:
    """Whether the line is a value, or a field of an indented object."""
    value = line.strip().removesuffix(",")
    try:
        json.loads(f"{{{value}}}" if _OPENS_FIELD.match(value) else value)
    except (ValueError, RecursionError):
        return False
    return True


class _Line:
    """One line, perhaps in pieces. It needn't be valid: whatever isn't punctuation is a passage."""

    def __init__(self, search: Search) -> None:
        self._search = search
        self._key = ""
        self._outer_keys: deque[str] = deque(maxlen=_DEEPEST)
        self._carried = ""
        # The carried token is the rest of a string, whose opening quote has been written.
        self._resumed = False

    def read(self, piece: str, goes_on: bool) -> Iterator[Item]:
        text, self._carried = self._carried + piece, ""
        for token in _TOKEN.finditer(text):
            if marks := token["marks"]:
                self._follow(marks)
                yield marks
            elif goes_on and token.end() == len(text):
                yield from self._carry(token)
            elif token["bare"]:
                yield from self._bare(token["bare"])
            elif token["key"] and _FIELD_NAME.fullmatch(token["string"]) and not self._resumed:
                self._key = token["string"]
                yield token[0]
            else:
                string = self._string(token["string"], is_key=bool(token["key"]))
                yield from (self._opening_quote(), string, token["closed"] or "")

    def _carry(self, token: re.Match[str]) -> Iterator[Item]:
        """Keep an unfinished token for the next piece, or of an overlong one, only its end."""
        raw, is_string = token["bare"] or token["string"], not token["bare"]
        whole = self._string(raw)
        if len(whole.text) < PIECE_CHARS // 4:
            self._carried = token[0]
            return
        [cut] = whole.raw_offsets([cut_point(whole.text, self._search)])
        yield from (self._opening_quote() if is_string else "", self._string(raw[:cut]))
        self._carried, self._resumed = '"' * is_string + token[0][cut + is_string :], is_string

    def _opening_quote(self) -> str:
        resumed, self._resumed = self._resumed, False
        return "" if resumed else '"'

    def _string(self, raw: str, *, is_key: bool = False) -> _String:
        if is_key:
            name = _String(raw, "")
            self._key = name.text
            return name
        return _String(raw, None if self._key.lower() in _SPOKEN_KEYS else self._key)

    def _bare(self, token: str) -> Iterator[Item]:
        value = token.rstrip()
        if _INTEGER.fullmatch(value):
            key = None if self._key.lower() in _SPOKEN_KEYS else self._key
            yield value if _TIME_KEY.search(self._key) else _Integer(value, key)
        else:
            yield value if _OTHER_LITERAL.fullmatch(value) else _String(value, None)
        yield token[len(value) :]

    def _follow(self, marks: str) -> None:
        for mark in marks:
            if mark == "{":
                self._outer_keys.append(self._key)
            elif mark == "}" and self._outer_keys:
                self._key = self._outer_keys.pop()
