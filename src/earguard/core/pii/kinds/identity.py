"""Names, addresses and birth dates."""

from earguard.core.pii.kinds.record import KindRecord

NAME = KindRecord(name="NAME", is_hidden=False)
ADDRESS = KindRecord(name="ADDRESS", is_hidden=False)
BIRTH_DATE = KindRecord(name="BIRTH_DATE", is_hidden=False)
