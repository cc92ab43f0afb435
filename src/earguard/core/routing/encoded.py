"""Text hidden in an encoding that models can read."""

import base64
import codecs
import html
import re
from collections.abc import Callable, Iterator

from earguard.core.languages import gather


def _base64(block: str) -> str:
    return base64.urlsafe_b64decode(block + "==").decode()


def _hex(block: str) -> str:
    return bytes.fromhex(re.sub(r"%|\\x", "", block)).decode()


def _escapes(line: str) -> str:
    line = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), line)
    return html.unescape(line.replace("%20", " "))


def _rot13(line: str) -> str:
    return codecs.encode(line, "rot13")


def _backwards(line: str) -> str:
    return line[::-1]


_BLOCKS = (
    (re.compile(r"[A-Za-z0-9+/_-]{20,}"), _base64),
    (re.compile(r"(?:(?:%|\\x)?[0-9a-fA-F]{2} ?){10,}"), _hex),
)
_TELLTALES: list[str] = gather("hearing", "TELLTALES")
# A line is decoded whole when it holds one of the signs.
_LINES: tuple[tuple[list[str], Callable[[str], str]], ...] = (
    (["\\u", "&#", "%20"], _escapes),
    ([_rot13(word) for word in _TELLTALES if word.isascii()], _rot13),
    ([_backwards(word) for word in _TELLTALES], _backwards),
)
_LINE = re.compile(r"[^\n]+")


def decodings(text: str) -> Iterator[tuple[int, str]]:
    """The offset and plain text of each encoded part."""
    for pattern, decode_block in _BLOCKS:
        for block in pattern.finditer(text):
            yield from _decoded(block, decode_block)
    lowered = text.lower()
    for signs, decode in _LINES:
        if any(map(lowered.__contains__, signs)):
            for line in _LINE.finditer(text):
                if any(map(line[0].lower().__contains__, signs)):
                    yield from _decoded(line, decode)


def _decoded(part: re.Match[str], decode: Callable[[str], str]) -> Iterator[tuple[int, str]]:
    try:
        yield part.start(), decode(part[0])
    except ValueError:  # an id or a long word, not an encoding
        return
