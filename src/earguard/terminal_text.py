"""Other people's text, made safe to show in a terminal."""

import re

# Control characters but for tab and newline, overrides of the writing direction, and undecodable bytes.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def printable_json(encoded: bytes) -> str:
    """The same JSON values. An encoder escapes only the first 32 control characters."""
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", encoded.decode())
