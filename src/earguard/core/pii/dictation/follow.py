"""Following a value from turn to turn, for the vault and for transcript files alike."""

from typing import Protocol

from earguard.core.pii.clues import Clues, Prefilter
from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, Cue, CueReader
from earguard.core.pii.dictation.continuing import next_piece
from earguard.core.pii.dictation.emails import email_piece
from earguard.core.pii.dictation.opening import cued_opening, expected, uncued_opening
from earguard.core.pii.dictation.state import Dictation, Piece, has_moved_on
from earguard.core.pii.find import find_in
from earguard.core.pii.kinds import Kind, is_whole, phone, record_of
from earguard.core.pii.numbers.due import due_value
from earguard.core.pii.spans import Span, in_order
from earguard.core.text.packs.vocabulary import Vocabulary

_NONE = Dictation("", "", "")
# What to hide in a turn, and the dictation after it.
_Followed = tuple[list[Span], Dictation | None]


class Keeper(Protocol):
    """Whatever keeps the values that a turn gives."""

    def find(self, context: Context) -> list[Span]: ...

    def accepts(self, piece: Piece) -> bool: ...

    def token_for(self, span: Span, continued: str = "") -> str:
        """The token under which more may be dictated, or "". `continued` is that of the value so far."""


def follow(context: Context, dictation: Dictation | None, keeper: Keeper) -> _Followed:
    so_far = dictation if dictation and not has_moved_on(context, dictation) else _NONE
    is_announced = bool(so_far.kind) and not (so_far.token or so_far.is_guess)
    guess = so_far if so_far.is_guess else None
    clues = context.vocabulary[_prefilter].clued(f"{context.question} {context.folded}")
    piece = email_piece(context, so_far) if Kind.EMAIL in (*clues, so_far.kind) else None
    piece = piece or next_piece(context, so_far)
    is_interjection = piece is not None and _is_interjection(piece, context)
    piece = None if is_interjection else piece
    # Digits that can't begin the value that was announced may begin another.
    if not (piece or (is_announced and _may_begin(so_far.kind, context)) or due_value([], context)):
        piece = uncued_opening(context.unasked() if is_announced else context, guess)
    if piece and keeper.accepts(piece):
        token = so_far.token if piece.continues else ""
        unasked = context.unasked()
        if not piece.is_certain:
            return keeper.find(unasked), _left_open(piece, token, context)
        token = keeper.token_for(piece.span, token)
        spans = in_order([piece.span, *keeper.find(unasked.without([piece.span]))])
        return spans, _left_open(piece, token, context) if token else None
    # A value that was announced is still due, if the agent has only said "go ahead" since.
    # "And the number?" hints at a phone only when nothing else is due.
    ending = (
        [cue for cue in context.asked if cue.kind == ENDING and so_far.kind == Kind.NATIONAL_ID]
        if is_announced
        else []
    )
    is_due = is_announced and all(cue in (Cue(Kind.PHONE, False, 0), *ending) for cue in context.asked)
    if is_due and context.words_besides(*context.runs) <= 2:
        cue = min(context.words(f"pii.CUES.{so_far.kind}"), default="")
        context = context.changed(
            asked=[*ending, Cue(so_far.kind, True, 0)], question=f"{so_far.kind.lower()} {cue}"
        )
    spans = keeper.find(context)
    opening = cued_opening((context.unasked() if spans else context).answered_by(spans))
    if opening and keeper.accepts(Piece(opening, is_cued_opening=True)):
        spans = in_order([*spans, opening])
    if spans:
        token = keeper.token_for(spans[-1])
        left_open = _left_open(Piece(spans[-1]), token, context) if token else None
        return spans, left_open or (so_far.waited() if is_interjection else None)
    waiting = None if so_far is _NONE else so_far.waited()
    may_name_kind = bool(is_announced or context.custom or "cue" in clues)
    fresh = None if so_far.token else expected(context, guess, may_name_kind=may_name_kind)
    return spans, fresh or waiting


def _prefilter(vocabulary: Vocabulary) -> Prefilter:
    """For the cues after which a dictation may begin."""
    cues = vocabulary[CueReader].clues_of([kind for kind in Kind if kind.record.is_number])
    return Prefilter({"cue": cues, Kind.EMAIL: Clues(vocabulary.words("pii.EMAIL_CUES"))}, vocabulary)


def _may_begin(kind: str, context: Context) -> bool:
    return bool(context.runs) and record_of(kind).may_begin(context.runs[0].digits)


def _is_interjection(piece: Piece, context: Context) -> bool:
    """Whether the digits are another value, as in "my mum's on ...", and so no piece of this one."""
    span = piece.span
    is_introduced = context.before(span.start) or context.words_besides(*context.runs)
    if span.kind == Kind.EMAIL or not is_introduced or is_whole(span):
        return False
    unasked = context.unasked()
    opening = cued_opening(unasked)
    for own in find_in(unasked) or ([opening] if opening else []):
        if own.kind != span.kind and own.start < span.end and span.start < own.end:
            return is_whole(own) or unasked.nearest_cue(own.start).kind == own.kind
    return False


def _left_open(piece: Piece, token: str, context: Context) -> Dictation | None:
    """The dictation, if the value may have more to come."""
    kind, value = str(piece.span.kind), piece.span.value
    if kind == Kind.EMAIL:
        return Dictation(token, kind, piece.said) if piece.said else None
    # Ten digits that make a phone number may yet go on to make a card.
    may_be_card = piece.is_uncued and len(value) == phone.NATIONAL_DIGITS and Kind.CARD.may_begin(value)
    full_length = record_of(kind, context.custom).full_length
    is_open = may_be_card or len(value) < (full_length(value) if full_length else 0)
    # The last four digits are all that was asked for.
    if kind == Kind.NATIONAL_ID and len(value) == 4 and any(cue.kind == ENDING for cue in context.asked):
        return None
    return Dictation(token, kind, value, is_uncued=piece.is_uncued) if is_open else None
