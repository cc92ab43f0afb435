"""International bank account numbers."""

import re
from functools import cache

from stdnum import numdb
from stdnum.iso7064 import mod_97_10

from earguard.core.pii.kinds.record import KindRecord


@cache
def length_in(country: str) -> int:
    """Of a country's IBANs, or 0 if it has none. The registry gives a layout such as "4!a6!n8!n"."""
    layout = numdb.get("iban").info(country.upper())[0][1].get("bban") if country else None
    return 4 + sum(map(int, re.findall("[0-9]+", layout))) if layout else 0


IBAN = KindRecord(
    name="IBAN",
    lengths=range(10, 35),
    shape="[A-Z]{2}[0-9A-Z]+",
    checksum=lambda value: len(value) == length_in(value[:2]) and mod_97_10.is_valid(value[4:] + value[:4]),
    full_length=lambda value: length_in(value[:2]),
    may_be_public=True,
)
