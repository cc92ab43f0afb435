"""Vapi, which adds the call and its customer to the body."""

from earguard.core.private import Private
from earguard.gateway.platforms.dialect import Dialect, checked_id, vendor_view

BUILT_IN_TOOLS = ("endCall", "transferCall")

_VENDOR_FIELDS = ("call", "customer", "phoneNumber", "metadata", "assistant", "timestamp")


class _Call(Private, frozen=True):
    id: str | None = None


class _Body(Private, frozen=True):
    call: _Call | None = None


def recognise(raw: bytes) -> Dialect | None:
    if b'"call"' not in raw or (call := vendor_view(raw, _Body, "Vapi").call) is None:
        return None
    return Dialect(session_id=checked_id(call.id, "call.id"), vendor_fields=_VENDOR_FIELDS)
