"""Saying what an opaque id stands for, from the operator's own data."""

import re
from typing import Any

from earguard.core.text.dates import parse_moment
from earguard.core.tools.actions import is_named
from earguard.core.tools.arguments import nodes
from earguard.core.tools.questions.speaker import Speaker, Unspeakable

_OPAQUE = re.compile(r"(?=.*\d)[A-Za-z0-9_-]{7,}")
_MOST_LABELS = 2


def describe(value: object, name: str, trusted_results: list[Any], speaker: Speaker) -> str:
    """What a trusted result says that the id is, or "" if it says nothing that tells it from the others."""
    is_quantity = str(value).isdigit() and not is_named(name, "ID_NAMES", speaker.vocabulary)
    if not _OPAQUE.fullmatch(str(value)) or is_quantity or parse_moment(value):
        return ""
    records = [
        (str(record[key]) == str(value), _description(record, speaker))
        for record in nodes(trusted_results)
        if isinstance(record, dict) and (key := _own_id(record, name, speaker))
    ]
    own = [description for is_own, description in records if is_own and description]
    return own[-1] if own and (False, own[-1]) not in records else ""


def _own_id(record: dict[str, Any], name: str, speaker: Speaker) -> str | None:
    """The key of the record's own id. A booking's patient_id doesn't make the booking a patient."""
    ids = (key for key in record if key == name or is_named(key, "ID_NAMES", speaker.vocabulary))
    return "id" if "id" in record else name if name in record and next(ids) == name else None


def _description(record: dict[str, Any], speaker: Speaker) -> str:
    parts: list[str] = []
    for kind in ("LABEL_NAMES", "WHEN_NAMES"):
        fields = (value for key, value in record.items() if is_named(key, kind, speaker.vocabulary))
        parts += [value for value in fields if isinstance(value, str)][:_MOST_LABELS]
    try:
        return str(speaker.pack["values.COMMA"].join(map(speaker.value, parts)))
    except Unspeakable:
        return ""
