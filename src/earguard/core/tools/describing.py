"""Saying what an opaque id stands for, from the operator's own data."""

import re
from collections.abc import Iterator
from typing import Any

from earguard.core.tools.moments import parse_moment
from earguard.core.tools.speaking import Speaker, Unspeakable, is_named

_OPAQUE = re.compile(r"(?=.*\d)[A-Za-z0-9_-]{7,}")
_MOST_LABELS = 2


def describe(value: object, name: str, trusted_results: list[Any], speaker: Speaker) -> str:
    """What a trusted result says that the id is, or "" if it says nothing that tells it from the others."""
    if not _OPAQUE.fullmatch(str(value)) or parse_moment(value):
        return ""
    if str(value).isdigit() and not is_named(name, "ID_NAMES"):
        return ""
    records = [
        (str(record[key]) == str(value), _description(record, speaker))
        for record in _records(trusted_results)
        if (key := _own_id(record, name))
    ]
    own = [description for is_own, description in records if is_own and description]
    return own[-1] if own and (False, own[-1]) not in records else ""


def _records(results: list[Any]) -> Iterator[dict[str, Any]]:
    stack = results[::-1]
    while stack:
        node = stack.pop()
        if isinstance(node, dict):
            yield node
            stack += reversed(node.values())
        elif isinstance(node, list):
            stack += reversed(node)


def _own_id(record: dict[str, Any], name: str) -> str | None:
    """The key of the record's own id. A booking's patient_id doesn't make the booking a patient."""
    if "id" in record:
        return "id"
    return (
        name
        if name in record and next(key for key in record if key == name or is_named(key, "ID_NAMES")) == name
        else None
    )


def _description(record: dict[str, Any], speaker: Speaker) -> str:
    labels = [
        value for key, value in record.items() if isinstance(value, str) and is_named(key, "LABEL_NAMES")
    ]
    moments = [
        value for key, value in record.items() if is_named(key, "WHEN_NAMES") and isinstance(value, str)
    ]
    try:
        parts = [speaker.value(value) for value in (*labels[:_MOST_LABELS], *moments[:_MOST_LABELS])]
    except Unspeakable:
        return ""
    return speaker.comma.join(parts)
