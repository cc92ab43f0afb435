"""What is written before a phone number goes with it: the "+1 (" of "+1 (415) 555-0188"."""

import re

PHONE_LEADS = "+("
_COUNTRY = r"(?:\+[0-9]{1,3}[ .-]?|\+|(?<![0-9])1[ .-])?"
_LEAD, _LEAD_WITH_BRACKET = re.compile(_COUNTRY + r"\Z"), re.compile(_COUNTRY + r"\(?\Z")


def with_lead(folded: str, start: int, offset: int) -> int:
    """An offset from `start` at which figures begin or may yet, moved back over a "+" or "(" before it."""
    at = start + offset
    return offset - (offset > 0 and folded[at - 1] in PHONE_LEADS and (folded[at : at + 1] or "0").isdigit())


def phone_start(folded: str, floor: int, start: int, end: int) -> int:
    """A bracket is the number's only if it closes inside the number."""
    lead = (_LEAD_WITH_BRACKET if ")" in folded[start:end] else _LEAD).search(folded, floor, start)
    return lead.start() if lead else start
