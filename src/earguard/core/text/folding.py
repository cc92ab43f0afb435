"""One form of each character, without moving any offset."""

import re
from collections.abc import Iterable

from earguard.core.languages import gather

_FULL_WIDTH_OFFSET = 0xFEE0
# Arabic-Indic, Persian, Devanagari, Bengali and Thai, then the mathematical alphabets.
_OTHER_ZEROS = (0x660, 0x6F0, 0x966, 0x9E6, 0xE50, *range(0x1D7CE, 0x1D7F7, 10))
_BLANKS = "\u00a0\u00ad\u2002\u2003\u2007\u2009\u200a\u200b\u200c\u200d\u202f\u2060\u3000\ufeff"

_TABLE = {
    **{chr(code + _FULL_WIDTH_OFFSET): chr(code) for code in range(0x21, 0x7F)},
    **{chr(zero + value): str(value) for zero in _OTHER_ZEROS for value in range(10)},
    **dict.fromkeys(_BLANKS, " "),
    # The only letter that gets longer in lower case.
    "İ": "i",
    **{a: b for pair in gather("numbers", "VARIANTS") for a, b in zip(*pair, strict=True)},
}


def one_of(characters: Iterable[str]) -> str:
    """A pattern for one of `characters`, in ranges, since the engine tries those past U+FFFF one by one."""
    codes = set(map(ord, characters))
    firsts = sorted(code for code in codes if code - 1 not in codes)
    lasts = sorted(code for code in codes if code + 1 not in codes)
    ranges = (f"{re.escape(chr(a))}-{re.escape(chr(b))}" for a, b in zip(firsts, lasts, strict=True))
    return f"[{''.join(ranges)}]"


_FOLDED = {variant: form.lower() for variant, form in _TABLE.items()}
# Lower-casing is slow outside ASCII, and Chinese characters and punctuation can do without it.
_MAY_HAVE_CASE = r"A-Z\x80-\u2fff\ua000-\U0010ffff"
_MAY_CHANGE = re.compile(one_of(_TABLE).replace("[", f"[{_MAY_HAVE_CASE}", 1))


def forms_of(characters: str) -> str:
    """Every character that `fold` reads as one of `characters`."""
    return characters + "".join(variant for variant, folded in _TABLE.items() if folded in characters)


def fold(text: str) -> str:
    """`text` in lower case, half width and simplified characters, and exactly as long."""
    if text.isascii():
        return text.lower()
    # A text has few kinds of variant, and `translate` would look up every character.
    found, may_have_case = _MAY_CHANGE.findall(text), False
    for character in set(found) if found else ():
        if character in _FOLDED:
            text = text.replace(character, _FOLDED[character])
        else:
            may_have_case = True
    return text.lower() if may_have_case else text
