"""Cards and identity numbers that are not in the vault.

Masking hides whatever might be one, since a token costs the caller nothing. A wrong guess here would
spoil a sum or a reference, so the gate asks for more.
"""

import re
from collections.abc import Iterator
from functools import cache

from earguard.core.gate.number_starts import PAUSES
from earguard.core.gate.other_things import is_on_other_card
from earguard.core.gate.patterns import any_of, cue
from earguard.core.gate.stage import context_before
from earguard.core.pii import Entry, Kind, Span, find_pii, record_of
from earguard.core.text.language import DEFAULT_LANGUAGES
from earguard.core.text.vocabulary import vocabulary_of

_NEVER_SPOKEN = (Kind.CARD, Kind.NATIONAL_ID)
_LEAD_CHARS = 40
_QUANTITY = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+")


def never_spoken(window: str, start: int, end: int) -> Iterator[tuple[int, int, Entry]]:
    """Each one in a complete number, judged with the words that introduced it."""
    before = context_before(window, start)
    check_letter = window[end] if window[end] in "xX" else ""
    text, offset = before + PAUSES.sub(" ", window[start:end]) + check_letter, start - len(before)
    for span in find_pii(text):
        if span.kind in _NEVER_SPOKEN and offset + span.end > start and _is_certain(span, text):
            yield max(start, offset + span.start), offset + span.end, Entry("", span.kind, span.value)


def _is_certain(span: Span, text: str) -> bool:
    """It is named, or has a good checksum and is no result."""
    written, before = text[span.start : span.end], text[: span.start][-_LEAD_CHARS:]
    if _QUANTITY.fullmatch(written):
        return False
    if _names(span.kind).search(before) and not is_on_other_card(before, "", "", ""):
        return True
    if written.isalnum() and cue("RESULT_LEADS").search(before):
        return False
    record = record_of(span.kind)
    return record.may_begin(span.value) and record.is_whole(span.value)


@cache
def _names(kind: str) -> re.Pattern[str]:
    return re.compile(any_of(vocabulary_of(DEFAULT_LANGUAGES).words(f"pii.CUES.{kind}")))
