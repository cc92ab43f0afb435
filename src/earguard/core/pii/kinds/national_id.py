"""US social security numbers and Chinese resident numbers, and any other identity number after its cue."""

import re

from stdnum.iso7064 import mod_11_2

from earguard.core.pii.kinds.record import KindRecord, Letters

_REGION_AND_CENTURY = re.compile(r"[1-8][0-9]{5}(?:19|20)")
# A resident number is a region, a birth date and four more characters.
RESIDENT_OPENING = re.compile(_REGION_AND_CENTURY.pattern + r"[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]")
RESIDENT_NUMBER = re.compile(RESIDENT_OPENING.pattern + "[0-9]{3}[0-9X]")

NATIONAL_ID = KindRecord(
    name="NATIONAL_ID",
    lengths=range(6, 23),
    shortest_alone=9,
    letters=Letters.CODE,
    shape="(?=.*[0-9]{5}).{9}|" + RESIDENT_NUMBER.pattern,
    checksum=lambda value: len(value) == 9 or mod_11_2.is_valid(value),
    full_length=lambda value: 18 if len(value) > 9 or _REGION_AND_CENTURY.match(value) else 9,
    may_be_finished=lambda value: len(value) == 4,
    # The last four or six may be all that was asked for.
    is_complete=lambda value: (
        len(value) == 18 if RESIDENT_OPENING.match(value) else len(value) not in (2, 3, 5)
    ),
    is_never_said=True,
)
