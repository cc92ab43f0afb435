"""Finding the hidden kinds in a text."""

import re

from earguard.core.pii.kinds import NO_CUSTOM, Custom, Kind, Span, in_order
from earguard.core.text.numbers import read_numbers


def find_pii(text: str, *, asked: str = "", custom: Custom = NO_CUSTOM) -> list[Span]:
    """Each value of a hidden kind, in order."""
    runs = [run for run in read_numbers(text) if len(run.digits) >= 7]
    spans = [Span(Kind.CARD if len(r.digits) > 12 else Kind.PHONE, r.start, r.end, r.digits) for r in runs]
    emails = re.finditer(r"[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+", text)
    return in_order(spans + [Span(Kind.EMAIL, *m.span(), m[0].lower()) for m in emails])
