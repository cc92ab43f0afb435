"""A name, an address or a birth date in the form that one argument takes."""

from collections.abc import Sequence
from typing import Any

from earguard.core.pii import Entry, Kind
from earguard.core.pii.kinds.identity.giving import date_for, part_for


def fitted(entry: Entry, path: Sequence[str], schema: Any, languages: Sequence[str]) -> str:
    """Any other kind's value is as it is. "" if the value doesn't show the part that the argument is for."""
    if entry.kind == Kind.BIRTH_DATE:
        return date_for(entry.value, path[-1], _description(schema, path))
    if entry.kind in (Kind.NAME, Kind.ADDRESS):
        return part_for(entry.value, entry.part, path[-1], languages)
    return entry.value


def _description(schema: Any, path: Sequence[str]) -> str:
    for key in path:
        schema = _child(_child(_child(schema, "items") or schema, "properties"), key)
    return f"{_child(schema, 'description')} {_child(schema, 'format')}"


def _child(schema: Any, key: str) -> Any:
    return schema.get(key) if isinstance(schema, dict) else None
