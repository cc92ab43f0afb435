"""A turn that arrives as JSON, as xiaozhi sends one: {"content": "是", "language": "zh"}."""

import re
from typing import Any

import msgspec

# The metadata of a caller's segment that holds the other fields, as JSON.
LABELS = "labels"
# The label that earguard adds in a room. No turn can bring it.
SAID_BY = "said_by"
_WORDS = "content"
# Each may be a name or a word, and nothing that could hold a sentence.
_WORD = r"""[A-Za-z_-]{1,16}|[^\x00-\x7f]{1,4}"""
NAME = re.compile(r"[A-Za-zÀ-ɏ0-9_.'-]{1,16}(?: [A-Za-zÀ-ɏ0-9_.'-]{1,16}){0,2}|\w{1,8}")
_LABELS = {
    "speaker": NAME,
    "language": re.compile(_WORD),
    "emotion": re.compile(_WORD),
}


def unwrapped(text: str) -> tuple[str, str]:
    """The caller's words, and those of the other fields that a model may see, as JSON or ""."""
    if not text.lstrip().startswith("{"):
        return text, ""
    try:
        fields = msgspec.json.decode(text, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError, UnicodeEncodeError):
        return text, ""
    words = fields.pop(_WORDS, None)
    if not isinstance(words, str) or (fields and _LABELS.keys().isdisjoint(fields)):
        return text, ""
    given = {key: value for key, value in fields.items() if key in _LABELS and isinstance(value, str)}
    labels = {key: value for key, value in given.items() if _LABELS[key].fullmatch(value)}
    return words, msgspec.json.encode(labels).decode() if labels else ""


def wrapped(words: str, labels: str) -> str:
    """The form that the platform's own prompt tells the model to expect."""
    if not labels:
        return words
    fields = {**msgspec.json.decode(labels), _WORDS: words}
    return msgspec.json.format(msgspec.json.encode(fields), indent=0).decode()
