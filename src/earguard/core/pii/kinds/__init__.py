"""The kinds of personal data. Each has one record, which masking, the gate, logs and tools all read."""

from enum import StrEnum
from typing import Self

from earguard.core.pii.context import NO_CUSTOM, Custom
from earguard.core.pii.kinds import card, codes, email, iban, identity, national_id, phone, secret
from earguard.core.pii.kinds.record import KindRecord

__all__ = ["Kind", "KindRecord", "is_whole", "record_of"]


class Kind(StrEnum):
    """A member equals its name, and carries its `record`."""

    record: KindRecord

    def __new__(cls, record: KindRecord) -> Self:
        member = str.__new__(cls, record.name)
        member._value_, member.record = record.name, record
        return member

    PHONE = phone.PHONE
    CARD = card.CARD
    EMAIL = email.EMAIL
    NATIONAL_ID = national_id.NATIONAL_ID
    CVV = codes.CVV
    OTP = codes.OTP
    IBAN = iban.IBAN
    SECRET = secret.SECRET
    NAME = identity.NAME
    ADDRESS = identity.ADDRESS
    BIRTH_DATE = identity.BIRTH_DATE


_BUILT_IN: dict[str, KindRecord] = {kind: kind.record for kind in Kind}


def record_of(kind: str, custom: Custom = NO_CUSTOM) -> KindRecord:
    """The record of a built-in kind or of a policy's own. One that neither has is some private number."""
    for name, own in custom.items():
        if name.upper() == kind:
            return _own_record(kind, range(own.min_digits, own.max_digits + 1))
    return _BUILT_IN.get(kind) or KindRecord(name=kind)


def is_whole(kind: str, value: str) -> bool:
    return kind in _BUILT_IN and _BUILT_IN[kind].is_whole(value)


def _own_record(name: str, lengths: range) -> KindRecord:
    return KindRecord(
        name=name,
        lengths=lengths,
        opening_letters="(?<![a-z])[a-z]{1,4}-?",
        full_length=lambda _: lengths.stop - 1,
        may_be_finished=lambda value: len(value) >= lengths.start,
    )
