"""What a platform says about a request, beyond the chat completion itself."""

from typing import TypeVar

import msgspec
from msgspec import Struct

from earguard.web.errors import invalid_field

MAX_ID_CHARS = 256

_Fields = TypeVar("_Fields")


class Dialect(Struct, frozen=True):
    session_id: str = ""
    # These are fields of `Request`.
    speaker_id: str = ""
    request_id: str = ""
    sequence: int | None = None
    app_messages: frozenset[int] = frozenset()
    may_consent: bool = True
    playback_events: bool = False
    # The platform passes a reply's `metainfo` on to its client.
    relays_metainfo: bool = False
    # What a model's server might refuse, at the top of the body and in each message.
    vendor_fields: tuple[str, ...] = ()


def checked_id(value: object, name: str) -> str:
    if value is None:
        return ""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise invalid_field(name, "expected a string or an integer")
    text = str(value).strip()
    if len(text) > MAX_ID_CHARS or not text.isprintable():
        raise invalid_field(name, f"expected at most {MAX_ID_CHARS} printable characters, in UTF-8")
    if "{{" in text:
        # Every caller would share this id, and so each other's personal data and pending questions.
        raise invalid_field(name, "it holds a {{template}} that was never filled in")
    return text


def vendor_view(raw: bytes, fields: type[_Fields], platform: str) -> _Fields:
    """The body as one platform writes it. Guessing at a field that has changed could lose a safeguard."""
    try:
        return msgspec.json.decode(raw, type=fields)
    except msgspec.ValidationError as error:
        path = str(error).rpartition(" - at `$")[2].strip(".`")
        raise invalid_field(path, f"it isn't what {platform} sends") from None
