"""What is remembered of a dictation between turns, and whether the agent's words let it go on."""

from typing import NamedTuple

from msgspec.structs import replace

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, LABEL
from earguard.core.pii.kinds import Kind, record_of
from earguard.core.pii.spans import Span
from earguard.core.private import Private


class Request(Private, frozen=True):
    """A question of the agent's that a later turn may yet answer, or answer again."""

    shown = ("is_answered",)

    question: str
    is_answered: bool = False
    # The caller asked for time.
    is_stalled: bool = False
    idle_turns: int = 0


class Dictation(Private, frozen=True):
    """The value so far. It is kept apart from the vault so that a revised transcript overwrites its piece."""

    shown = ("token",)

    # Empty while nothing has been hidden.
    token: str
    kind: str
    # For an e-mail address, the words so far.
    digits: str
    idle_turns: int = 0
    # Nothing has shown yet that a value is being given at all.
    is_guess: bool = False
    # Its digits alone suggested the kind, so later ones may show it to be another.
    is_uncued: bool = False
    request: Request | None = None

    @property
    def is_under_way(self) -> bool:
        """If not, it holds nothing but its request."""
        return bool(self.kind or self.digits)

    def waited(self) -> "Dictation | None":
        """It outlasts two turns without a digit: "hang on, the light's bad"."""
        return replace(self, idle_turns=self.idle_turns + 1) if self.idle_turns < 2 else None


class Piece(NamedTuple):
    """What one turn adds. The value of its span is the whole value so far."""

    span: Span
    # It belongs to the value that the dictation's token stands for.
    continues: bool = False
    # The words of an unfinished address.
    said: str = ""
    # If not, it is only remembered: a name is left to the model until more shows that it was a mailbox.
    is_certain: bool = True
    is_uncued: bool = False
    is_cued_opening: bool = False


def has_moved_on(context: Context, dictation: Dictation) -> bool:
    """Whether the agent has since asked for something else."""
    is_other = context.asks_several and all(cue.kind != dictation.kind for cue in context.asked)
    if context.asks("pii.CARRY_ON") and not is_other:
        return False
    if dictation.kind == Kind.EMAIL:
        return not (context.asks("pii.EMAIL_CUES") or is_back_channel(context))
    is_new = context.asks("pii.NEW_QUESTIONS")
    if kinds := {cue.kind for cue in context.asked if cue.firm} - {ENDING}:
        return is_new or dictation.kind not in kinds
    if dictation.is_guess:
        # "And the number?"
        asks_for_it = context.asks(LABEL) and context.reader.content_words(context.question) <= 1
        return not ((asks_for_it and not dictation.digits) or is_back_channel(context))
    may_be_finished = record_of(dictation.kind, context.custom).may_be_finished(dictation.digits)
    is_more = context.reader.has_cue(context.question) or ("?" in context.question and _says_much(context))
    return is_new or (may_be_finished and is_more)


def is_back_channel(context: Context) -> bool:
    """Whether the agent said nothing, or no more than "go on"."""
    is_about_more = context.asks("pii.NEW_QUESTIONS") or context.reader.has_cue(context.question)
    return not is_about_more and (context.asks("pii.CARRY_ON") or not _says_much(context))


def _says_much(context: Context) -> bool:
    return context.reader.content_words(context.question) > (1 if "?" in context.question else 3)
