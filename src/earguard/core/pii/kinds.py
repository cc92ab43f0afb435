"""The kinds of personal data, and a place in a text where one was found."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from types import MappingProxyType

from earguard.core.policy import CustomKind
from earguard.core.private import Private


class Kind(StrEnum):
    PHONE = "PHONE"
    CARD = "CARD"
    EMAIL = "EMAIL"
    NATIONAL_ID = "NATIONAL_ID"
    CVV = "CVV"
    OTP = "OTP"
    IBAN = "IBAN"
    SECRET = "SECRET"
    # Masked in logs only.
    NAME = "NAME"
    ADDRESS = "ADDRESS"
    BIRTH_DATE = "BIRTH_DATE"


# For code that runs on every number: reading a member from its class takes as long as three calls.
PHONE, CARD, EMAIL, NATIONAL_ID = Kind.PHONE, Kind.CARD, Kind.EMAIL, Kind.NATIONAL_ID
CVV, OTP, IBAN, SECRET = Kind.CVV, Kind.OTP, Kind.IBAN, Kind.SECRET

Custom = Mapping[str, CustomKind]
NO_CUSTOM: Custom = MappingProxyType({})
TOKEN = re.compile(r"\[[A-Z][A-Z0-9_]{0,63}_[0-9]{1,9}\]")
_TOKEN_OR_MASK = re.compile(r"\[[A-Z](?:[A-Z_]|[0-9]{1,3}(?![0-9])){1,63}(?:_[0-9]{4,5})?\]")
# Stands in for text that is already accounted for. No cue reaches across it.
BLANK = "\0"


class Span(Private, frozen=True):
    """`kind` is a `Kind`, or the upper-case name of an operator's own. `value` is normalised."""

    shown = ("kind", "start", "end")

    kind: str
    start: int
    end: int
    value: str = ""


def tokens_in(text: str) -> list[Span]:
    """Each `[CARD_1]` and `[CARD]`. A long number in brackets is neither."""
    return [Span("", *token.span()) for token in _TOKEN_OR_MASK.finditer(text)] if "[" in text else []


def replace(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """`text` with each span, given in order, exchanged for its replacement."""
    pieces, position = [], 0
    for span, replacement in edits:
        pieces += [text[position : span.start], replacement]
        position = span.end
    return "".join([*pieces, text[position:]])


def blank(text: str, spans: list[Span]) -> str:
    if len(spans) == 1:
        return text[: spans[0].start].ljust(spans[0].end, BLANK) + text[spans[0].end :]
    return replace(text, [(span, BLANK * (span.end - span.start)) for span in spans]) if spans else text


def in_order(spans: Iterable[Span]) -> list[Span]:
    """Sorted, with a span that overlaps an earlier one joined to it."""
    ordered: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not ordered or span.start >= ordered[-1].end:
            ordered.append(span)
        elif span.end > (last := ordered[-1]).end:
            ordered[-1] = Span(last.kind, last.start, span.end, last.value)
    return ordered
