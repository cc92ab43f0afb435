"""Figures whose written form shows that they are not personal: prices, dates, times and the like."""

import re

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
_MAY_BE_ORDINARY = re.compile(
    r"[$£€¥￥:/.-](?:[ ]?[0-9](?<=[$£€¥￥ ].)|[0-9]{1,3}(?![0-9-])|[0-9]{1,2}-|[0-9a-f]{4}-)"
)
_NOT_DIGITS = re.compile("|".join(listed("NOT_DIGITS")))


def without_ordinary(text: str) -> str:
    """A folded text with its prices, dates, times and the like struck out."""
    if "\x1b" in text or _MAY_BE_ORDINARY.search(text):
        text = _ORDINARY.sub(_struck_out, text)
    return _NOT_DIGITS.sub(_struck_out, text)


def _struck_out(match: re.Match[str]) -> str:
    return "|" * len(match[0])
