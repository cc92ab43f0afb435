"""A code that nothing names: a few figures that are all of an answer, at a point where a code is due."""

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.kinds import Kind, is_whole
from earguard.core.pii.numbers.traits import is_amount
from earguard.core.pii.spans import Span

_AMEX_DIGITS, _SENT_DIGITS, _MOST_WORDS = 15, 6, 2
_OTHER_ASKED = "pii.NEW_QUESTIONS pii.PLAIN_ANSWERS pii.EXPIRY_CUES pii.POSTAL_CUES"


def due_code(spans: list[Span], context: Context) -> Span | None:
    """A card's code after the card, or a one-time code after the agent has sent something."""
    if len(context.runs) != 1 or not context.question or context.is_field:
        return None
    run, vocabulary = context.runs[0], context.vocabulary
    is_card_size = bool(context.card) and len(run.digits) == (4 if len(context.card) == _AMEX_DIGITS else 3)
    if not (is_card_size or len(run.digits) == _SENT_DIGITS) or run.is_corrected:
        return None
    talk = f"{context.question} {context.folded}"
    is_sent = vocabulary["letters.SENDING pii.DELIVERY_WORDS"].search(talk)
    if is_card_size:
        is_named = vocabulary["pii.CODE_WORDS"].search(talk) or not context.reader.content_words(
            context.question
        )
        is_due = bool(is_named) and not (is_sent or vocabulary["pii.ONE_TIME_WORDS"].search(talk))
    else:
        is_due = bool(is_sent) and not any(map(is_whole, spans))
    is_bare = context.words_besides(run) <= _MOST_WORDS and not is_amount(run, context)
    if not (is_due and is_bare) or context.asks(_OTHER_ASKED) or context.unit_follows(run.end):
        return None
    # "Sent to your mobile" asks for no phone, but "your mobile, so that I can send it" does.
    codes = (
        (Kind.OTP, Kind.CVV) if is_card_size or not context.asks("pii.SENT_TO") else (Kind.OTP, Kind.PHONE)
    )
    cues = (*context.asked, *context.before(run.start))
    if any(cue.kind in (OTHER, ENDING) or (cue.firm and cue.kind not in codes) for cue in cues):
        return None
    return Span(Kind.CVV if is_card_size else Kind.OTP, run.start, run.end, run.digits)
