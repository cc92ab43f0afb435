"""Keys, tokens, passwords and PINs."""

from earguard.core.pii.kinds.record import KindRecord, figures_alone

SECRET = KindRecord(
    name="SECRET", lengths=range(4, 21), shape="[0-9]{4}|[0-9]{6}", digits_of=figures_alone, spoken_part=None
)
