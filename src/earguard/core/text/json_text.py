"""Editing the text inside JSON so that it stays JSON."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

import msgspec

_Edit = Callable[[str, tuple[str, ...], Mapping[str, object]], str]

_decode = msgspec.json.Decoder(float_hook=lambda number: msgspec.Raw(number)).decode
# How many of the keys above a value its path holds.
_DEEPEST = 3
# Data frames, spreadsheets and databases write a table as lists of cells, with its titles in one more list.
_TITLES_KEY = re.compile("col(?:umn)?s|column_?names|headers?|fields|titles", re.IGNORECASE)
_TITLE = re.compile(r"[^\W0-9][\w#()/.-]{0,40}(?: [\w#()/.-]{1,20}){0,3}")
MOST_TITLES, _NEAR = 256, 16


def may_be_json(text: str) -> bool:
    return text.lstrip().startswith(("{", "["))


def names_titles(key: str) -> bool:
    return _TITLES_KEY.fullmatch(key) is not None


def as_titles(row: object) -> list[str]:
    """The titles of a table's columns, if a list could be those."""
    if not isinstance(row, list) or len(row) > MOST_TITLES:
        return []
    return row if all(isinstance(cell, str) and _TITLE.fullmatch(cell) for cell in row) else []


def edit_text(text: str, edit: Callable[[str, str], str]) -> str:
    """Apply `edit(value, key)` to every key, string and integer of a JSON text, or to all of any other text.

    Text that `edit` leaves alone comes back byte for byte.
    """
    return edit_fields(text, lambda value, path, _: edit(value, path[-1] if path else ""))


def edit_fields(text: str, edit: _Edit) -> str:
    """The same with `edit(value, path, record)`. The path of a key ends in "", and other text has none."""
    if not may_be_json(text):
        return edit(text, (), {})
    try:
        data = _decode(text)
        edited = _walk(data, ("",), {}, edit)
    except (msgspec.DecodeError, RecursionError, UnicodeEncodeError):
        return edit(text, (), {})
    # A repeated key hides its first value from the walk, so such text is never passed on as it came.
    encoded = msgspec.json.encode(edited)
    if edited == data and encoded.count(b'"') == text.count('"'):
        return text
    return msgspec.json.format(encoded, indent=0).decode()


def strings_of(text: str) -> list[str]:
    """The pieces that `edit_text` would edit."""
    found: list[str] = []

    def keep(value: str, _key: str) -> str:
        found.append(value)
        return value

    edit_text(text, keep)
    return found


def _rows(
    rows: list[object], path: tuple[str, ...], record: Mapping[str, object], edit: _Edit
) -> list[object]:
    beside = (as_titles(value) for key, value in islice(record.items(), _NEAR) if names_titles(key))
    titles: Sequence[str] = next(filter(None, beside), [])
    edited: list[object] = []
    for row in rows:
        if isinstance(row, list) and 0 < len(row) <= len(titles):
            cells = list(zip(titles, row, strict=False))
            own = dict(cells)
            edited.append([_walk(cell, (*path[-_DEEPEST:], title), own, edit) for title, cell in cells])
        else:
            titles = titles or ([] if edited else as_titles(row))
            edited.append(_walk(row, path, record, edit))
    return edited


def _walk(node: object, path: tuple[str, ...], record: Mapping[str, object], edit: _Edit) -> object:
    if isinstance(node, dict):
        above = path[-_DEEPEST:] if path[-1] else path[:-1]
        return {
            edit(name, (*above, ""), {}): _walk(value, (*above, name), node, edit)
            for name, value in node.items()
        }
    if isinstance(node, list) and node and isinstance(node[0], list):
        return _rows(node, path, record, edit)
    if isinstance(node, list):
        return [_walk(item, path, record, edit) for item in node]
    if isinstance(node, str):
        return edit(node, path, record)
    if type(node) is int and (edited := edit(str(node), path, record)) != str(node):
        return edited
    return node
