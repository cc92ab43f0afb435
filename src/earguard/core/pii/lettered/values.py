"""The lettered values in a text, for each kind whose record says that it may have `letters`."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from msgspec.structs import replace as changed

from earguard.core.pii.clues import Clues
from earguard.core.pii.context import Context
from earguard.core.pii.cues import OTHER, Cue, CueReader
from earguard.core.pii.kinds import Kind, KindRecord, record_of
from earguard.core.pii.kinds.record import Letters, figures_of
from earguard.core.pii.lettered.reading import has_mismatch, lettered_runs, may_have_letters
from earguard.core.pii.numbers.dates import MONTH
from earguard.core.pii.spans import Span, in_order
from earguard.core.text.matching.matcher import Matcher, any_of
from earguard.core.text.numerals.corrections import readings_of
from earguard.core.text.numerals.runs import NumberRun
from earguard.core.text.numerals.words import NUMBER, SOUNDALIKE
from earguard.core.text.packs.vocabulary import Vocabulary

_NEAR, _SHORTEST_PIECE, _SHORTEST_NAME, _MOST_PARTS = 2, 3, 6, 40
_WORD_AND_NUMBER = re.compile("[A-Z]{4,}[0-9]+")
_BARE_QUESTION = r"\A(?:{pii.QUESTION_WORDS pii.GLUE pii.ARTICLES pii.LABELS}|'s|\W)*+\Z"
_SENDER_AND_CODE = re.compile("[A-Z][0-9]{6}")
_ASKED, _LONGEST_UNNAMED, _REACH = "letters asked", 8, 60
# "Credit code", with a word that no list has.
_NAMED_CODE = r"\b(?!{pii.COMMON_WORDS pii.GLUE})[a-z]{4,20} {pii.LABELS}"
_CUE_REACH, _LETTER_REACH, _VALUE_REACH = 20, 80, 300
_Place = tuple[int, int]
_DAY = re.compile("[0-3]?[0-9](?:ST|ND|RD|TH)")
_MEASURE = "[0-9., -]+{pii.UNITS}"


def lettered_clues(vocabulary: Vocabulary) -> dict[str, Clues]:
    """For each way of holding letters, the cues of its kinds in a text, and those of any in the question."""
    found: dict[str, Clues] = {}
    for sort in Letters:
        kinds = [kind for kind in Kind if kind.record.letters is sort]
        found[sort] = vocabulary[CueReader].clues_of(kinds)
    # A hint at a code counts only with one of these, or with "code" itself.
    code = found[Letters.CODE]
    found[Letters.CODE] = code._replace(words=[*code.words, *vocabulary.words("letters.SENDING")])
    return found | {_ASKED: Clues(asked="|".join(map(_pattern_of, found.values())))}


def _pattern_of(clues: Clues) -> str:
    return f"{any_of(clues.words)}|{any_of(clues.parts, whole=False)}"


def _clue_matchers(vocabulary: Vocabulary) -> dict[Letters, Matcher]:
    return {sort: Matcher(_pattern_of(vocabulary[lettered_clues][sort])) for sort in Letters}


def lettered_values(context: Context, clued: Collection[str], *, has_numbers: bool) -> list[Span]:
    """`clued` holds the keys of `lettered_clues` that the text has a clue for."""
    asked = _sorts_of(context.asked, context) if _ASKED in clued or context.custom else set()
    asked |= {Letters.CODE} if context.custom and has_numbers else set()
    spans: list[Span] = []
    for sort in Letters:
        places = (
            [(0, len(context.raw))] if sort in asked else _after_cues(context, sort) if sort in clued else []
        )
        if places:
            spans = in_order([*spans, *_values(context.without(spans).with_identifiers(), sort, places)])
    return [changed(span, kind=Kind.__members__.get(span.kind, span.kind)) for span in spans]


def _sorts_of(cues: list[Cue], context: Context) -> set[Letters | None]:
    return {record_of(cue.kind, context.custom).letters for cue in cues}


def _after_cues(context: Context, sort: Letters) -> list[_Place]:
    """Reading letters is slow, so it is done only where a cue may introduce some."""
    vocabulary, text = context.vocabulary, context.folded
    places: list[_Place] = []
    for clue in vocabulary[_clue_matchers][sort].finditer(text):
        if not may_have_letters(context, clue.start(), clue.end() + _LETTER_REACH, sort is Letters.NAME):
            continue
        near = text[max(clue.start() - _CUE_REACH, 0) : clue.end() + _CUE_REACH]
        if sort in _sorts_of(context.reader.cues_in(near, len(near)), context):
            start = places.pop()[0] if places and clue.start() <= places[-1][1] else clue.start()
            places.append((start, clue.end() + _VALUE_REACH))
    return places


def _values(context: Context, sort: Letters, places: list[_Place]) -> Iterator[Span]:
    """A run of digits alone is left to the finder of numbers, unless only a pattern can tell it."""
    for place in places:
        for run in lettered_runs(context, place, as_names=sort is Letters.NAME):
            if len(run.digits) > 1 and run.size <= _MOST_PARTS:
                found = (_value_of(run, cue, context, sort) for cue in _cues_for(run, context))
                yield from islice(filter(None, found), 1)


def more_letters(context: Context, kind: str, so_far: str) -> Span | None:
    """A turn that is nothing but the next piece of a dictated value, if either has a letter."""
    if not (sort := record_of(kind, context.custom).letters):
        return None
    for run in lettered_runs(context := context.with_identifiers(), as_names=sort is Letters.NAME):
        # Any uncommon word could be part of a user name.
        is_word = sort is Letters.NAME and run.size == 1 and len(run.digits) > 1
        if not (run.digits.isdigit() or is_word or context.words_besides(run)):
            is_restated = run.digits.startswith(so_far) or record_of(kind, context.custom).is_whole(
                run.digits
            )
            return Span(
                kind,
                run.start,
                run.end,
                run.digits if is_restated else so_far + run.digits,
                has_mismatch(run, context),
            )
    return None


def _cues_for(run: NumberRun, context: Context) -> list[Cue]:
    """The nearest cue that names something, or else those in the question."""
    near = [cue for cue in context.before(run.start) if cue.distance <= _NEAR]
    named = [cue for cue in near if cue.firm or (cue.kind == OTHER and not cue.distance)]
    return named[:1] or near or context.asked


def _value_of(run: NumberRun, cue: Cue, context: Context, sort: Letters) -> Span | None:
    record = record_of(cue.kind, context.custom)
    if record.letters is not sort or context.lies_between(_MEASURE, run.start, run.end):
        return None
    if _DAY.match(run.digits) and context.vocabulary[MONTH].search(
        context.text, run.start - 12, run.end + 12
    ):
        return None
    is_next = not cue.distance and bool(context.before(run.start) or not context.words_besides(run))
    if sort is Letters.NAME:
        return (
            Span(cue.kind, run.start, run.end, run.digits) if _is_name(run, cue, is_next, context) else None
        )
    if not cue.firm and _may_be_other_code(run, context):
        return None
    if whole := _whole_in(run, record):
        is_plain = whole.value.isdigit() and len(whole.value) in record.lengths
        return None if is_plain else changed(whole, is_unsure=has_mismatch(run, context))
    value, figures = run.digits, len(figures_of(run.digits))
    # Only an own kind's lengths leave its letters out.
    length = len(value) if cue.kind in Kind.__members__ else figures
    if figures == len(value) or length >= record.lengths.stop:
        return None
    is_last = is_next and cue.firm and not context.words_after(run.end)
    if figures:
        is_long = len(value) >= record.lengths.start and (cue.firm or is_next)
        is_value = is_long or (is_last and record.full_length and len(value) >= _SHORTEST_PIECE)
    else:
        # Letters alone may be a name that was asked for too.
        is_spelled = all(part.role == NUMBER for part in run.parts[1:]) and run.size > 1
        is_value = is_last and (is_spelled or len(value) <= _SHORTEST_PIECE) and not context.asks_several
    is_unsure = has_mismatch(run, context) or _may_be_article(run, context)
    return Span(cue.kind, run.start, run.end, value, is_unsure) if is_value else None


def _may_be_other_code(run: NumberRun, context: Context) -> bool:
    """A mere "code" may be a booking's or a coupon's, unless it was sent to the caller."""
    if len(run.digits) > _LONGEST_UNNAMED or _WORD_AND_NUMBER.fullmatch(run.digits):
        return True
    talk = context.reader.cues_in(context.question) + context.before(run.start)
    is_named = context.asks(_NAMED_CODE) or context.match_up_to(_NAMED_CODE + ".{0,6}", run.start)
    if any(cue.kind == OTHER and cue.firm for cue in (*talk, *context.asked)):
        return True
    before = context.text[max(run.start - _REACH, 0) : run.start]
    if context.vocabulary["letters.SENDING"].search(
        before if context.is_field else f"{context.question} {before}"
    ):
        return False
    # "What's the code?" asks for nothing else. "Could you repeat the code?" may follow a booking's.
    is_bare = context.asks(_BARE_QUESTION) or _SENDER_AND_CODE.fullmatch(run.digits)
    return bool(is_named) or context.is_field or not is_bare or context.words_besides(run) > 1


def _may_be_article(run: NumberRun, context: Context) -> bool:
    """As in "it's a 48291", from a recogniser that writes spelled letters in capitals."""
    is_word = run.parts[0].role == SOUNDALIKE and context.raw[run.start : run.start + 2] == "a "
    return is_word and run.digits[1:].isdigit() and run.start > 0 and not context.raw.islower()


def _whole_in(run: NumberRun, record: KindRecord) -> Span | None:
    """The run if it has the kind's shape, or else the run without an "a" or an "I" before it."""
    has_stray = run.size > 1 and run.parts[0].role == SOUNDALIKE and run.groups[1]
    for parts in (run.parts, run.parts[1:]) if has_stray else (run.parts,):
        for value in filter(record.is_whole, readings_of(parts)):
            return Span(record.name, parts[0].start, run.end, value)
    return None


def _is_name(run: NumberRun, cue: Cue, is_next: bool, context: Context) -> bool:
    """A word alone may be anything that is said about an app, so it needs a label or a question."""
    name = run.digits
    if not (name[0].isalpha() and cue.firm):
        return False
    if len(name) < _SHORTEST_NAME:
        # The first piece of one, if it is spelled.
        return is_next and run.size == len(name) and not context.words_after(run.end)
    if not name.isalpha():
        return cue.distance <= 1
    is_labelled = context.match_up_to("{~pii.LABELS}[ ,:]*{pii.COPULAS}?[ ,:]*", run.start)
    is_given = is_labelled or (context.has_han and context.match_up_to("{pii.COPULAS} ?", run.start))
    return (
        is_next
        and bool(is_given or not context.before(run.start))
        and name.lower() not in context.words("pii.PASSWORD_STATES")
    )
