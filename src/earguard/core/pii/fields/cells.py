"""The keyed values in a text that isn't one JSON document: a table, a Python dict, or JSON amid prose."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec.structs import replace as changed

from earguard.core.pii.context import Context
from earguard.core.pii.fields.keys import Fields
from earguard.core.pii.search import Search
from earguard.core.pii.spans import Span, in_order
from earguard.core.text.json_text import as_titles, names_titles

_Find = Callable[[Context], list[Span]]
_OPENING = re.compile(r"""\{\s*["']|\[\s*+(?:\[\s*)?["'0-9]""")
# A string may be cut off by a limit on length.
_PIECE = re.compile(
    r"""(?:(?P<quote>["'])(?P<string>(?:(?!(?P=quote))[^\\\n]|\\.)*+)(?P=quote)?|(?P<bare>[\w.+-]++))"""
    r"(?P<colon> ?:)?|[{}\[\]]"
)
_RECORD = re.compile(r" ?\{")
_LINE = re.compile(r"[^\r\n]+")
_TITLE = r"(?:[^\W0-9]|[#(])[\w #()/.'-]{0,40}+"
_TITLES = re.compile(
    rf"""^ *(?:\|? ?[ *]*{_TITLE}\**(?: *(?P<bar>\|)[ *]*{_TITLE}\**)+ *\|?"""
    rf"""|"?{_TITLE}"?(?:(?P<mark>[,;\t])"?{_TITLE}"?)+)\r?$""",
    re.MULTILINE,
)
_CELL = {mark: re.compile(rf'(?:^|[{mark}])(?: *"([^"]*)"(?=[{mark}]|$)|([^{mark}]*))') for mark in "|,;\t"}
_PADDING = " *`"
_DEEPEST, _SHORTEST_LISTED, _LONGEST_TITLES = 4, 6, 1000


class _Cell(NamedTuple):
    start: int
    end: int
    path: tuple[str, ...]
    record: dict[str, object]


def find_by_fields(context: Context, search: Search, find: _Find) -> list[Span]:
    """What `find` finds in each cell, read under its key, and in the rest of the text."""
    spans, rest = find_in_cells(context, search, find)
    return in_order([*spans, *find(rest)]) if spans else find(rest)


def find_in_cells(context: Context, search: Search, find: _Find) -> tuple[list[Span], Context]:
    """The values in the cells, and the text without its cells."""
    text = context.raw
    if not ("\n" in text or _OPENING.search(text)):
        return [], context
    fields = Fields(search)
    cells = list(_in_tables(text, fields)) or list(_in_brackets(text))
    spans: list[Span] = []
    for start, end, path, record in cells:
        key = fields.key_for(path, text[start:end], record)
        found = find(Context(text[start:end], key, *search))
        spans += [changed(span, start=start + span.start, end=start + span.end) for span in found]
    return spans, context.without([Span("", cell.start, cell.end) for cell in cells])


@dataclass
class _Level:
    """An open bracket. `titles` are those of the rows in it, or of its own cells if it is a row."""

    path: tuple[str, ...] = ()
    is_list: bool = True
    titles: list[str] = field(default_factory=list)
    is_row: bool = False
    record: dict[str, object] = field(default_factory=dict)
    items: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.titles[len(self.items)] if self.is_row and len(self.items) < len(self.titles) else ""

    def inner(self, path: tuple[str, ...], *, is_list: bool) -> "_Level":
        titles = self.titles if is_list and not self.is_row else []
        self.items.append("")
        return _Level(path, is_list, titles, is_row=self.is_list and bool(titles))

    def take_titles(self, inner: "_Level", key: str) -> None:
        if (
            inner.is_list
            and not self.titles
            and (len(self.items) == 1 if self.is_list else names_titles(key))
        ):
            self.titles = as_titles(inner.items)


def _in_brackets(text: str) -> Iterator[_Cell]:
    position = 0
    while opening := _OPENING.search(text, position):
        levels, key = [_Level()], ""
        for piece in _PIECE.finditer(text, opening.start()):
            position, level, group = piece.end(), levels[-1], "string" if piece["quote"] else "bare"
            is_listed, key = level.is_list and not level.title, level.title or key
            path = level.path if is_listed else (*level.path, key)[-_DEEPEST:]
            if piece[0] in "{[":
                levels.append(level.inner(path, is_list=piece[0] == "["))
            elif piece[0] in "}]":
                levels.pop()
                levels[-1].take_titles(level, key)
            elif piece["colon"]:
                # The key of a record is no cue for what follows it.
                if (key := piece[group]).isdigit() or _RECORD.match(text, position):
                    yield _Cell(*piece.span(group), (*level.path, ""), {})
            else:
                level.items.append(piece[group])
                # Short figures in a list may be one number's groups, and bare words are prose.
                if _is_value(piece[group], piece["quote"], is_list=is_listed):
                    level.record[key] = piece[group]
                    yield _Cell(*piece.span(group), path or ("",), level.record)
            if len(levels) == 1:
                break


def _is_value(value: str, quote: str | None, *, is_list: bool) -> bool:
    if value.isdigit():
        return not is_list or len(value) >= _SHORTEST_LISTED
    return bool(quote and value) and "\\" not in value


def _in_tables(text: str, fields: Fields) -> Iterator[_Cell]:
    titles: list[str] = []
    mark = ""
    for line in _LINE.finditer(text):
        places = _cells_in(line, mark) if titles else []
        if titles and len(places) == len(titles):
            row = [text[start:end] for start, end in places]
            record: dict[str, object] = dict(zip(titles, row, strict=True))
            for column, (start, end) in enumerate(places):
                # Of two columns, the first may say what the second is.
                above = row[:1] if column and len(row) == 2 else []
                if row[column].strip("-:"):
                    yield _Cell(start, end, (*above, titles[column]), record)
        else:
            mark, titles = _titles_in(line, fields)


def _titles_in(line: re.Match[str], fields: Fields) -> tuple[str, list[str]]:
    """Prose has commas too, so one of the titles must say what its column holds."""
    if len(line[0]) > _LONGEST_TITLES or not (found := _TITLES.match(line[0])):
        return "", []
    mark = found["bar"] or found["mark"]
    titles = [line.string[start:end] for start, end in _cells_in(line, mark)]
    return mark, titles if any(map(fields.is_telling, titles)) else []


def _cells_in(line: re.Match[str], mark: str) -> list[tuple[int, int]]:
    row = line[0].strip(" |") if mark == "|" else line[0]
    offset, places = line.start() + line[0].find(row), []
    for cell in _CELL[mark].finditer(row):
        value = cell[group := 1 if cell[1] is not None else 2]
        start = offset + cell.start(group) + len(value) - len(value.lstrip(_PADDING))
        places.append((start, start + len(value.strip(_PADDING))))
    return places
