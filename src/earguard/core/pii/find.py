"""Finding personal data in a text: each kind that has a finder of its own in turn, and then the numbers."""

from collections.abc import Sequence

from earguard.core.pii.context import NO_CUSTOM, Context, Custom
from earguard.core.pii.find_numbers import find_numbers
from earguard.core.pii.kinds import Kind
from earguard.core.pii.mending.scattered import end_of_digits
from earguard.core.pii.spans import Span, in_order
from earguard.core.text.language import DEFAULT_LANGUAGES

_FINDERS = [(kind, kind.record.find) for kind in sorted(Kind, key=lambda kind: kind.record.rank)]
_HIDDEN = [(kind, find) for kind, find in _FINDERS if find and kind.record.is_hidden]
_LOGS_ONLY = [(kind, find) for kind, find in _FINDERS if find and not kind.record.is_hidden]


def find_pii(
    text: str, *, asked: str = "", custom: Custom = NO_CUSTOM, languages: Sequence[str] = DEFAULT_LANGUAGES
) -> list[Span]:
    """Each value of a hidden kind in `text`, in order.

    `asked` is what the agent said last, or the JSON key whose value `text` is. `custom` is `Policy.kinds`.
    """
    return find_in(Context(text, asked, custom, languages))


def find_in(context: Context, *, logs_only: bool = False) -> list[Span]:
    """The values of the hidden kinds, or of those that only logs lose."""
    spans: list[Span] = []
    for kind, find in _LOGS_ONLY if logs_only else _HIDDEN:
        if found := [_span(kind, *place, context) for place in find(context)]:
            spans, context = spans + found, context.without(in_order(found))
    for span in () if logs_only else find_numbers(context):
        spans.append(Span(Kind.__members__.get(span.kind, span.kind), span.start, span.end, span.value))
    return in_order(spans) if spans else spans


def _span(kind: Kind, start: int, end: int, value: str, context: Context) -> Span:
    # A dictated value that isn't whole may go on in digits that the recogniser garbled.
    is_broken = kind.record.full_length and not kind.record.is_whole(value)
    return Span(kind, start, end_of_digits(context, end) if is_broken else end, value)
