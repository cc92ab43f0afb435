"""Letters that are said apart from an id's digits: "D as in David, 4829173", "4829173, with a D in front"."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import Kind, is_whole, record_of
from earguard.core.pii.kinds.record import Letters
from earguard.core.pii.spans import Span

_LETTER = (
    r"(?<![a-z'])([a-z]|{pii.SPELLING_ALPHABET})(?![a-z'])(?:,? {pii.SPELLING_LINKS} ([a-z][a-z-]{2,}))?"
)
_PLACED = "letters.IN_FRONT letters.AT_THE_END"
_WORDS = "(?:[ ,.:。、-]|{letters.AROUND letters.MARKS numbers.FILLERS pii.COPULAS " + _PLACED + "})"
_SAID = f"{_WORDS}{{0,16}}?(?P<letters>(?:{_LETTER}[ ,-]{{0,2}}){{1,3}}){_WORDS}{{0,16}}"
_BEFORE = r"(?:\A|(?<=[,.。])|(?={pii.COPULAS letters.IN_FRONT}))" + _SAID + r"\Z"
_AFTER = _SAID + r"(?<![ ,.。])(?=[,.!。]| *\Z)"
_REACH = 64


def with_letters_beside(spans: list[Span], context: Context) -> list[Span]:
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(context.folded)]
    return [_with_letters(span, edges[2 * at], edges[2 * at + 3], context) for at, span in enumerate(spans)]


def _with_letters(span: Span, floor: int, limit: int, context: Context) -> Span:
    if span.kind == Kind.OTP or record_of(span.kind, context.custom).letters is not Letters.CODE:
        return span
    vocabulary, text = context.vocabulary, context.folded
    before = vocabulary[_BEFORE].search(text, max(floor, span.start - _REACH), span.start)
    after = vocabulary[_AFTER].match(text, span.end, limit)
    for said in filter(None, (before, after)):
        letters, is_unsure = _letters_in(said, context)
        is_placed = vocabulary[_PLACED].search(said[0])
        # "K, 219 09 9999" is an okay, and "it starts with D, D4829173" has its letter.
        if not letters or (is_whole(span) and not is_placed) or (is_placed and letters in span.value):
            continue
        is_first = vocabulary["letters.IN_FRONT"].search(said[0]) if is_placed else said is before
        start, end = min(span.start, said.start("letters")), max(span.end, said.end())
        value = letters + span.value if is_first else span.value + letters
        span = Span(span.kind, start, end, value, span.is_unsure or is_unsure)
    return span


def _letters_in(said: re.Match[str], context: Context) -> tuple[str, bool]:
    """Those that are no article or name, and whether an example begins with another."""
    letters, is_unsure = "", False
    found = list(context.vocabulary[_LETTER].finditer(context.folded, *said.span("letters")))
    for letter in found:
        word, example = letter.groups()
        is_capital = word == "a" and context.raw[letter.start()] == "A"
        is_word = word in context.words("pii.LETTER_WORDS", "letters.FIRST_NAMES") and not is_capital
        if example or not is_word:
            letters, is_unsure = letters + word[0].upper(), is_unsure or (example or word)[0] != word[0]
    return letters, is_unsure
