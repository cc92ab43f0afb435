"""A number that is dictated over several turns."""

import re

from msgspec.structs import replace

from earguard.core.pii import shapes
from earguard.core.pii.cues import ENDING, OTHER, Context, Cue
from earguard.core.pii.digits import without_ordinary
from earguard.core.pii.iban import full_length
from earguard.core.pii.kinds import Custom, Kind, Span
from earguard.core.pii.words import either, listed
from earguard.core.private import Private
from earguard.core.text.folding import fold
from earguard.core.text.number_parts import corrected
from earguard.core.text.number_words import CORRECTION, MEANINGS, SOUNDALIKE, WORD, ZERO
from earguard.core.text.numbers import NumberRun, read_folded

# Turns without a digit ("hang on, the light's bad") that a dictation outlasts.
_PATIENCE = 2
_SHORTEST_OPENING = 3
_DICTATED_KINDS = (Kind.CARD, Kind.PHONE, Kind.NATIONAL_ID, Kind.OTP, Kind.IBAN)
_NEW_QUESTION = re.compile(either(listed("NEW_QUESTIONS")))
_CARRY_ON = re.compile(either(listed("CARRY_ON")))
_CHECK_LETTER = re.compile(rf"[ ,-]?{either(listed('CHECK_LETTERS'))}")
_PLUS = re.compile(rf"{either(listed('PLUS_SIGNS'))} ?\Z")
# "Call 911" and "call 10086" are whole numbers, but "call four one five" has only begun.
_PHONE_START = re.compile(r"0|1[3-9]|(?![2-9]11\Z|9[0-9]{2}\Z|9[56][0-9]{3}\Z)[2-9]")
_RESIDENT_ID_START = re.compile(r"[1-8][0-9]{5}(?:19|20)")


class Dictation(Private, frozen=True):
    """The value so far. It is kept apart from the vault so that a revised transcript overwrites its piece."""

    shown = ("token",)

    token: str
    kind: str
    digits: str
    idle_turns: int = 0

    def waited(self) -> "Dictation | None":
        return replace(self, idle_turns=self.idle_turns + 1) if self.idle_turns < _PATIENCE else None


def still_open(token: str, span: Span, custom: Custom) -> Dictation | None:
    """The dictation to carry into the next turn, if the value may have more to come."""
    unfinished = len(span.value) < _full_length(span.kind, span.value, custom)
    return Dictation(token, str(span.kind), span.value) if unfinished else None


def _full_length(kind: str, value: str, custom: Custom) -> int:
    if kind == Kind.CARD:
        # UnionPay debit cards have up to 19 digits.
        return (
            19 if value.startswith("62") and not shapes.is_whole(kind, value) else shapes.card_length(value)
        )
    if kind == Kind.PHONE:
        return 0 if shapes.is_whole(kind, value) else 15 if value.startswith(("+", "00")) else 11
    if kind == Kind.NATIONAL_ID:
        return 18 if len(value) > 9 or _RESIDENT_ID_START.match(value) else 9
    if kind == Kind.IBAN:
        return full_length(value)
    if kind == Kind.OTP:
        return 6
    return next((rule.max_digits for name, rule in custom.items() if name.upper() == kind), 0)


def opening_piece(text: str, asked: str, custom: Custom) -> Span | None:
    """The first digits of a value, too few to be found as one, with which an utterance ends."""
    context = Context(without_ordinary(fold(text)), asked, custom)
    if not (runs := read_folded(context.text)):
        return None
    run = runs[-1]
    if (
        len(run.digits) < _SHORTEST_OPENING
        or len(WORD.findall(context.text, run.end)) > 5
        or _is_amount(run, context)
    ):
        return None
    cues = [cue for cue in context.before(run.start) if cue.distance <= 2]
    if not cues and not _NEW_QUESTION.search(fold(asked)):
        cues = context.asked
    for cue in cues:
        if cue.kind in (OTHER, ENDING):
            return None
        if _may_open(cue, run, context):
            plus = cue.kind == Kind.PHONE and _PLUS.search(context.text, max(0, run.start - 6), run.start)
            return Span(cue.kind, plus.start() if plus else run.start, run.end, "+" * bool(plus) + run.digits)
    return None


def _may_open(cue: Cue, run: NumberRun, context: Context) -> bool:
    if cue.kind not in _DICTATED_KINDS and cue.kind not in context.custom:
        return False
    if cue.kind == Kind.CARD and not shapes.starts_like_card(run.digits):
        return False
    if cue.firm:
        return cue.distance <= 1 or shapes.is_dictated(run)
    if cue.kind == Kind.PHONE:
        return shapes.is_dictated(run) and _PHONE_START.match(run.digits) is not None
    return cue.kind == Kind.CARD and len(run.digits) >= 4 and shapes.is_dictated(run)


def has_moved_on(asked: str, dictation: Dictation, custom: Custom) -> bool:
    """Whether the agent has since asked for something else."""
    question = fold(asked)
    kinds = {cue.kind for cue in Context("", asked + " ", custom).asked if cue.firm} - {ENDING}
    if kinds:
        return dictation.kind not in kinds and not _CARRY_ON.search(question)
    return _NEW_QUESTION.search(question) is not None and not _CARRY_ON.search(question)


def next_piece(text: str, dictation: Dictation, custom: Custom) -> Span | None:
    """Where `text` carries the dictation on. The span's value is the whole value so far."""
    context = Context(without_ordinary(fold(text)), "", custom)
    runs = [
        run
        for run in read_folded(context.text)
        if not _is_amount(run, context) and not _is_label(run, context)
    ]
    if not runs:
        return _check_letter(context.text, dictation)
    run = max(runs, key=lambda run: len(run.digits))
    cue = next((cue for cue in context.before(run.start) if cue.kind != ENDING and cue.distance <= 1), None)
    if cue and cue.firm and cue.kind != dictation.kind:
        return None
    start, end, digits = _with_edges(run, context.text)
    if len(digits) < 3 and len(WORD.findall(context.text)) > 8 + len(run.parts):
        return None
    if dictation.kind == Kind.NATIONAL_ID and (letter := _CHECK_LETTER.match(context.text, end)):
        end, digits = letter.end(), digits + "X"
    return Span(dictation.kind, start, end, _joined(dictation, digits, context.text[:start], custom))


def _joined(dictation: Dictation, digits: str, before: str, custom: Custom) -> str:
    kind, so_far = dictation.kind, dictation.digits
    if any(MEANINGS.get(word, (0,))[0] == CORRECTION for word in WORD.findall(before)[-6:]):
        replaced = corrected(so_far, digits)[0]
        # "Sorry, 1111" may as well be an apology for the pause: a correction resembles what it corrects.
        taken_back = so_far[len(replaced) - len(digits) :]
        resembles = 2 * sum(a == b for a, b in zip(taken_back, digits, strict=False)) >= len(taken_back)
        if (resembles or len(digits) == 1) and not shapes.is_whole(kind, so_far + digits):
            return replaced
    too_long = len(so_far + digits) > _full_length(kind, so_far + digits, custom) and not shapes.is_whole(
        kind, so_far + digits
    )
    started_again = (
        digits.startswith(so_far) and len(digits) > len(so_far) and not shapes.is_whole(kind, so_far + digits)
    )
    return digits if started_again or (too_long and shapes.is_whole(kind, digits)) else so_far + digits


def _with_edges(run: NumberRun, text: str) -> tuple[int, int, str]:
    """In a turn that is nothing but digits, an opening "for" or "oh," is one too."""
    before = text[: run.start].strip(" ")
    role, digit = MEANINGS.get(before, (CORRECTION, ""))
    if role in (SOUNDALIKE, ZERO) and before.isascii() and not text[run.end :].strip(" ."):
        return text.index(before), run.end, digit + run.digits
    return run.start, run.end, run.digits


def _check_letter(text: str, dictation: Dictation) -> Span | None:
    letter = dictation.kind == Kind.NATIONAL_ID and len(dictation.digits) == 17 and _CHECK_LETTER.search(text)
    return Span(dictation.kind, *letter.span(), dictation.digits + "X") if letter else None


def _is_amount(run: NumberRun, context: Context) -> bool:
    if len(run.parts) > 2:
        return False
    return context.unit_follows(run.end) or (
        len(run.parts) == 1 and context.quantifier_precedes(run.start) and not _ends_value(run, context)
    )


def _ends_value(run: NumberRun, context: Context) -> bool:
    return any(cue.kind == ENDING for cue in context.before(run.start))


def _is_label(run: NumberRun, context: Context) -> bool:
    """The "four" of "the last four are ..."."""
    return len(run.digits) == 1 and next(context.before(run.end), Cue("", False, 0))[::2] == (ENDING, 0)
