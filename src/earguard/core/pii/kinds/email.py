"""E-mail addresses."""

from earguard.core.pii.kinds.record import KindRecord, figures_alone

EMAIL = KindRecord(
    name="EMAIL",
    digits_of=lambda address: figures_alone(address.partition("@")[0]),
    spoken_part=lambda address: address.rpartition("@")[2] if "@" in address else "",
    spoken_form="email",
    may_be_public=True,
    may_be_read_back=True,
)
