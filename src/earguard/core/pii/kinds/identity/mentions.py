"""The words by which a known name or address turns up again: "Jamie" for Jamie Lee."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.kinds.identity.words import WORD, word_of
from earguard.core.text.characters import fold, has_han

# A mention is known by these pieces, whatever marks stand between them.
PIECE = re.compile(r"[a-zß-ɏ]+|[0-9]+|[^\W\d_]")
MOST_PIECES = 40
Pieces = tuple[str, ...]


def pieces_of(text: str) -> Pieces:
    return tuple(PIECE.findall(fold(text))[:MOST_PIECES])


def of_name(value: str) -> list[str]:
    """One Han character alone is mostly part of another word."""
    words = value.replace(",", " ").split()
    parts = [value[-2:]] if has_han(value) and len(value) > 2 else words
    spelled = [" ".join(word) for word in words if len(word) > 2 and word.isascii()]
    return [part for part in (value, *parts, *spelled) if len(part.rstrip(".")) > 1]


def of_address(value: str) -> list[str]:
    """All of it, its first line, the street without the house's number, and a postcode."""
    line = re.split("[,，\n]", value)[0]
    street = re.sub(r"^\S*[0-9]\S* (?=\S+ \S)", "", line)
    return [part for part in (value, line, street, *re.findall(r"\b[0-9]{5}\b", value)) if len(part) > 3]


def is_meant(start: int, end: int, context: Context) -> bool:
    """Whether a known word is the name here. "Will" isn't in "Will you wait?", nor "Lee" in "Dr. Lee"."""
    vocabulary, window = context.vocabulary, max(0, start - 24)
    if vocabulary["{identity.STAFF}\\.? "].ending(context.folded, window, start):
        return False
    # An id may be made from a name, and is one thing.
    if vocabulary["[_0-9]"].search(context.folded[max(0, start - 1) : start] + context.folded[end : end + 1]):
        return has_han(context.folded[start:end])
    if not (found := WORD.fullmatch(context.folded, start, end)):
        return True
    word = word_of(found, context)
    if not word.is_everyday:
        return True
    is_dated = word.text in context.words("identity.DATE_WORDS") and vocabulary[" [0-9]"].match(
        found.string, end
    )
    is_addressed = vocabulary["{identity.MENTIONS identity.TITLES identity.INTRODUCTIONS}[ ,.]+"].ending(
        context.folded, window, start
    )
    is_closed = vocabulary["[,.!?]|'s|\\Z"].match(context.folded, end)
    opens = word.is_capitalised and (is_closed or not word.is_function)
    return not is_dated and bool(
        word.stands_out or opens or (is_addressed and (is_closed or not word.is_function))
    )
