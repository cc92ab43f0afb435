"""One form of each character, without moving any offset."""

import re

from earguard.core.languages import gather

_FULL_WIDTH_OFFSET = 0xFEE0
# Arabic-Indic, Persian, Devanagari, Bengali and Thai, then the mathematical alphabets.
_OTHER_ZEROS = (0x660, 0x6F0, 0x966, 0x9E6, 0xE50, *range(0x1D7CE, 0x1D7F7, 10))
_BLANKS = "\u00a0\u00ad\u2002\u2003\u2007\u2009\u200a\u200b\u200c\u200d\u202f\u2060\u3000\ufeff"

_TABLE = {
    **{code + _FULL_WIDTH_OFFSET: chr(code) for code in range(0x21, 0x7F)},
    **{zero + value: str(value) for zero in _OTHER_ZEROS for value in range(10)},
    **dict.fromkeys(map(ord, _BLANKS), " "),
    # The only letter that gets longer in lower case.
    ord("İ"): "i",
    **{ord(a): b for pair in gather("numbers", "VARIANTS") for a, b in zip(*pair, strict=True)},
}
_VARIANT = re.compile(f"[{''.join(map(chr, _TABLE))}]")


def forms_of(characters: str) -> str:
    """Every character that `fold` reads as one of `characters`."""
    return characters + "".join(chr(code) for code, folded in _TABLE.items() if folded in characters)


def fold(text: str) -> str:
    """`text` in lower case, half width and simplified characters, and exactly as long."""
    return (text if text.isascii() or not _VARIANT.search(text) else text.translate(_TABLE)).lower()
