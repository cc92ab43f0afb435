"""A number that is dictated over several turns."""

import re

from msgspec.structs import replace

from earguard.core.pii import shapes
from earguard.core.pii.cues import ENDING, OTHER, Context, Cue, content_words, context_of, is_cue, says_over
from earguard.core.pii.iban import full_length, spelled_piece
from earguard.core.pii.kinds import Custom, Kind
from earguard.core.pii.mentions import kinds_named
from earguard.core.pii.reading import Reading
from earguard.core.pii.spans import Span, blank
from earguard.core.pii.words import either, listed
from earguard.core.private import Private
from earguard.core.text.folding import fold
from earguard.core.text.number_parts import corrected
from earguard.core.text.number_words import CORRECTION, MEANINGS, NUMBER, SOUNDALIKE, WORD, ZERO
from earguard.core.text.numbers import NumberRun, read_folded, run_of

# Turns without a digit ("hang on, the light's bad") that a dictation outlasts.
_PATIENCE = 2
MOST_WORDS_AFTER_A_PIECE = 2
_DICTATED_KINDS = (Kind.CARD, Kind.PHONE, Kind.NATIONAL_ID, Kind.OTP, Kind.CVV, Kind.IBAN)
_NOT_DICTATED = frozenset(Kind).difference(_DICTATED_KINDS)
_NEW_QUESTION = re.compile(either(listed("NEW_QUESTIONS")))
_LABEL = re.compile(either(listed("LABELS")))
_EMAIL_CUE = re.compile(either(listed("EMAIL_CUES")))
_CARRY_ON = re.compile(either(listed("CARRY_ON")))
_CHECK_LETTER = re.compile(rf"[ ,-]?{either(listed('CHECK_LETTERS'))}")
_PLUS = re.compile(rf"{either(listed('PLUS_SIGNS'))} ?\Z")
# "Call 911" and "call 10086" are whole numbers, but "call four one five" has only begun.
_PHONE_START = re.compile(r"0|1[3-9]|(?![2-9]11\Z|9[0-9]{2}\Z|9[56][0-9]{3}\Z)[2-9]")
# "Call me at 646", but not at 645.
_AREA_CODE = re.compile(r"[1-9](?![0-5][05])[0-9]{2}")
_RESIDENT_ID_START = re.compile(r"[1-8][0-9]{5}(?:19|20)")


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

    def waited(self) -> "Dictation | None":
        return replace(self, idle_turns=self.idle_turns + 1) if self.idle_turns < _PATIENCE else None


def still_open(token: str, span: Span, custom: Custom) -> Dictation | None:
    """The dictation to carry into the next turn, if the value may have more to come."""
    unfinished = len(span.value) < _full_length(span.kind, span.value, custom)
    return Dictation(token, str(span.kind), span.value) if unfinished else None


def still_open_uncued(token: str, span: Span, custom: Custom) -> Dictation | None:
    """Ten digits that make a phone number may yet go on to make a card."""
    may_be_card = span.kind == Kind.PHONE and len(span.value) == 10 and shapes.starts_like_card(span.value)
    is_open = may_be_card or still_open(token, span, custom)
    return Dictation(token, str(span.kind), span.value, is_uncued=True) if is_open else None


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
    if kind in (Kind.OTP, Kind.CVV):
        return 6 if kind == Kind.OTP else 3
    return next((rule.max_digits for name, rule in custom.items() if name.upper() == kind), 0)


def announced(said: Reading, asked: str, custom: Custom) -> Dictation | None:
    """A value that was asked for or promised ("I'll read you my card number") and hasn't begun."""
    context = context_of(said.folded, asked, custom)
    promised = [*context.before(len(said.text))] if _LABEL.search(context.text) else []
    for cue in (promised or (context.asked if custom or kinds_named(asked) - _NOT_DICTATED else []))[:1]:
        if cue.firm and _is_dictated(cue.kind, custom):
            return Dictation("", str(cue.kind), "")
    return None


def standing_question(text: str, asked: str, dictation: Dictation, custom: Custom) -> str:
    """What `text` answers: the announced value, if the agent has only said "go ahead" since."""
    context = context_of(fold(text), asked + " ", custom)
    if says_besides(read_folded(context.text), context.text, 2) or context.asked:
        return asked
    rule = context.custom.get(dictation.kind)
    return rule.cues[0] if rule else dictation.kind.lower()


def _is_dictated(kind: str, custom: Custom) -> bool:
    return kind in _DICTATED_KINDS or kind in map(str.upper, custom)


def says_besides(runs: list[NumberRun], text: str, most: int = 0) -> bool:
    """Whether more than `most` words of a folded text say something besides `runs`."""
    return says_over(most, blank(text, [Span("", run.start, run.end) for run in runs]))


def opening_piece(said: Reading, asked: str, custom: Custom) -> Span | None:
    """The first digits of a value, too few to be found as one, with which an utterance ends."""
    if not (runs := said.runs):
        return None
    context = context_of(said.figures, asked, custom)
    run = runs[-1]
    if context.unit_follows(run.end):
        return None
    start, _, digits = _with_edges(run, context.text)
    if start < run.start:
        runs = [run := run_of([(start, run.start, digits[0], NUMBER), *run.parts])]
    words_after = content_words(context.text[run.end :])
    if words_after > MOST_WORDS_AFTER_A_PIECE or len(run.digits) < 2:
        return None
    is_bare = not says_besides(runs, context.text)
    enough = len(run.digits) > 2 or is_bare or (run.size == 2 and not words_after)
    if not enough or (_is_amount(run, context) and not _AREA_CODE.fullmatch(run.digits)):
        return None
    cues = [cue for cue in context.before(run.start) if cue.distance <= 2]
    if not cues and not _NEW_QUESTION.search(fold(asked)) and not says_besides(runs, context.text, 5):
        cues = context.asked
    for cue in cues:
        if cue.kind in (OTHER, ENDING):
            return None
        if _may_open(cue, run, context):
            plus = cue.kind == Kind.PHONE and _PLUS.search(context.text, max(0, run.start - 6), run.start)
            return Span(cue.kind, plus.start() if plus else run.start, run.end, "+" * bool(plus) + run.digits)
    return None


def _may_open(cue: Cue, run: NumberRun, context: Context) -> bool:
    if not _is_dictated(cue.kind, context.custom):
        return False
    if cue.kind == Kind.CARD and not shapes.starts_like_card(run.digits):
        return False
    if cue.firm:
        return cue.distance <= 1 or shapes.is_dictated(run)
    if cue.kind == Kind.PHONE:
        is_area_code = not cue.distance and _AREA_CODE.fullmatch(run.digits) is not None
        return (shapes.is_dictated(run) or is_area_code) and _PHONE_START.match(run.digits) is not None
    return len(run.digits) >= (3 if cue.kind == Kind.OTP else 4) and shapes.is_dictated(run)


def has_moved_on(asked: str, dictation: Dictation, custom: Custom) -> bool:
    """Whether the agent has since asked for something else."""
    question = fold(asked)
    if _CARRY_ON.search(question):
        return False
    if dictation.kind == Kind.EMAIL:
        return not (_EMAIL_CUE.search(question) or is_back_channel(asked))
    is_of_a_kind = dictation.is_guess and dictation.kind != OTHER and not custom
    if is_of_a_kind and dictation.kind not in kinds_named(asked + " ") and _says_much(question):
        return True
    if kinds := {cue.kind for cue in context_of("", asked + " ", custom).asked if cue.firm} - {ENDING}:
        return dictation.kind not in kinds or _NEW_QUESTION.search(question) is not None
    if dictation.is_guess:
        asks_for_it = not dictation.digits and _LABEL.search(question) and not says_over(1, question)
        return not (asks_for_it or is_back_channel(asked))
    return _NEW_QUESTION.search(question) is not None or (
        "?" in question and _may_be_finished(dictation, custom) and _says_much(question)
    )


def is_back_channel(asked: str) -> bool:
    """Whether the agent said nothing, or no more than "go on"."""
    question = fold(asked)
    if _NEW_QUESTION.search(question) or is_cue(question):
        return False
    return _CARRY_ON.search(question) is not None or not _says_much(question)


def _says_much(question: str) -> bool:
    return says_over(1 if "?" in question else 3, question)


def _may_be_finished(dictation: Dictation, custom: Custom) -> bool:
    """As with seven digits of a phone number, which may or may not have three more to come."""
    kind, length = dictation.kind, len(dictation.digits)
    if kind == Kind.PHONE:
        return (length in (7, 8) and dictation.digits[0] not in "01+") or length >= 10
    if kind in (Kind.OTP, Kind.NATIONAL_ID):
        return length == 4
    return any(name.upper() == kind and length >= rule.min_digits for name, rule in custom.items())


def next_piece(said: Reading, dictation: Dictation, custom: Custom) -> Span | None:
    """Where a turn carries the dictation on. The span's value is the whole value so far."""
    context = context_of(said.figures, "", custom)
    if dictation.kind == Kind.IBAN and (piece := spelled_piece(context.text, dictation.digits)):
        return piece
    runs = [run for run in said.runs if not _is_amount(run, context) and not _is_label(run, context)]
    if not runs:
        return _check_letter(context.text, dictation)
    run = max(runs, key=lambda run: len(run.digits))
    cue = next((cue for cue in context.before(run.start) if cue.kind != ENDING and cue.distance <= 1), None)
    if cue and cue.firm and cue.kind != dictation.kind:
        return None
    start, end, digits = _with_edges(run, context.text)
    if dictation.kind == Kind.NATIONAL_ID and (letter := _CHECK_LETTER.match(context.text, end)):
        end, digits = letter.end(), digits + "X"
    kind, value = dictation.kind, _joined(dictation, digits, context.text[:start], custom)
    in_fours = len(dictation.digits) % 4 == len(digits) % 4 == 0
    if kind == Kind.PHONE and len(value) >= 12 and in_fours and shapes.starts_like_card(value):
        return Span(Kind.CARD, start, end, value)
    is_bare = not says_besides(said.runs, context.text)
    if dictation.is_uncued and is_bare and (shown := _kind_shown(value)):
        return Span(shown, start, end, value)
    if _may_be_finished(dictation, custom):
        return Span(kind, start, end, value) if is_bare and _has_room(kind, value, custom) else None
    is_piece = len(digits) > 2 or not says_besides(said.runs, context.text, 1)
    return Span(kind, start, end, value) if is_piece else None


def _kind_shown(value: str) -> Kind | None:
    """What a number that nothing introduced turns out to be. American Express pauses after ten digits."""
    usual = shapes.card_length(value)
    if shapes.is_whole(Kind.PHONE, value) and usual != 15:
        return Kind.PHONE
    return Kind.CARD if 12 <= len(value) <= usual and shapes.starts_like_card(value) else None


def _has_room(kind: str, value: str, custom: Custom) -> bool:
    longest = 10 if kind == Kind.PHONE and value[0] not in "01+" else _full_length(kind, value, custom)
    return shapes.is_whole(kind, value) or len(value) <= longest


def _joined(dictation: Dictation, digits: str, before: str, custom: Custom) -> str:
    """The value with `digits` added, or corrected by them, or started again."""
    kind, so_far = dictation.kind, dictation.digits
    appended = so_far + digits
    if shapes.is_whole(kind, appended):
        return appended
    if any(MEANINGS.get(word, (0,))[0] == CORRECTION for word in WORD.findall(before)[-6:]):
        replaced = corrected(so_far, digits)[0]
        # "Sorry, 1111" may as well apologise for the pause: a correction resembles what it corrects.
        taken_back = so_far[len(replaced) - len(digits) :]
        if len(digits) == 1 or 2 * sum(map(str.__eq__, taken_back, digits)) >= len(taken_back):
            return replaced
    overruns = len(appended) > _full_length(kind, appended, custom)
    repeats = (
        digits.startswith(so_far)
        and len(digits) > len(so_far)
        and (overruns or content_words(before) or _is_varied(so_far))
    )
    return digits if repeats or (overruns and shapes.is_whole(kind, digits)) else appended


def _is_varied(digits: str) -> bool:
    """Too irregular to come twice in one number, unlike 4242."""
    return len(set(digits)) > 2


def _with_edges(run: NumberRun, text: str) -> tuple[int, int, str]:
    """In a turn that is nothing but digits, an opening "for" or "oh," is one too."""
    before = text[: run.start].strip(" ")
    role, digit = MEANINGS.get(before, (CORRECTION, ""))
    if role in (SOUNDALIKE, ZERO) and (before.isascii() or digit == "1") and not text[run.end :].strip(" ."):
        return text.index(before), run.end, digit + run.digits
    return run.start, run.end, run.digits


def _check_letter(text: str, dictation: Dictation) -> Span | None:
    letter = dictation.kind == Kind.NATIONAL_ID and len(dictation.digits) == 17 and _CHECK_LETTER.search(text)
    return Span(dictation.kind, *letter.span(), dictation.digits + "X") if letter else None


def _is_amount(run: NumberRun, context: Context) -> bool:
    if run.size > 2:
        return False
    return context.unit_follows(run.end) or (
        run.size == 1 and context.quantifier_precedes(run.start) and not _ends_value(run, context)
    )


def _ends_value(run: NumberRun, context: Context) -> bool:
    return any(cue.kind == ENDING for cue in context.before(run.start))


def _is_label(run: NumberRun, context: Context) -> bool:
    """The "four" of "the last four are ..."."""
    nearest = [*context.before(run.end)][:1] if len(run.digits) == 1 else []
    return any(cue.kind == ENDING and not cue.distance for cue in nearest)
