"""A value that nothing names: figures that are all of an answer, at a point where that value is due."""

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.kinds import Kind, is_whole, record_of
from earguard.core.pii.numbers.traits import is_amount
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.runs import NumberRun

_AMEX_DIGITS, _SENT_DIGITS, _MOST_WORDS = 15, 6, 3
_OTHER_ASKED = "pii.NEW_QUESTIONS pii.PLAIN_ANSWERS pii.EXPIRY_CUES pii.POSTAL_CUES"
_SENT = "letters.SENDING pii.DELIVERY_WORDS"


def due_value(spans: list[Span], context: Context) -> Span | None:
    if len(context.runs) != 1 or not context.question or context.is_field or context.runs[0].is_corrected:
        return None
    run = context.runs[0]
    kind = _tried_again(run, context) or _after_card(run, context) or _after_sending(run, spans, context)
    if not kind or any(span.kind == kind for span in spans) or context.asks(_OTHER_ASKED):
        return None
    if context.words_besides(run) > _MOST_WORDS or is_amount(run, context) or context.unit_follows(run.end):
        return None
    # A card's code may be called a mere code, and "sent to your mobile" asks for no phone.
    allowed = kind, Kind.OTP if kind == Kind.CVV else "", Kind.PHONE if context.asks("pii.SENT_TO") else ""
    cues = (*context.asked, *context.before(run.start))
    is_other = any(cue.kind in (OTHER, ENDING) or (cue.firm and cue.kind not in allowed) for cue in cues)
    return None if is_other else Span(kind, run.start, run.end, run.digits)


def _tried_again(run: NumberRun, context: Context) -> str:
    """Another try at the last value, which didn't work."""
    kind, value = context.latest.kind, context.latest.value
    is_alike = (
        len(run.digits) == len(value) and value.isdecimal() and record_of(kind, context.custom).is_number
    )
    return kind if is_alike and context.asks("pii.SETBACKS") else ""


def _after_card(run: NumberRun, context: Context) -> str:
    card, vocabulary = context.latest, context.vocabulary
    size = 4 if len(card.value) == _AMEX_DIGITS else 3
    if not (card.kind == Kind.CARD and len(run.digits) == size and is_whole(card)):
        return ""
    talk = f"{context.question} {context.folded}"
    is_due = vocabulary["pii.CODE_WORDS"].search(talk) or not context.reader.content_words(context.question)
    return Kind.CVV if is_due and not vocabulary[f"{_SENT} pii.ONE_TIME_WORDS"].search(talk) else ""


def _after_sending(run: NumberRun, spans: list[Span], context: Context) -> str:
    if len(run.digits) != _SENT_DIGITS or any(map(is_whole, spans)):
        return ""
    return Kind.OTP if context.vocabulary[_SENT].search(f"{context.question} {context.folded}") else ""
