"""Text hidden in an encoding that models can read."""

import base64
import codecs
import html
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from earguard.core.routing.wording import Wording
from earguard.core.text.packs.vocabulary import Vocabulary

_BASE64 = re.compile(r"(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{20,}+")
_HEX = re.compile(r"[0-9a-fA-F][0-9a-fA-F](?: ?(?:%|\\x)?[0-9a-fA-F]{2}){9,}")


def decodings(chart: Wording) -> Iterator[str]:
    """The plain text of each encoded block, and of the whole if it shows a sign of an encoding."""
    raw, folded = chart.text.raw, chart.text.folded
    for block in _BASE64.findall(raw):
        with suppress(ValueError):  # an id or a long word, not an encoding
            yield base64.urlsafe_b64decode(block + "==").decode()
    for block in _HEX.findall(raw):
        with suppress(ValueError):
            yield bytes.fromhex(re.sub(r"%|\\x", "", block)).decode()
    for decode in {decode: None for sign, decode in chart.vocabulary[_signs] if sign in folded}:
        with suppress(ValueError):  # a character reference with too many digits
            yield decode(raw)


def _signs(vocabulary: Vocabulary) -> list[tuple[str, Callable[[str], str]]]:
    words = sorted(vocabulary.words("disguises.TELLTALES"))
    # Each of these ciphers undoes itself.
    ciphers = (lambda text: codecs.encode(text, "rot13"), lambda text: text[::-1])
    signs = [(cipher(word), cipher) for cipher in ciphers for word in words if cipher(word) != word]
    return [(sign, _unescaped) for sign in ("\\u", "&#", "%20")] + signs


def _unescaped(text: str) -> str:
    text = re.sub(r"\\u([0-9a-fA-F]{4})", lambda escape: chr(int(escape[1], 16)), text)
    return html.unescape(text.replace("%20", " "))
