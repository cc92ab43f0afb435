"""The next piece of a dictated number: more digits, a correction, or a fresh start."""

import re

from earguard.core.pii.context import Context, has_han
from earguard.core.pii.cues import ENDING
from earguard.core.pii.dictation.state import Dictation
from earguard.core.pii.kinds import Kind, KindRecord, record_of
from earguard.core.pii.kinds.card import CARD, usual_length
from earguard.core.pii.kinds.iban import length_in, spelled_rest
from earguard.core.pii.kinds.phone import NATIONAL_DIGITS, PHONE
from earguard.core.pii.numbers.value import CHECK_LETTER
from earguard.core.pii.spans import Span
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.corrections import corrected
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import CORRECTION, NUMBER, SOUNDALIKE, ZERO, number_words

_ONLY_LETTERS = re.compile(r"([a-z](?:[ .,-]{1,2}[a-z]){1,9})\.?")


def next_piece(context: Context, dictation: Dictation) -> Span | None:
    """Where a turn carries the dictation on. The span's value is the whole value so far."""
    kind, so_far, check_letter = dictation.kind, dictation.digits, context.vocabulary[CHECK_LETTER]
    if kind == Kind.IBAN and (letters := _more_of_iban(context, so_far)):
        return letters
    if not (
        runs := [run for run in context.runs if not is_quantity(run, context) and not _is_label(run, context)]
    ):
        letter = kind == Kind.NATIONAL_ID and len(so_far) == 17 and check_letter.search(context.text)
        return Span(kind, *letter.span(), so_far + "X") if letter else None
    run = max(runs, key=lambda run: len(run.digits))
    cue = next((cue for cue in context.before(run.start) if cue.kind != ENDING and cue.distance <= 1), None)
    if cue and cue.firm and cue.kind != kind:
        return None
    run, record = with_opening_homophone(run, context), record_of(kind, context.custom)
    end, digits = run.end, run.digits
    if kind == Kind.NATIONAL_ID and (letter := check_letter.match(context.text, end)):
        end, digits = letter.end(), digits + "X"
    value, words = _joined(so_far, digits, run.start, record, context), context.words_besides(context.runs)
    in_fours = len(so_far) % 4 == len(digits) % 4 == 0
    if kind == Kind.PHONE and len(value) >= 12 and in_fours and CARD.may_begin(value):
        return Span(Kind.CARD, run.start, end, value)
    if dictation.is_uncued and not words and (shown := _kind_shown(value)):
        return Span(shown, run.start, end, value)
    if record.may_be_finished(so_far):
        longest = (
            NATIONAL_DIGITS if kind == Kind.PHONE and value[0] not in "01+" else full_length(record, value)
        )
        is_piece = not words and (record.is_whole(value) or len(value) <= longest)
    else:
        is_piece = len(digits) > 2 or words <= 1
    return Span(kind, run.start, end, value) if is_piece else None


def full_length(record: KindRecord, value: str) -> int:
    return record.full_length(value) if record.full_length else 0


def _more_of_iban(context: Context, so_far: str) -> Span | None:
    """Letters, or letters and digits, at the start of a turn."""
    text = context.text
    if letters := _ONLY_LETTERS.fullmatch(text):
        return Span(Kind.IBAN, 0, letters.end(1), so_far + "".join(filter(str.isalpha, text)).upper())
    length, rest = spelled_rest(text, length_in(so_far[:2]) - len(so_far), context.vocabulary)
    is_spelled = rest and (text[1:2] == " " or not (rest.isdigit() or rest.isalpha()))
    return Span(Kind.IBAN, 0, length, so_far + rest.upper()) if is_spelled else None


def _kind_shown(value: str) -> Kind | None:
    """What a number that nothing introduced turns out to be. American Express pauses after ten digits."""
    usual = usual_length(value)
    if PHONE.is_whole(value) and usual != 15:
        return Kind.PHONE
    return Kind.CARD if 12 <= len(value) <= usual and CARD.may_begin(value) else None


def _joined(so_far: str, digits: str, start: int, record: KindRecord, context: Context) -> str:
    """The value with `digits` added, or corrected by them, or started again."""
    appended, before, numbers = so_far + digits, context.text[:start], context.vocabulary[number_words]
    if record.is_whole(appended):
        return appended
    if (CORRECTION, "") in map(numbers.meanings.get, numbers.word.findall(before)[-6:]):
        replaced = corrected(so_far, digits)[0]
        # "Sorry, 1111" may as well apologise for the pause: a correction resembles what it corrects.
        taken_back = so_far[len(replaced) - len(digits) :]
        if len(digits) == 1 or 2 * sum(map(str.__eq__, taken_back, digits)) >= len(taken_back):
            return replaced
    overruns = len(appended) > full_length(record, appended)
    # Digits as regular as 4242 may well come twice in one number.
    may_repeat = overruns or len(set(so_far)) > 2 or context.reader.content_words(before)
    repeats = may_repeat and digits.startswith(so_far) and digits != so_far
    return digits if repeats or (overruns and record.is_whole(digits)) else appended


def with_opening_homophone(run: NumberRun, context: Context) -> NumberRun:
    """In a turn that is nothing but digits, an opening "for" or "oh," is one too."""
    word = context.text[: run.start].strip(" ")
    role, digit = context.vocabulary[number_words].meanings.get(word, (NUMBER, ""))
    if (
        role not in (SOUNDALIKE, ZERO)
        or (has_han(word) and digit != "1")
        or context.text[run.end :].strip(" .")
    ):
        return run
    return run_of([Part(context.text.index(word), run.start, digit, NUMBER), *run.parts])


def is_quantity(run: NumberRun, context: Context) -> bool:
    """As in "two minutes" and "at ten", but not "ending in 1111"."""
    if run.size == 1 and context.follows("{pii.QUANTIFIERS} ?", run.start):
        return context.unit_follows(run.end) or all(cue.kind != ENDING for cue in context.before(run.start))
    return run.size <= 2 and context.unit_follows(run.end)


def _is_label(run: NumberRun, context: Context) -> bool:
    """The "four" of "the last four are ..."."""
    return len(run.digits) == 1 and any(
        c.kind == ENDING and not c.distance for c in context.before(run.end)[:1]
    )
