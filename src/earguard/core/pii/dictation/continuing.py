"""The next piece of a dictated number: more digits, a correction, or a fresh start."""

import re

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING
from earguard.core.pii.dictation.state import Dictation, Piece, is_back_channel
from earguard.core.pii.kinds import Kind, KindRecord, card, iban, phone, record_of
from earguard.core.pii.lettered.values import more_letters
from earguard.core.pii.numbers.values import CHECK_LETTER, LAST_LETTER
from earguard.core.pii.spans import Span
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.amounts import Part
from earguard.core.text.numerals.corrections import corrected
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import CORRECTION, NUMBER, SOUNDALIKE, ZERO, number_words

_ONLY_LETTERS = re.compile(r"([a-z](?:[ .,-]{1,2}[a-z]){1,9})\.?")


def next_piece(context: Context, dictation: Dictation) -> Piece | None:
    """Where a turn carries on a number that is already hidden."""
    if not (dictation.token and record_of(dictation.kind, context.custom).full_length):
        return None
    is_uncued = dictation.is_uncued and is_back_channel(context)
    letters = dictation.kind == Kind.IBAN and _more_of_iban(context, dictation.digits)
    letters = letters or more_letters(context, dictation.kind, dictation.digits)
    span = letters or _more_digits(context, dictation.kind, dictation.digits, is_uncued)
    return Piece(span, continues=True, is_uncued=is_uncued) if span else None


def _more_digits(context: Context, kind: str, so_far: str, is_uncued: bool) -> Span | None:
    runs = [run for run in context.runs if not is_quantity(run, context)]
    check_letter = context.vocabulary[CHECK_LETTER if kind == Kind.NATIONAL_ID else "(?!)"]
    if not runs:
        letter = len(so_far) == 17 and check_letter.search(context.text)
        return Span(kind, *letter.span(), so_far + "X") if letter else None
    run = max(runs, key=lambda run: len(run.digits))
    cue = next((cue for cue in context.before(run.start) if cue.kind != ENDING and cue.distance <= 1), None)
    if cue and cue.firm and cue.kind != kind:
        return None
    run, record = with_opening_homophone(run, context), record_of(kind, context.custom)
    if kind == Kind.NATIONAL_ID and len(so_far + run.digits) == 17:
        check_letter = context.vocabulary[LAST_LETTER]
    letter = check_letter.match(context.text, run.end)
    end, digits = (letter.end(), run.digits + "X") if letter else (run.end, run.digits)
    value, words = _joined(so_far, digits, run.start, record, context), context.words_besides(*context.runs)
    may_be_card, usual = len(value) >= 12 and Kind.CARD.may_begin(value), card.usual_length(value)
    if kind == Kind.PHONE and may_be_card and len(so_far) % 4 == len(digits) % 4 == 0:
        return Span(Kind.CARD, run.start, end, value)
    # Its digits may show what a number is that nothing introduced. American Express pauses after ten.
    is_phone = Kind.PHONE.is_whole(value) and usual != 15
    if is_uncued and not words and (is_phone or (may_be_card and len(value) <= usual)):
        return Span(Kind.PHONE if is_phone else Kind.CARD, run.start, end, value)
    is_piece = len(digits) > 2 or words <= 1
    if record.may_be_finished(so_far):
        is_local = kind == Kind.PHONE and value[0] not in "01+"
        has_room = len(value) <= phone.NATIONAL_DIGITS if is_local else not _overruns(value, record)
        is_piece = not words and (has_room or record.is_whole(value))
    return Span(kind, run.start, end, value) if is_piece else None


def _overruns(value: str, record: KindRecord) -> bool:
    return record.full_length is None or len(value) > record.full_length(value)


def _more_of_iban(context: Context, so_far: str) -> Span | None:
    """Letters, or letters and digits, at the start of a turn."""
    text = context.text
    if letters := _ONLY_LETTERS.fullmatch(text):
        return Span(Kind.IBAN, 0, letters.end(1), so_far + "".join(filter(str.isalpha, text)).upper())
    length, rest = iban.spelled_rest(text, iban.length_in(so_far[:2]) - len(so_far), context.vocabulary)
    is_spelled = rest and (text[1:2] == " " or not (rest.isdigit() or rest.isalpha()))
    return Span(Kind.IBAN, 0, length, so_far + rest.upper()) if is_spelled else None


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
    overruns = _overruns(appended, record)
    # Digits as regular as 4242 may well come twice in one number.
    may_repeat = overruns or len(set(so_far)) > 2 or context.reader.content_words(before)
    repeats = may_repeat and digits.startswith(so_far) and digits != so_far
    return digits if repeats or (overruns and record.is_whole(digits)) else appended


def with_opening_homophone(run: NumberRun, context: Context) -> NumberRun:
    """In a turn that is nothing but digits, an opening "for" or "oh," is one too."""
    word = context.text[: run.start].strip(" ")
    role, digit = context.vocabulary[number_words].meanings.get(word, (NUMBER, ""))
    is_digit = role in (SOUNDALIKE, ZERO) and (digit == "1" or not has_han(word))
    if not is_digit or context.text[run.end :].strip(" ."):
        return run
    return run_of([Part(context.text.index(word), run.start, digit, NUMBER), *run.parts])


def is_quantity(run: NumberRun, context: Context) -> bool:
    """As in "two minutes", "at ten" and "the last four", but not "ending in 1111"."""
    if run.size > 2 or context.unit_follows(run.end):
        return run.size <= 2
    if run.size == 1 and context.match_up_to("{pii.QUANTIFIERS} ?", run.start):
        return all(cue.kind != ENDING for cue in context.before(run.start))
    return len(run.digits) == 1 and context.match_up_to("pii.ENDING_CUES", run.end) is not None
