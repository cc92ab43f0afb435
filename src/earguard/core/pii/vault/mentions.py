"""Finding names, addresses and birth dates again once they are known, whole or in part."""

from collections.abc import Iterator

from earguard.core.pii.context import Context
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.kinds.identity.days import stretches_in
from earguard.core.pii.kinds.identity.mentions import MOST_PIECES, PIECE, is_meant, pieces_of
from earguard.core.pii.spans import BLANK, Span
from earguard.core.pii.vault.entries import Index


def mentions_in(context: Context, index: Index) -> Iterator[Span]:
    """A part gets a token of its own, so that "Jamie" is said back as "Jamie"."""
    pieces, done = tuple(PIECE.findall(context.folded)), 0
    openers = {piece for _, piece in index.among({("opens", piece) for piece in pieces})}
    found = list(PIECE.finditer(context.folded)) if openers else []
    for first in (place for place, piece in enumerate(pieces) if piece in openers):
        lasts = range(first + 1, min(first + MOST_PIECES, len(pieces)) + 1) if first >= done else ()
        known = index.among([("mention", pieces[first:last]) for last in lasts])
        for last in sorted((first + len(mention) for _, mention in known), reverse=True):
            start, end = found[first].start(), found[last - 1].end()
            if span := _mention(start, end, pieces[first:last], context, index):
                done = last
                yield span
                break
    if index.under(("count", Kind.BIRTH_DATE, False)):
        for start, end, days in stretches_in(context):
            keys = [("value", Kind.BIRTH_DATE, day.isoformat()) for day in days]
            for entry in list(index.under(*keys).values())[:1]:
                yield Span(Kind.BIRTH_DATE, start, end, entry.value)


def _mention(start: int, end: int, pieces: tuple[str, ...], context: Context, index: Index) -> Span | None:
    for entry in reversed(index.under(("mention", pieces)).values()):
        if BLANK in context.folded[start:end] or not is_meant(start, end, context):
            return None
        forms = record_of(entry.kind).mentions(entry.value)
        # One that is spelled out is the same as the word.
        if value := next((form for form in forms if "".join(pieces_of(form)) == "".join(pieces)), ""):
            return Span(entry.kind, start, end, value, entry.is_unsure)
    return None
