"""What "the code" or "the long number" stands for, going by the words around it."""

from earguard.core.gate.patterns import closing_cue, cue
from earguard.core.gate.requests import asks_if_had, first_clause, last_sentence
from earguard.core.pii import Kind

# The word lists that tie a vague name to a kind of secret, or to something harmless.
# The earlier wins a tie, so a "gift card" is no card.
_SOURCES = {"OTHER_SUBJECTS": None, "CARD_BACKS": Kind.CVV, "CARD_FACES": Kind.CARD, "MESSAGES": Kind.OTP}


def kind_meant(name: str, before: str, rest: str, caller_words: str) -> Kind | None:
    """The word before decides, or the rest of the clause, or the last thing that either side named."""
    is_code = bool(cue("CODES").fullmatch(name))
    after = first_clause(rest)
    if cue("WHOLE_NUMBERS").fullmatch(name) and closing_cue("DETERMINERS").search(before):
        # "The number" may be any number, so only its own sentence can make it a card's.
        before, caller_words = last_sentence(before), ""
    source = _modifier(before) or _first_named(after) or _last_named(before)
    source = source or _first_named(rest) or _last_named(caller_words)
    if source is None:
        return (
            Kind.OTP if is_code and (closing_cue("POINTERS").search(before) or asks_if_had(before)) else None
        )
    kind = _SOURCES[source]
    if kind is Kind.CARD and is_code:
        return Kind.CVV if cue(source).search(after) else Kind.OTP
    # "I'll text you. What's the number?" asks for a phone.
    if kind is Kind.OTP and cue("WHOLE_NUMBERS").fullmatch(name):
        return kind if cue(source).search(after) or closing_cue("CODE_LENGTHS").search(before) else None
    return kind


def _modifier(before: str) -> str | None:
    return next((source for source in _SOURCES if closing_cue(source).search(before)), None)


def _first_named(text: str) -> str | None:
    named = {source: found.start() for source in _SOURCES if (found := cue(source).search(text))}
    return min(named, key=named.__getitem__, default=None)


def _last_named(text: str) -> str | None:
    named = {source: found.end() for source in _SOURCES for found in cue(source).finditer(text)}
    return max(named, key=named.__getitem__, default=None)
