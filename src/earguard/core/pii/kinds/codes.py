"""A card's security code, and one-time codes. Only a cue tells either from any other short number."""

from earguard.core.pii.kinds.record import KindRecord, Letters

CVV = KindRecord(
    name="CVV",
    lengths=range(3, 5),
    shape=".{3,4}",
    full_length=lambda _: 3,
    is_complete=lambda value: 3 <= len(value) <= 4,
    spoken_part=None,
)
OTP = KindRecord(
    name="OTP",
    lengths=range(4, 10),
    letters=Letters.CODE,
    shape="(?=.*[0-9])(?:.{4}|.{6}|.{8})",
    full_length=lambda _: 6,
    may_be_finished=lambda value: len(value) == 4,
    is_complete=lambda value: len(value) >= 4,
    spoken_part=None,
)
