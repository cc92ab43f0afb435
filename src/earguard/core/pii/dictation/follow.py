"""Following a value from turn to turn, for the vault and for transcript files alike."""

from typing import Protocol

from msgspec.structs import replace

from earguard.core.pii.context import Context
from earguard.core.pii.cues import Cue
from earguard.core.pii.dictation.continuing import full_length, next_piece
from earguard.core.pii.dictation.emails import email_piece
from earguard.core.pii.dictation.opening import cued_opening, expected, uncued_opening
from earguard.core.pii.dictation.state import Dictation, Piece, is_back_channel
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.kinds.card import CARD
from earguard.core.pii.kinds.phone import NATIONAL_DIGITS
from earguard.core.pii.spans import Span, in_order

# Turns without a digit ("hang on, the light's bad") that a dictation outlasts.
_PATIENCE = 2


class Keeper(Protocol):
    """Whatever keeps the values that a turn gives."""

    def find(self, context: Context) -> list[Span]: ...

    def accepts(self, piece: Piece) -> bool: ...

    def token_for(self, span: Span, continued: str = "") -> str:
        """The token under which more may be dictated, or "". `continued` is that of the value so far."""


def follow(
    context: Context, dictation: Dictation | None, keeper: Keeper
) -> tuple[list[Span], Dictation | None]:
    """What to hide in a turn, and the dictation after it. Ask `has_moved_on` first."""
    if (piece := _piece_in(context, dictation)) and keeper.accepts(piece):
        token = dictation.token if dictation and piece.continues else ""
        unasked = context.changed(question="", asked=[], is_field=False)
        if not piece.is_certain:
            return keeper.find(unasked), _left_open(piece, token, context)
        token = keeper.token_for(piece.span, token)
        spans = in_order([piece.span, *keeper.find(unasked.without([piece.span]))])
        return spans, _left_open(piece, token, context) if token else None
    # A value that was announced is still due, if the agent has only said "go ahead" since.
    if (
        dictation
        and _is_announced(dictation)
        and not context.asked
        and context.words_besides(context.runs) <= 2
    ):
        context = context.changed(asked=[Cue(dictation.kind, True, 0)], question=dictation.kind.lower())
    spans = keeper.find(context)
    if (opening := cued_opening(context.without(spans))) and keeper.accepts(
        Piece(opening, is_cued_opening=True)
    ):
        spans = in_order([*spans, opening])
    if spans:
        token = keeper.token_for(spans[-1])
        return spans, _left_open(Piece(spans[-1]), token, context) if token else None
    if dictation and dictation.token:
        return spans, waited(dictation)
    return spans, expected(context, dictation if dictation and dictation.is_guess else None) or waited(
        dictation
    )


def waited(dictation: Dictation | None) -> Dictation | None:
    is_patient = dictation and dictation.idle_turns < _PATIENCE
    return replace(dictation, idle_turns=dictation.idle_turns + 1) if dictation and is_patient else None


def _piece_in(context: Context, dictation: Dictation | None) -> Piece | None:
    """Where a turn carries `dictation` on, or begins an address, or a number that nothing introduces."""
    if email := email_piece(context, dictation):
        return email
    if dictation and dictation.token and dictation.kind != Kind.EMAIL:
        dictation = replace(dictation, is_uncued=dictation.is_uncued and is_back_channel(context))
        if span := next_piece(context, dictation):
            return Piece(span, continues=True, is_uncued=dictation.is_uncued)
    if dictation and _is_announced(dictation):
        return None
    return uncued_opening(context, dictation if dictation and dictation.is_guess else None)


def _is_announced(dictation: Dictation) -> bool:
    return not (dictation.token or dictation.is_guess)


def _left_open(piece: Piece, token: str, context: Context) -> Dictation | None:
    """The dictation, if the value may have more to come."""
    kind, value = str(piece.span.kind), piece.span.value
    if kind == Kind.EMAIL:
        return Dictation(token, kind, piece.said) if piece.said else None
    # Ten digits that make a phone number may yet go on to make a card.
    may_be_card = piece.is_uncued and len(value) == NATIONAL_DIGITS and CARD.may_begin(value)
    is_open = may_be_card or len(value) < full_length(record_of(kind, context.custom), value)
    return Dictation(token, kind, value, is_uncued=piece.is_uncued) if is_open else None
