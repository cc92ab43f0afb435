"""Text hidden in an encoding that models can read."""

import base64
import codecs
import html
import re
from collections.abc import Callable, Iterator
from string import ascii_letters, digits, hexdigits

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


def _marking(alphabet: str) -> bytes:
    """A table that turns these characters into "x" and all others into blanks."""
    return bytes(b" x"[chr(code) in alphabet] for code in range(256))


_SHORTEST_BLOCK = 20
_BASE64 = f"{ascii_letters}{digits}+/_-"
_HEX_BYTE = r"(?:%|\\x)?[0-9a-fA-F]{2} ?"
# The characters that a block is made of, its pattern and its decoder.
_BLOCKS = (
    (_marking(_BASE64), re.compile(f"[{_BASE64}]{{{_SHORTEST_BLOCK},}}"), _base64),
    (_marking(rf"{hexdigits}%\x "), re.compile(f"(?:{_HEX_BYTE}){{{_SHORTEST_BLOCK // 2},}}"), _hex),
)
_RUN = b"x" * _SHORTEST_BLOCK
_TELLTALES: list[str] = gather("hearing", "TELLTALES")
# A line is decoded whole when it holds one of the signs.
_LINES: tuple[tuple[list[str], Callable[[str], str]], ...] = (
    (["\\u", "&#", "%20"], _escapes),
    ([_rot13(word) for word in _TELLTALES if word.isascii()], _rot13),
    ([_backwards(word) for word in _TELLTALES], _backwards),
)
_SIGNS = [sign for signs, _ in _LINES for sign in signs]
_LINE = re.compile(r"[^\n]+")


def decodings(text: str) -> list[tuple[int, str]]:
    """The offset and plain text of each encoded part."""
    found: list[tuple[int, str]] = []
    narrow = text.encode("ascii", "replace")
    for marking, pattern, decode_block in _BLOCKS:
        if _RUN in narrow.translate(marking):  # far quicker than the pattern
            for block in pattern.finditer(text):
                found += _decoded(block, decode_block)
    if _holds_any(text, _SIGNS):
        for signs, decode in _LINES:
            for line in _LINE.finditer(text):
                if _holds_any(line[0], signs):
                    found += _decoded(line, decode)
    return found


def _holds_any(text: str, signs: list[str]) -> bool:
    lowered = text.lower()
    for sign in signs:  # noqa: SIM110 - three times quicker than `any`
        if sign in lowered:
            return True
    return False


def _decoded(part: re.Match[str], decode: Callable[[str], str]) -> Iterator[tuple[int, str]]:
    try:
        yield part.start(), decode(part[0])
    except ValueError:  # an id or a long word, not an encoding
        return
