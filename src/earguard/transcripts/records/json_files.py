"""JSON of any layout, and JSON Lines. ijson reads the structure, and values are edited where they stand."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import partial
from itertools import chain

import ijson

from earguard.core.pii import Span
from earguard.core.text.json_text import MOST_TITLES, as_titles, may_be_json, names_titles
from earguard.transcripts.escapes import EscapedLine, escaped_with_masks
from earguard.transcripts.passage import PIECE_CHARS, FormatError
from earguard.transcripts.records.fields import Derived, Entry, Field, Mark, Part, Series, kind_in
from earguard.transcripts.records.keys import Key, Keys

# ijson doesn't say where a value stood or how it was spelled, so its values are paired with these, in order.
_SCALAR = re.compile(r'("(?:[^"\\]++|\\.?)*+"?|[^][{},:"\s]++)', re.DOTALL)
# What Python and JavaScript write and ijson refuses: these numbers, and half of a surrogate pair.
_NOT_FINITE = frozenset(["NaN", "Infinity", "-Infinity"])
_UNUSUAL = re.compile(r"NaN|Infinity|\\u[dD]")
_SURROGATE = re.compile(r"\\u[dD]")
# Spreadsheets and data frames write a phone number as 4155550123.0.
_INTEGER = re.compile(r"-?[0-9]+(?:\.0)?")
# Too short and plain to hold a value.
_FIELD_NAME = re.compile(r"[A-Za-z_]{1,20}")
_DEEPEST = 256


class _String(Field):
    __slots__ = ()

    def with_masks(self, spans: list[Span]) -> str:
        return f'"{escaped_with_masks(self.raw[1:-1], spans)}"'


class _Name(_String):
    """A key that is itself a value. A parser keeps only one of two equal keys, so repeats get numbers."""

    __slots__ = ("taken",)

    taken: Counter[str]

    def with_masks(self, spans: list[Span]) -> str:
        masked = super().with_masks(spans)
        self.taken[masked] += 1
        return masked if self.taken[masked] == 1 else f'{masked[:-1]} {self.taken[masked]}"'


class _Integer(Field):
    __slots__ = ()

    def with_masks(self, spans: list[Span]) -> str:
        return f'"[{spans[0].kind}]"'


class _TextLine(Field):
    __slots__ = ()

    def with_masks(self, spans: list[Span]) -> str:
        return escaped_with_masks(self.raw, spans)


class _Token(Derived):
    """A model's code for a piece of the entry's speech, which anyone can decode."""

    __slots__ = ("_entry", "_raw")

    def __init__(self, raw: str, entry: Entry) -> None:
        self._raw, self._entry = raw, entry

    def written(self) -> str:
        return "0" if kind_in(self._entry.speech) else self._raw


class _Embedded(Derived):
    """A string or a cell that holds JSON, as a tool call's arguments do."""

    __slots__ = ("_parts", "_quote", "_raw", "_text")

    def __init__(self, raw: str, text: str, quote: Callable[[str], str], parts: Iterable[Part]) -> None:
        self._raw, self._text, self._quote = raw, text, quote
        self._parts = [part for part in parts if not isinstance(part, Mark)]

    def fields(self) -> list[Field]:
        own = [part for part in self._parts if isinstance(part, Field)]
        return own + [field for part in self._parts if isinstance(part, Derived) for field in part.fields()]

    def written(self) -> str:
        text = "".join(part if isinstance(part, str) else part.written() for part in self._parts)
        return self._raw if text == self._text else self._quote(text)


class _Level:
    """An object or a list that is open. `key` is that of the value being read, and `above` its own."""

    __slots__ = (
        "above",
        "cells",
        "columns",
        "count",
        "entry",
        "is_list",
        "key",
        "names",
        "rank",
        "series",
        "titles",
    )

    def __init__(self, key: Key, entry: Entry, rank: int = 0, *, is_list: bool = False) -> None:
        self.above, self.key, self.entry, self.rank, self.is_list = key, key, entry, rank, is_list
        self.series: Series | None = None
        self.names: Counter[str] | None = None
        self.count = 0
        # The values of a list that may be titles, the titles of the rows below, and this row's keys.
        self.cells: list[str] | None = None
        self.titles: list[str] = []
        self.columns: list[Key] = []

    def begin_value(self) -> None:
        if self.columns:
            self.key = self.columns[self.count] if self.count < len(self.columns) else self.above
        elif self.series:
            self.entry = Entry(self.series)
        elif self.is_list and self.key.is_guesses and self.count:
            self.rank += 1
        self.count += 1

    def inner(self, *, is_list: bool) -> "_Level":
        level, key = _Level(self.key, self.entry, self.rank, is_list=is_list), self.key
        if is_list and not key.is_guesses:
            # A turn's content may be a string in one item and a list in the next.
            is_turn = key.is_speech and not key.is_words
            level.series = Series(
                key, (*self.entry.series.path, *([] if is_turn else [key.name])), self.entry
            )
        elif not (is_list or self.is_list):
            level.entry = Entry(self.entry.series)
        return level


class _Parser:
    def __init__(self, keys: Keys, top: _Level) -> None:
        self._keys, self._levels = keys, [top]
        self._events = ijson.sendable_list()
        self._ijson = ijson.basic_parse_coro(self._events, multiple_values=True)
        # The last scalar so far, which the next piece may go on with.
        self._waiting: list[str] = []
        self._waiting_chars = self._read_chars = 0

    @property
    def is_between_values(self) -> bool:
        return len(self._levels) == 1 and not self._waiting

    def read(self, piece: str, *, goes_on: bool = False) -> Iterator[Part]:
        """Raises ValueError if it isn't JSON."""
        self._waiting.append(piece)
        self._waiting_chars += len(piece)
        # A giant string is scanned again only when it has doubled.
        if goes_on and self._waiting_chars < 2 * self._read_chars:
            return
        cuts = _SCALAR.split("".join(self._waiting))
        is_cut_short = goes_on and len(cuts) > 1 and not cuts[-1]
        self._waiting = [cuts.pop(-2) + cuts.pop()] if is_cut_short else []
        self._waiting_chars = self._read_chars = sum(map(len, self._waiting))
        text = "".join(cuts)
        if _UNUSUAL.search(text):
            text = "".join("null" if cut in _NOT_FINITE else _SURROGATE.sub(r"\\u0", cut) for cut in cuts)
        try:
            self._ijson.send(f"{text} ".encode())
        except (ijson.JSONError, ArithmeticError):
            raise ValueError from None
        yield from self._parts(iter(cuts))

    def _parts(self, cuts: Iterator[str]) -> Iterator[Part]:
        """`cuts` are by turns the marks between scalars, and a scalar."""
        levels = self._levels
        for event, _ in self._events:
            level = levels[-1]
            if event == "map_key":
                yield next(cuts)
                yield self._key(next(cuts), level)
                continue
            if event in ("end_map", "end_array"):
                if series := levels.pop().series:
                    series.is_over = True
                if (titles := as_titles(level.cells)) and any(map(self._keys.has_cue, titles)):
                    levels[-1].titles = titles
            else:
                level.begin_value()
                if event in ("start_map", "start_array"):
                    levels.append(
                        self._list_in(level) if event == "start_array" else level.inner(is_list=False)
                    )
                    if len(levels) > _DEEPEST:
                        raise FormatError(f"has JSON that is nested more than {_DEEPEST} deep.")
                    continue
                yield next(cuts)
                yield self._value(raw := next(cuts), level)
                if level.cells is not None and len(level.cells) <= MOST_TITLES:
                    level.cells.append(_text_of(raw) if raw[0] == '"' else "")
            if len(levels) == 1 or (len(levels) == 2 and levels[1].is_list):
                yield Mark.END_OF_RECORD
        self._events.clear()
        yield next(cuts)
        # ijson waits for the end of a string that is never closed.
        if next(cuts, None) is not None:
            raise ValueError

    def _list_in(self, outer: _Level) -> _Level:
        """A row is read as a record is, with the titles for its keys."""
        if outer.titles and outer.series:
            row = outer.inner(is_list=False)
            row.columns = [self._keys.read(title, outer.key) for title in outer.titles]
            return row
        level = outer.inner(is_list=True)
        level.titles = outer.titles
        is_first = outer.count == 1 and outer.series
        level.cells = [] if not outer.titles and (is_first or names_titles(outer.key.name)) else None
        return level

    def _key(self, raw: str, level: _Level) -> Part:
        text = _text_of(raw)
        level.key = self._keys.read(text, level.above)
        if _FIELD_NAME.fullmatch(text):
            return raw
        name = _Name(raw, text, Key((*level.above.path, ""), is_speech=False), Entry(level.entry.series))
        name.taken = level.names = Counter() if level.names is None else level.names
        return name

    def _value(self, raw: str, level: _Level) -> Part:
        key, entry = level.key, level.entry
        if raw[0] == '"':
            text = _text_of(raw)
            if may_be_json(text):
                quote = partial(json.dumps, ensure_ascii=raw.isascii())
                if inner := embedded(raw, text, quote, self._keys, key, entry):
                    return inner
            return _String(raw, text, key, entry, level.rank)
        if not _INTEGER.fullmatch(raw):
            return raw
        if entry.series.key.is_tokens:
            return _Token(raw, self._levels[-2].entry if level.is_list else entry)
        return _Integer(raw, raw.removesuffix(".0"), key, entry, level.rank)


def embedded(
    raw: str, text: str, quote: Callable[[str], str], keys: Keys, key: Key, entry: Entry
) -> Derived | None:
    """The JSON that `text` is, if any. `raw` is how it is written in the file, and `quote` writes it so."""
    if not may_be_json(text):
        return None
    parser = _Parser(keys, _Level(key, entry))
    try:
        inner = _Embedded(raw, text, quote, parser.read(text))
    except ValueError:
        return None
    return inner if parser.is_between_values else None


def _text_of(string: str) -> str:
    text: str = json.loads(string) if "\\" in string else string[1:-1]
    return text


def read_json(pieces: Iterable[str], keys: Keys, format: str) -> Iterator[Part]:
    """Unless `format` is "json", lines of text may stand between the values. In a "log", a number is text."""
    lines = Series(Key(), (), has_turns=True)
    top = _Level(Key(), Entry(lines))
    top.series = lines
    parser, number = _Parser(keys, top), 1
    # A line that opens a value, until the next shows whether it was only cut short.
    opening = ""
    text: list[str] = []
    try:
        for piece in chain(pieces, [""]):
            goes_on = len(piece) >= PIECE_CHARS and piece[-1] not in "\r\n"
            if opening:
                is_cut_short = not piece or _fault(opening + piece) == _Fault.INVALID
                yield from (
                    _text_line(opening, keys, lines) if is_cut_short and not goes_on else parser.read(opening)
                )
                opening = ""
            may_be_text = format != "json" and parser.is_between_values
            if text or (may_be_text and (goes_on or format == "log") and not may_be_json(piece)):
                text.append(piece)
                if not goes_on:
                    yield from _text_line("".join(text), keys, lines)
                    text.clear()
            elif goes_on or not may_be_text:
                yield from parser.read(piece, goes_on=goes_on)
            elif not (fault := _fault(value := piece.rstrip().removesuffix(","))):
                yield from (*parser.read(value), piece[len(value) :])
            elif fault == _Fault.UNFINISHED and may_be_json(value):
                opening = piece
            else:
                yield from _text_line(piece, keys, lines)
            number += not goes_on
    except FormatError:
        raise
    except ValueError:
        # ijson's own message quotes the file.
        raise FormatError(f"isn't valid JSON at line {number}. Mend it, or use --format text.") from None
    if not parser.is_between_values:
        raise FormatError("ends in the middle of its JSON. Mend it, or use --format text.")


class _Fault(Enum):
    INVALID = auto()
    UNFINISHED = auto()


def _fault(text: str) -> _Fault | None:
    try:
        json.loads(text, parse_int=str)
    except json.JSONDecodeError as error:
        return _Fault.UNFINISHED if error.pos >= len(text.rstrip()) else _Fault.INVALID
    except RecursionError:
        pass  # the parser refuses it, with the reason
    return None


def _text_line(piece: str, keys: Keys, lines: Series) -> Iterator[Part]:
    """A log's line may end in JSON."""
    line, entry = piece.rstrip(), Entry(lines)
    start = line.find('{"')
    inner = embedded(line[start:], line[start:], str, keys, Key(), entry) if start > 0 else None
    head = line[:start] if inner else line
    # The time and level before the JSON are no turn.
    yield _TextLine(head, EscapedLine(head).text, Key(is_speech=not inner), entry)
    yield from (inner or "", Mark.END_OF_RECORD, piece[len(line) :])
