"""The kinds of personal data. Each has one record, which masking, the gate, logs and tools all read."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import Self

from earguard.core.pii.kinds import card, codes, email, iban, identity, national_id, phone, secret
from earguard.core.pii.kinds.record import KindRecord
from earguard.core.policy import CustomKind

__all__ = ["NO_CUSTOM", "Custom", "Kind", "KindRecord", "record_of"]

# A policy's own kinds, by name.
Custom = Mapping[str, CustomKind]
NO_CUSTOM: Custom = MappingProxyType({})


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
            return _own_record(kind, own)
    return _BUILT_IN.get(kind) or KindRecord(name=kind)


def _own_record(name: str, own: CustomKind) -> KindRecord:
    lengths = range(own.min_digits, own.max_digits + 1)
    return KindRecord(name=name, lengths=lengths, full_length=lambda _: own.max_digits)
