"""The kinds of personal data. Each has one record, which masking, the gate, logs and tools all read."""

from enum import StrEnum
from typing import Self

from earguard.core.pii.context import NO_CUSTOM, Custom
from earguard.core.pii.kinds import accounts, card, codes, email, iban, identity, national_id, phone, secret
from earguard.core.pii.kinds.own import own_record
from earguard.core.pii.kinds.record import KindRecord
from earguard.core.pii.spans import Span

__all__ = ["Kind", "KindRecord", "is_whole", "record_of"]


class Kind(StrEnum):
    """A member equals its name, and carries its `record`."""

    record: KindRecord

    def __new__(cls, record: KindRecord) -> Self:
        member = str.__new__(cls, record.name)
        member._value_, member.record = record.name, record
        return member

    def is_whole(self, value: str) -> bool:
        return self.record.is_whole(value)

    def may_begin(self, value: str) -> bool:
        return self.record.may_begin(value)

    PHONE = phone.PHONE
    CARD = card.CARD
    EMAIL = email.EMAIL
    NATIONAL_ID = national_id.NATIONAL_ID
    CVV = codes.CVV
    OTP = codes.OTP
    IBAN = iban.IBAN
    SECRET = secret.SECRET
    BANK_ACCOUNT = accounts.BANK_ACCOUNT
    ROUTING_NUMBER = accounts.ROUTING_NUMBER
    LICENSE = accounts.LICENSE
    MEDICARE = accounts.MEDICARE
    MESSAGING_ID = accounts.MESSAGING_ID
    NAME = identity.NAME
    ADDRESS = identity.ADDRESS
    BIRTH_DATE = identity.BIRTH_DATE


_BUILT_IN: dict[str, KindRecord] = {kind: kind.record for kind in Kind}
_UNKNOWN = KindRecord(name="")


# Short numbers that nothing but a cue tells from any other.
CODES = Kind.CVV, Kind.OTP, Kind.SECRET


def record_of(kind: str, custom: Custom = NO_CUSTOM) -> KindRecord:
    """The record of a built-in kind or of a policy's own. One that neither has is some private number."""
    own = next((own for name, own in custom.items() if name.upper() == kind), None) if custom else None
    if own is None:
        return _BUILT_IN.get(kind, _UNKNOWN)
    return own_record(kind, own)


def is_whole(span: Span | None) -> bool:
    return span is not None and span.kind in _BUILT_IN and _BUILT_IN[span.kind].is_whole(span.value)
