"""Figures whose written form shows that they are not personal: prices, dates, times and the like."""

import re

from earguard.core.text.dates import WRITTEN_DAY, WRITTEN_TIME
from earguard.core.text.packs.vocabulary import Vocabulary

_PRICE = r"[$£€¥] ?[0-9]{1,12}(?:,[0-9]{3}){0,4}(?:\.[0-9]{1,2})?(?![0-9])"
_TERMINAL_COLOUR = r"\x1b\[[0-9;]{0,16}m"
_UUID = "(?<![0-9a-z])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_IP_ADDRESS = r"(?:(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])\.){3}[12]?[0-9]?[0-9]"
_MONTH = "(?:0?[1-9]|1[0-2])/20[0-9]{2}"
_DAY_OR_ADDRESS = f"(?<![0-9])(?<![0-9][-./])(?:{WRITTEN_DAY}|{_MONTH}|{_IP_ADDRESS})(?![-./]?[0-9])"
_FORMS = _PRICE, _TERMINAL_COLOUR, _UUID, _DAY_OR_ADDRESS, f"(?<![0-9]){WRITTEN_TIME}(?![0-9])"
_ORDINARY = re.compile(f"(?=[0-9$£€¥\x1b]|[a-f][0-9a-f]{{7}}-)(?:{'|'.join(_FORMS)})")


def without_ordinary(folded: str, vocabulary: Vocabulary) -> str:
    """The text with those struck out, and with them the words that only look like digits."""
    for pattern in _ORDINARY, vocabulary["pii.NOT_DIGITS"]:
        folded = pattern.sub(lambda match: "|" * len(match[0]), folded)
    return folded
