"""The records that a call's ids stand for, and the others that a caller could take them for."""

import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from earguard.core.tools.arguments import nodes

Record = dict[str, Any]
_ID = re.compile(r"(?<![\w$€£¥.:-])\[?[A-Za-z0-9][A-Za-z0-9_-]*\]?(?![.:]\d)", re.ASCII)


class Field(NamedTuple):
    key: str
    value: Any
    # It belongs to a part of the record, such as an item of an order.
    is_part: bool = False


class Thing(NamedTuple):
    """What one id stands for, in every result that shows it."""

    id: str
    records: list[Record]

    def fields(self, strangers: set[int]) -> Iterator[Field]:
        """Its fields at any depth, less those of the records whose `id()` is in `strangers`."""
        yield Field("", self.id)
        stack = [Field(key, value) for record in self.records for key, value in record.items()]
        while stack:
            key, value, is_part = field = stack.pop()
            if isinstance(value, list):
                stack += [Field(key, item, True) for item in value]
            elif not isinstance(value, dict):
                yield field
            elif id(value) not in strangers:
                stack += [Field(name, item, is_part) for name, item in value.items()]


def look_up(value: str, results: Sequence[Any], keys: set[str]) -> tuple[Thing, list[Thing]]:
    """An id's thing and its rivals: whatever has the same place in a result. `keys` name ids."""
    every = list(nodes(list(results)))
    records = [node for node in every if isinstance(node, dict)]
    held = [(key, record) for record in records for key in keys & record.keys() if str(record[key]) == value]
    shapes = {(key, frozenset(record)) for key, record in held}
    rivals: dict[str, list[Record]] = {}
    for record in records:
        # Accounts and payees may both have a plain "id".
        for key in {key for key, shape in shapes if key != "id" or len(shape & record.keys()) > 1} & {
            *record
        }:
            rivals.setdefault(str(record[key]), []).append(record)
    for items in (node for node in every if isinstance(node, list) and value in map(_as_id, node)):
        rivals = {_as_id(item): [] for item in items} | rivals
    # A gift card and a credit card may share no field, but they share a list.
    owned = {id(record): key for key, record in held}
    for items in (node for node in every if isinstance(node, list)):
        for key in {owned[id(item)] for item in items if id(item) in owned}:
            rivals = {
                str(each[key]): [each] for each in items if isinstance(each, dict) and key in each
            } | rivals
    own = Thing(value, [record for _, record in held])
    return own, [Thing(*rival) for rival in rivals.items() if rival[0] not in (value, "", "None")]


def lookalikes(value: str, text: str) -> set[str]:
    """The other ids of the same shape in a text: B-72 beside B-71."""
    shape = _shape(value)
    found = {word for word in _ID.findall(text) if _shape(word) == shape and word.lower() != value.lower()}
    return found if "9" in shape else set()


def _shape(word: str) -> str:
    """A code that mixes letters and digits may have them in any order."""
    if word.startswith("["):
        return re.sub(r"\d+", "9", word)
    if word.isalnum() and not word.isdigit():
        return "a9" * len(word) if re.search(r"\d", word) else ""
    return re.sub(r"\d+", "9", re.sub("[A-Za-z]", "a", word))


def _as_id(item: object) -> str:
    return "" if isinstance(item, dict | list) else str(item)
