"""Numbers that are in no vault, but of a kind that is never said: cards and identity numbers.

Masking hides whatever might be one, since a token costs the caller nothing. A wrong guess here would
spoil a sum or a reference, so the gate asks for more.
"""

import re

from earguard.core.gate.checks.requests.harmless import is_on_other_card
from earguard.core.gate.context import Context
from earguard.core.gate.cues import Cues, Mention
from earguard.core.pii import Span, find_pii, record_of
from earguard.core.text.characters import fold

MIN_NEVER_SAID_DIGITS = 9
_LEAD_CHARS = 40
_QUANTITY = re.compile(r"\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+\.\d+")


def never_said(context: Context, before: str, number: str) -> list[Span]:
    """Each one in a complete number, judged with the words that introduced it."""
    text, cues = before + number, context.settings.cues
    spans = find_pii(text, languages=context.policy.languages)
    return [span for span in spans if span.end > len(before) and _is_certain(cues, span, fold(text))]


def _is_certain(cues: Cues, span: Span, text: str) -> bool:
    """Whether the words before it name its kind, or it has a good checksum and isn't a sum's result."""
    written, before = text[span.start : span.end], text[: span.start][-_LEAD_CHARS:]
    if not (record := record_of(span.kind)).is_never_said or _QUANTITY.fullmatch(written):
        return False
    is_named = cues.vocabulary[f"pii.CUES.{span.kind}"].search(before)
    if is_named and not is_on_other_card(cues, Mention(before)):
        return True
    is_result = written.isalnum() and cues.within("RESULT_LEADS", before)
    return not is_result and record.may_begin(span.value) and record.is_whole(span.value)
