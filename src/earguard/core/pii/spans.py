"""A place in a text where a value was found, and what is written there instead."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from earguard.core.private import Private

TOKEN = re.compile(r"\[[A-Z][A-Z0-9_]{0,63}_[0-9]{1,9}\]")
# `[CARD_1]` or `[CARD]`. A long number in brackets is neither.
TOKEN_OR_MASK = re.compile(r"\[[A-Z](?:[A-Z_]|[0-9]{1,3}(?![0-9])){1,63}(?:_[0-9]{4,5})?\]")
# Stands in for text that is already accounted for. No cue reaches across it.
BLANK = "\0"


class Span(Private, frozen=True):
    """`kind` is a `Kind`, or the upper-case name of an operator's own. `value` is normalised."""

    shown = ("kind", "start", "end")

    kind: str
    start: int
    end: int
    value: str = ""
    # Something in it couldn't be read, so `value` may not be what was said.
    is_unsure: bool = False
    # The part of a name or an address that it was given as, if anything said so.
    part: str = ""


def replace(text: str, edits: Iterable[tuple[Span, str]]) -> str:
    """`text` with each span, given in order, exchanged for its replacement."""
    pieces, position = [], 0
    for span, replacement in edits:
        pieces += [text[position : span.start], replacement]
        position = span.end
    return "".join([*pieces, text[position:]])


def blank(text: str, spans: list[Span]) -> str:
    return replace(text, [(span, BLANK * (span.end - span.start)) for span in spans])


def overlapping(ordered: list[Span], span: Span) -> list[Span]:
    first = bisect_right(ordered, span.start, key=lambda other: other.end)
    return ordered[first : bisect_left(ordered, span.end, key=lambda other: other.start)]


def in_order(spans: Iterable[Span]) -> list[Span]:
    """Sorted, with a span that overlaps an earlier one joined to it."""
    ordered: list[Span] = []
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        if not ordered or span.start >= ordered[-1].end:
            ordered.append(span)
        elif span.end > (last := ordered[-1]).end:
            ordered[-1] = Span(last.kind, last.start, span.end, last.value, last.is_unsure, last.part)
    return ordered
