"""Ids and hashes in a log line, whose digits can look like a number by chance."""

import re
from collections.abc import Callable

from earguard.core.pii.kinds import Kind
from earguard.core.pii.mentions import kinds_named
from earguard.core.pii.spans import Span, in_order, replace

# A whole word of hexadecimal digits, with a letter among them.
_HEX_WORD = re.compile(r"(?<![0-9A-Za-z])(?=[0-9]*[A-Fa-f])(?:[0-9a-f]{12,}|[0-9A-F]{12,})(?![0-9A-Za-z])")
_ID_LENGTHS = frozenset([20, 24, 32, 40, 56, 64, 96, 128])
# A phone or card number with a stray letter is this long too, so these need a label.
_SHORT_ID_LENGTHS = frozenset([12, 16])
_LABEL = re.compile(r"(?i)(?:(?<![a-z])(?:id|version|policy|hash|digest|commit|session|span)|(?-i:Id))\W*$")
_LAST_WORDS = re.compile(r"(?:[^\W\d]+[^\w,.;]*){1,2}$")
_LABEL_REACH = 24
_BY_CHANCE = frozenset(Kind) - {Kind.SECRET, Kind.EMAIL}
_WHOLE_IBAN = re.compile(r"[A-Za-z]{2}[0-9]+")


def find_outside_ids(text: str, asked: str, find: Callable[[str], list[Span]]) -> list[Span]:
    """What `find` finds, but for numbers inside ids. Keys, emails and an operator's kinds stay."""
    spans = find(text)
    if not spans:
        return spans
    ids = [Span("", *word.span()) for word in _HEX_WORD.finditer(text) if _is_id(word, asked)]
    if not ids:
        return spans
    # Looking again finds a number whose digits had been taken together with an id's.
    without_ids = replace(text, [(span, "z" * (span.end - span.start)) for span in ids])
    ibans = {(span.start, span.end) for span in ids if _WHOLE_IBAN.fullmatch(text, span.start, span.end)}
    kept = [
        span
        for span in spans
        if span.kind not in _BY_CHANCE or (span.kind == Kind.IBAN and (span.start, span.end) in ibans)
    ]
    return in_order(kept + find(without_ids))


def _is_id(word: re.Match[str], asked: str) -> bool:
    before = word.string[max(word.start() - _LABEL_REACH, 0) : word.start()] or asked[-_LABEL_REACH:]
    if _LABEL.search(before):
        return len(word[0]) in _ID_LENGTHS | _SHORT_ID_LENGTHS
    label = _LAST_WORDS.search(before)
    return len(word[0]) in _ID_LENGTHS and not (label and kinds_named(label[0]))
