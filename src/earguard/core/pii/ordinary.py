"""Figures whose written form shows that they are not personal: prices, dates, times and the like."""

import re
from string import digits, hexdigits

from earguard.core.pii.words import listed

_ORDINARY = re.compile(
    r"""[$£€¥￥][ ]?[0-9]{1,12}(?:,[0-9]{3}){0,4}(?:\.[0-9]{1,2})?(?![0-9])   # a price
      | \x1b\[[0-9;]{0,16}m                                                  # a terminal's colour code
      | (?<![0-9a-z])[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}             # a UUID
      | (?<![0-9])(?<![0-9][-./])(?:
            (?:19|20)[0-9]{2}([-./])[01]?[0-9]\1[0-3]?[0-9]                  # 2027-01-02
          | [0-3]?[0-9]([-./])[0-3]?[0-9]\2(?:19|20)[0-9]{2}                 # 2.1.2027
          | [0-3]?[0-9]/[0-3]?[0-9](?:/[0-9]{2})?                            # 12/27
          | (?:(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])\.){3}[12]?[0-9]?[0-9]   # an IP address
        )(?![-./]?[0-9])
      # a time, perhaps with a zone
      | (?<![0-9])[0-2]?[0-9](?::[0-5][0-9]){1,2}(?:\.[0-9]{1,9})?(?:[-+][01][0-9]:?[0-9]{2})?(?![0-9])
    """,
    re.VERBOSE,
)
# The sign that opens one of those, or the first mark inside it.
_MARK = re.compile(
    r"[$£€¥￥:/.\x1b-](?:[ ]?[0-9](?<=[$£€¥￥ ].)|[0-9]{1,3}(?![0-9-])|[0-9]{1,2}-|[0-9a-f]{4}-|(?<=\x1b))"
)
_UUID_OPENING = 8
_NOT_DIGITS = re.compile("|".join(listed("NOT_DIGITS")))


def without_ordinary(text: str) -> str:
    """A folded text with its prices, dates, times and the like struck out."""
    if mark := _MARK.search(text):
        pieces, done = [], 0
        while mark:
            if figures := _figures_at(text, mark.start(), done):
                pieces += [text[done : figures.start()], _struck_out(figures)]
                done = figures.end()
            mark = _MARK.search(text, max(done, mark.start() + 1))
        text = "".join(pieces) + text[done:]
    return _NOT_DIGITS.sub(_struck_out, text) if _NOT_DIGITS.search(text) else text


def _figures_at(text: str, mark: int, floor: int) -> re.Match[str] | None:
    """The pattern is slow to search with, so it is tried only where a mark shows that it could start."""
    if text[mark] not in ":/.-":
        return _ORDINARY.match(text, mark)
    before = text[max(floor, mark - _UUID_OPENING) : mark]
    uuid = text[mark] == "-" and not before.strip(hexdigits) and _ORDINARY.match(text, mark - len(before))
    return uuid or _ORDINARY.match(text, mark - len(before) + len(before.rstrip(digits)))


def _struck_out(match: re.Match[str]) -> str:
    return "|" * len(match[0])
