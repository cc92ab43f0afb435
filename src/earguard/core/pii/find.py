"""Finding personal data in a text: each kind that has a finder of its own in turn, and then the numbers."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace as changed

from earguard.core.pii.clues import Prefilter, number_clues
from earguard.core.pii.context import NO_CUSTOM, Context, Custom
from earguard.core.pii.fields.cells import find_by_fields
from earguard.core.pii.kinds import Kind, is_whole, national_id, phone
from earguard.core.pii.lettered.beside import with_letters_beside
from earguard.core.pii.lettered.values import lettered_clues, lettered_values
from earguard.core.pii.mending.codes import garbled_code
from earguard.core.pii.mending.formatted import as_figures, with_formatted_values
from earguard.core.pii.mending.gaps import joined_over_gaps, with_birth_dates_joined
from earguard.core.pii.mending.homophones import completed, with_garbled_edges
from earguard.core.pii.mending.interrupted import with_pieces_joined
from earguard.core.pii.mending.scattered import scattered_value, with_stray_digits
from earguard.core.pii.numbers import values
from earguard.core.pii.numbers.answers import with_answers_apart, without_other_answers
from earguard.core.pii.numbers.card_details import with_card_code
from earguard.core.pii.numbers.dates import without_dates
from earguard.core.pii.numbers.due import due_value
from earguard.core.pii.search import Search
from earguard.core.pii.spans import Span, in_order
from earguard.core.text.characters import has_han
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import CORRECTION, SOUNDALIKE
from earguard.core.text.packs.language import DEFAULT_LANGUAGES
from earguard.core.text.packs.vocabulary import Vocabulary

_BY_RANK = sorted(Kind, key=lambda kind: kind.record.rank)
_FINDERS = [(kind, find) for kind in _BY_RANK if (find := kind.record.find)]
_NUMBERS = "numbers"
_FOR_LOGS = {kind for kind, _ in _FINDERS if not kind.record.is_hidden}
_UNCLUED = {kind for kind, _ in _FINDERS if not kind.record.clues} - _FOR_LOGS
_MOST_PARTS = 48


def find_pii(
    text: str,
    *,
    asked: str = "",
    custom: Custom = NO_CUSTOM,
    languages: Sequence[str] = DEFAULT_LANGUAGES,
    hide: Collection[str] = (),
) -> list[Span]:
    """Each value of a hidden kind in `text`, in order.

    `asked` is what the agent said last, or the JSON key whose value `text` is. `custom` is `Policy.kinds`.
    `hide` adds any of NAME, ADDRESS and BIRTH_DATE.
    """
    search = Search(custom, languages, hide)
    return find_by_fields(Context(text, asked, *search), search, find_in)


def find_in(context: Context, *, logs_only: bool = False) -> list[Span]:
    """The values of the hidden kinds, or of those that only logs lose."""
    clued = context.vocabulary[_prefilter].clued
    whole = context
    wanted = _FOR_LOGS if logs_only else clued(context.folded, context.raw, context.question) | _UNCLUED
    if context.hide:
        wanted = wanted | _FOR_LOGS.intersection(context.hide)
    if not wanted:
        return []
    spans: list[Span] = []
    for kind, find in _FINDERS:
        if kind in wanted and (found := [Span(kind, *place) for place in find(context)]):
            # One that is dictated may go on in digits that the recogniser garbled.
            found = [with_stray_digits(span, context) for span in found] if kind is Kind.IBAN else found
            spans, context = spans + found, context.without(in_order(found))
    if lettered := lettered_values(context, wanted, has_numbers=_NUMBERS in wanted):
        spans, context = spans + lettered, context.answered_by(lettered)
    for span in _numbers(context) if _NUMBERS in wanted else ():
        spans.append(changed(span, kind=Kind.__members__.get(span.kind, span.kind)))
    if _NUMBERS not in wanted:
        return in_order(spans)
    return with_letters_beside(with_pieces_joined(in_order(spans), whole), whole)


def _prefilter(vocabulary: Vocabulary) -> Prefilter:
    hidden = (kind.record for kind in Kind if kind.record.is_hidden)
    clues = {record.name: record.clues(vocabulary) for record in hidden if record.clues}
    return Prefilter(clues | vocabulary[lettered_clues] | {_NUMBERS: number_clues(vocabulary)}, vocabulary)


def _numbers(context: Context) -> list[Span]:
    spans: list[Span] = []
    if context.runs:
        apart = with_answers_apart(without_dates(context))
        spans = without_other_answers(_values_among(apart), apart) or scattered_value(apart)
    figures = as_figures(context)
    if figures is not context:
        spans = with_formatted_values(spans, _values_among(figures), context)
    spans = with_card_code(spans, figures) if figures.runs else spans
    if due := due_value(spans, figures):
        return [due]
    code = garbled_code(context)
    return [*spans, code] if code and not (spans and spans[-1].end > code.start) else spans


def _values_among(whole: Context) -> list[Span]:
    spans: list[Span] = []
    runs, context = with_birth_dates_joined(whole), whole
    for index, run in enumerate(runs, 1):
        if run.start >= context.floor and (found := _values_from(run, runs[index : index + 3], context)):
            spans += found if len(found) > 1 else [with_stray_digits(found[0], context)]
            context = context.changed(last_kind=spans[-1].kind, floor=spans[-1].end)
    return [with_stray_digits(spans[0], whole, is_only=True)] if len(spans) == 1 else spans


def _values_from(run: NumberRun, following: list[NumberRun], context: Context) -> list[Span]:
    """The values in a run, or the one that it makes with the runs that follow."""
    found = _values_in(run, context) if len(run.digits) > 1 or context.custom else []
    for longer, is_plausible in joined_over_gaps(run, following, context) if following else ():
        if found and is_whole(found[-1]):
            break
        if (span := values.value_of(longer, context)) and (is_plausible or is_whole(span)):
            found = [span]
    return [with_garbled_edges(found[0], context)] if len(found) == 1 and not run.is_written else found


def _values_in(run: NumberRun, context: Context) -> list[Span]:
    """A run is usually one value or none, but may be several, or a value and then an amount."""
    spans: list[Span] = []
    for index, part in enumerate(run.parts):
        if spans and (part.start < spans[-1].end or part.role in (SOUNDALIKE, CORRECTION)):
            continue
        rest = run_of(run.parts[index : index + _MOST_PARTS]) if index or run.size > _MOST_PARTS else run
        if not (span := _first_value(rest, context)):
            return [*spans, *values.laid_out(part.start, run.end, context)]
        spans.append(span)
        if span.end >= run.end:
            break
        context = context.changed(last_kind=span.kind, floor=span.end)
    return spans


def _first_value(run: NumberRun, context: Context) -> Span | None:
    """The value that a run is or begins with."""
    if not (span := values.value_of(run, context)):
        mended = values.leading_value(run, context) or completed(run, context)
        return mended or values.trailing_value(run, context)
    if is_whole(span):
        # A Chinese mobile without its 1 has the shape of an American number.
        may_lack_digit = len(span.value) == phone.NATIONAL_DIGITS and has_han(context.text[run.start])
        return (completed(run, context) if may_lack_digit else None) or span
    # A resident number's start may pass for a phone or a card, but its birth date shows that it is one value.
    is_resident = len(span.value) <= 20 and national_id.RESIDENT_OPENING.match(span.value)
    inner = None if is_resident else values.leading_value(run, context) or values.trailing_value(run, context)
    return inner or completed(run, context) or values.with_amount_filled(span, run, context)
