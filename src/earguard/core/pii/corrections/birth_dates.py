"""A birth date as it is after a correction of its day, month or year."""

from earguard.core.pii.corrections.wording import RETRACTION, Wording
from earguard.core.pii.kinds import Kind
from earguard.core.pii.kinds.identity.amending import amended
from earguard.core.pii.kinds.identity.asking import BIRTH_DATE, asked_for
from earguard.core.pii.kinds.identity.days import stretches_in
from earguard.core.pii.kinds.identity.words import after_lead
from earguard.core.pii.spans import Span, blank, in_order
from earguard.core.text.dates import parse_moment
from earguard.core.text.terms import MONTH, terms_of

_DENIED = r"{pii.DENIALS} ?(?:(?!{pii.COPULAS})[^,.。])+"
_FRAME = f"{RETRACTION} pii.DISPUTES pii.AMENDMENTS identity.YEAR_WORDS identity.BIRTH_CUES"


def corrected_birth_date(value: str, wording: Wording, *, is_latest: bool) -> Span | None:
    context, moment = wording.context, parse_moment(value)
    if not (wording.is_retracted and moment and (old := moment.day)):
        return None
    vocabulary = context.vocabulary
    said = {term for term in terms_of(context.question, vocabulary) if term.removeprefix(MONTH).isdecimal()}
    own = {str(old.year), str(old.month), str(old.day), f"{MONTH}{old.month}"}
    is_echoed = str(old.year) in said or "[birth_date_" in context.question
    # The agent may have gone on to another day, or another year.
    is_other = said - own or (
        context.asks("pii.QUESTION_WORDS pii.NEW_QUESTIONS") and not asked_for(context, [BIRTH_DATE])
    )
    if is_other or not (is_echoed or (is_latest and context.is_after_answer)):
        return None
    denied = [Span("", *words.span()) for words in vocabulary[_DENIED].finditer(context.folded)]
    # An opening "oh" is no zero.
    lead = [Span("", 0, after_lead(0, context))]
    stretches = list(stretches_in(rest := context.without(in_order([*lead, *denied]))))
    if len(stretches) != 1:
        return None
    start, end, _ = stretches[0]
    if (
        context.reader.content_words(vocabulary[_FRAME].sub(" ", blank(rest.folded, [Span("", start, end)])))
        > 1
    ):
        return None
    new = amended(old, stretches[0], rest)
    if not (new or denied or (is_echoed and not context.words_after(end))):
        return None
    # What was denied is part of the date too.
    whole = list(stretches_in(context.without(lead)))
    return Span(Kind.BIRTH_DATE, whole[0].start, whole[-1].end, new.isoformat() if new else value, not new)
