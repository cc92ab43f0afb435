"""Finding values again once they are known, however they are spelled or introduced."""

from collections.abc import Iterator
from itertools import product

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.identifiers import STRUCK
from earguard.core.pii.kinds import record_of
from earguard.core.pii.lettered.reading import lettered_runs
from earguard.core.pii.spans import Span
from earguard.core.pii.vault.entries import TELLING, Entry, Index, stretches_of
from earguard.core.text.characters import fold, without_invisible
from earguard.core.text.numerals.runs import NumberRun

_SHORTEST_NUMBER, _SHORTEST_SPELLED = 3, 4
_SPELLED_OUT = r"[0-9]|\b[a-z]\b|{pii.SPELLING_ALPHABET}"


def repeats_in(context: Context, index: Index) -> Iterator[Span]:
    yield from spelled_repeats_in(context, index)
    for run in _runs(context):
        for digits in _readings(run):
            if known := _known_number(digits, run, context, index):
                yield Span(known.kind, run.start, run.end, known.value)


def stretches_sought(context: Context) -> tuple[int, ...]:
    """The hashes of the stretches by which a vault could know one of its numbers."""
    numbers = {digits for run in _runs(context) for digits in _readings(run)}
    return tuple({hash(stretch) for digits in numbers for stretch in stretches_of(digits)})


def _readings(run: NumberRun) -> list[str]:
    return [digits for digits in dict.fromkeys((run.digits, run.said)) if len(digits) >= _SHORTEST_NUMBER]


def spelled_repeats_in(context: Context, index: Index) -> Iterator[Span]:
    text, entries = context.folded, index.spelled()
    for entry in entries:
        end, value = 0, without_invisible(fold(entry.value))
        while len(value) >= _SHORTEST_SPELLED and (start := text.find(value, end)) >= 0:
            end = start + len(value)
            if not any("a" <= text[place : place + 1] <= "z" for place in (start - 1, end)):
                yield Span(entry.kind, start, end, entry.value)
    codes = {entry.value.replace("-", ""): entry for entry in entries if _is_code(entry)}
    if codes and context.vocabulary[_SPELLED_OUT].search(text):
        for run in lettered_runs(context.with_identifiers()):
            if known := codes.get(run.digits):
                yield Span(known.kind, run.start, run.end, known.value)


def _runs(context: Context) -> list[NumberRun]:
    # A known value is hidden inside a URL or a user name too, if it is too long to be there by chance.
    inside = [run for run in context.with_identifiers().runs if len(run.digits) >= TELLING]
    return [*context.runs, *inside] if STRUCK in context.text else context.runs


def _is_code(entry: Entry) -> bool:
    return len(entry.value) >= _SHORTEST_SPELLED and entry.value.isupper()


def _known_number(digits: str, run: NumberRun, context: Context, index: Index) -> Entry | None:
    """A value that `digits` are, contain or are a telling part of. Sharing an area code isn't enough."""
    entries = index.under(*product((False, True), stretches_of(digits))).values()
    for entry in entries if len(digits) < TELLING else reversed(entries):
        record = record_of(entry.kind)
        known = record.digits_of(entry.value) if record.is_sought_again else ""
        overlaps = known in digits or digits in known or known[-10:] == digits[-10:]
        if overlaps and min(len(digits), len(known)) >= TELLING:
            return entry
        if digits == known:
            # A short code may equal a room number or a price by chance.
            cue = context.nearest_cue(run.start)
            is_other = context.unit_follows(run.end) or (cue.kind in (OTHER, ENDING) and not cue.distance)
            return None if is_other else entry
    return None
