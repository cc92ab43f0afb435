"""Following a value from turn to turn, for the vault and for transcript files alike."""

from typing import NamedTuple

from msgspec.structs import replace

from earguard.core.pii.cues import says_over
from earguard.core.pii.dictation import (
    MOST_WORDS_AFTER_A_PIECE,
    Dictation,
    announced,
    is_back_channel,
    next_piece,
    standing_question,
    still_open,
    still_open_uncued,
)
from earguard.core.pii.email_pieces import email_piece
from earguard.core.pii.guesses import guessed_piece, next_guess
from earguard.core.pii.kinds import Custom, Kind
from earguard.core.pii.reading import Reading
from earguard.core.pii.spans import Span


class Piece(NamedTuple):
    # Its value is the whole value so far.
    span: Span
    # It belongs to the value that the dictation's token stands for.
    continues: bool
    # The words of an unfinished address.
    said: str = ""
    # If not, it is only remembered.
    is_certain: bool = True
    # Nobody has named its kind.
    is_uncued: bool = False

    def left_open(self, token: str, custom: Custom) -> Dictation | None:
        """The dictation to carry into the next turn."""
        if self.span.kind == Kind.EMAIL:
            return Dictation(token, str(Kind.EMAIL), self.said) if self.said else None
        return (still_open_uncued if self.is_uncued else still_open)(token, self.span, custom)


def may_end_in_piece(said: Reading) -> bool:
    """A quick test. If not, then a turn begins no number, though it may announce one."""
    if not said.runs:
        return False
    last = said.runs[-1]
    most_words = MOST_WORDS_AFTER_A_PIECE if len(last.digits) > 1 else 0
    return not says_over(most_words, said.figures[last.end :])


def piece_in(said: Reading, asked: str, dictation: Dictation | None, custom: Custom) -> Piece | None:
    """Where a turn carries `dictation` on, or begins an address, or a number that nothing introduces."""
    begun = dictation.kind if dictation and dictation.token else ""
    if email := email_piece(said, asked, dictation):
        return Piece(email.span, begun == Kind.EMAIL, email.said, email.is_certain)
    if dictation and begun not in ("", Kind.EMAIL):
        if dictation.is_uncued and not is_back_channel(asked):
            dictation = replace(dictation, is_uncued=False)
        if span := next_piece(said, dictation, custom):
            return Piece(span, continues=True, is_uncued=dictation.is_uncued)
    if dictation and _is_announced(dictation):
        return None
    guess = dictation if dictation and dictation.is_guess else None
    span = guessed_piece(said, asked, guess)
    return Piece(span, continues=False, is_uncued=not (guess and guess.kind)) if span else None


def question_for(text: str, asked: str, dictation: Dictation | None, custom: Custom) -> str:
    """What a turn with no piece in it answers."""
    is_due = dictation is not None and _is_announced(dictation)
    return standing_question(text, asked, dictation, custom) if dictation and is_due else asked


def remembered(said: Reading, asked: str, dictation: Dictation | None, custom: Custom) -> Dictation | None:
    """The dictation to carry on after a turn in which nothing was hidden."""
    waiting = dictation.waited() if dictation else None
    if dictation and dictation.token:
        return waiting
    guess = next_guess(said, asked, dictation if dictation and dictation.is_guess else None)
    return guess if guess and guess.digits else announced(said, asked, custom) or guess or waiting


def _is_announced(dictation: Dictation) -> bool:
    return not (dictation.token or dictation.is_guess)
