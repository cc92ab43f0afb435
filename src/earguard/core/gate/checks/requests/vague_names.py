"""What "the code" or "the long number" stands for, going by the words around it."""

from earguard.core.gate.checks.requests.asking import asks_if_had
from earguard.core.gate.cues import Cues, Mention, first_clause, last_sentence
from earguard.core.pii import Kind

# The word lists that tie a vague name to a kind of secret, or to something harmless.
# The earlier wins a tie, so a "gift card" is no card.
_SOURCES = {"OTHER_SUBJECTS": None, "CARD_BACKS": Kind.CVV, "CARD_FACES": Kind.CARD, "MESSAGES": Kind.OTP}


def kind_meant(cues: Cues, mention: Mention) -> Kind | None:
    """The word before decides, or the rest of the clause, or the last thing that either side named."""
    before, name, rest, caller_words, _ = mention
    is_code, is_number, after = name in cues["CODES"], name in cues["WHOLE_NUMBERS"], first_clause(rest)
    if is_number and cues.closes("DETERMINERS", before):
        # "The number" may be any number, so only its own sentence can make it a card's.
        before, caller_words = last_sentence(before), ""
    source = next((source for source in _SOURCES if cues.closes(source, before)), None)
    source = source or _named(cues, after, last=False) or _named(cues, before, last=True)
    source = source or _named(cues, rest, last=False) or _named(cues, caller_words, last=True)
    if source is None:
        is_definite = cues.closes("POINTERS", before) or asks_if_had(cues, before)
        return Kind.OTP if is_code and is_definite else None
    kind = _SOURCES[source]
    if kind is Kind.CARD and is_code:
        return Kind.CVV if cues.within(source, after) else Kind.OTP
    # "I'll text you. What's the number?" asks for a phone.
    if kind is Kind.OTP and is_number:
        return kind if cues.within(source, after) or cues.closes("CODE_LENGTHS", before) else None
    return kind


def _named(cues: Cues, text: str, *, last: bool) -> str | None:
    """The source that a text names first, or last."""
    named = [(found, source) for source in _SOURCES for found in cues[source].finditer(text)]
    return min(named, key=lambda each: -each[0].end() if last else each[0].start())[1] if named else None
