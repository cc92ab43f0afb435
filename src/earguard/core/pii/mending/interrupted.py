"""A number that an aside interrupts: "5466 7125, hold on, the dog's barking, 5578 0671".

Each piece is hidden as the whole value, and the aside is left for the model to hear.
"""

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.kinds import Kind, KindRecord, is_whole, record_of
from earguard.core.pii.numbers.traits import is_given_plainly
from earguard.core.pii.spans import Span, in_order, overlapping
from earguard.core.text.numerals.runs import NumberRun, run_of
from earguard.core.text.numerals.words import WRITTEN

_LONGEST_LOCAL = 10
_MOST_RUNS, _LONGEST_ASIDE, _SHORTEST_REPEAT, _SHORT_CODE = 6, 160, 3, 4


def with_pieces_joined(spans: list[Span], context: Context) -> list[Span]:
    """`spans` are in order."""
    if not 1 < len(context.runs) <= _MOST_RUNS or context.is_field or "\n" in context.raw:
        return spans
    said = filter(None, (_without_words(run, context) for run in context.runs))
    runs = [run for run in said if _is_loose(run, spans)]
    for index, first in enumerate(runs[:-1]):
        found, cue = overlapping(spans, _place(first)), context.nearest_cue(first.start)
        kind = found[0].kind if found else cue.kind if cue.firm and cue.distance <= 2 else OTHER
        # Only a card's checksum can show it without a cue.
        kind = kind if kind in (Kind.CARD, cue.kind) or context.asked else OTHER
        if not (record := record_of(kind, context.custom)).is_number or context.asks_several:
            continue
        pieces = _pieces(first, runs[index + 1 :], context)
        for count in range(len(pieces), 1, -1):
            is_stalled = context.vocabulary["pii.STALLS"].search(
                context.text, first.end, pieces[count - 1].start
            )
            if value := _value_of(pieces[:count], record, is_stalled=bool(is_stalled)):
                # The first piece may have been all of it, and the rest some other number.
                is_unsure = record.may_be_finished(first.digits) and not (
                    is_stalled or len(value) > _LONGEST_LOCAL
                )
                kind = Kind.__members__.get(kind, kind)
                joined = [Span(kind, run.start, run.end, value, is_unsure) for run in pieces[:count]]
                return in_order([*joined, *(span for span in spans if not overlapping(joined, span))])
    return spans


def _place(run: NumberRun) -> Span:
    return Span("", run.start, run.end)


def _without_words(run: NumberRun, context: Context) -> NumberRun | None:
    """Less the numbers of an aside: "give me 2 seconds", "that's a seven"."""
    is_named = len(run.groups[0]) == 1 and context.match_up_to("{pii.BEFORE_A_DIGIT} ?", run.start)
    parts = run.parts[1:] if is_named and (run.size == 1 or run.parts[1].role == WRITTEN) else run.parts
    return run_of(parts) if parts and not context.unit_follows(run.end) else None


def _is_loose(run: NumberRun, spans: list[Span]) -> bool:
    """Whether it is no part of a value that is whole, or that is more than these digits."""
    found = overlapping(spans, _place(run))
    is_short_code = len(run.digits) == _SHORT_CODE and all(span.kind == Kind.OTP for span in found)
    return not any((is_whole(span) and not is_short_code) or span.value != run.digits for span in found)


def _pieces(first: NumberRun, later: list[NumberRun], context: Context) -> list[NumberRun]:
    pieces = [first]
    for run in later:
        last = pieces[-1]
        aside, vocabulary = context.text[last.end : run.start], context.vocabulary
        cues = [cue for cue in context.before(run.start) if cue.distance <= 1 and cue.kind != ENDING]
        is_labelled = any(cue.firm or cue.kind == OTHER for cue in cues)
        is_parted = aside.rstrip()[-1:] in ",.。"
        is_resumed = is_given_plainly(run, context) or vocabulary["pii.STALLS"].search(aside)
        # "482, sorry, I misread that, 483" gives the same digits again.
        same = sum(map(str.__eq__, last.digits, run.digits))
        is_like = len(last.digits) == len(run.digits) and len(run.digits) / 2 <= same < len(run.digits)
        is_other = vocabulary["pii.DENIALS pii.OTHER_ONES pii.ALTERNATIVES"].ending(aside.rstrip()) or (
            is_like and vocabulary["numbers.CORRECTIONS pii.RETRACTIONS"].search(aside)
        )
        is_aside = len(aside) <= _LONGEST_ASIDE and aside.strip(" ,") not in context.words("pii.SEPARATORS")
        if is_other or not is_aside:
            break
        if is_resumed and (is_parted or not is_labelled):
            pieces.append(run)
    return pieces


def _value_of(pieces: list[NumberRun], record: KindRecord, *, is_stalled: bool) -> str:
    plain = resumed = ""
    for run in pieces:
        # A speaker may pick up again from a group that was already said.
        sizes = range(min(len(resumed), len(run.digits)), _SHORTEST_REPEAT - 1, -1)
        repeated = next((size for size in sizes if resumed.endswith(run.digits[:size])), 0)
        plain, resumed = plain + run.digits, resumed + run.digits[repeated:]
    if whole := next(filter(record.is_whole, (plain, resumed)), ""):
        return whole
    # With no shape to go by, it takes words that ask for time.
    is_shapeless = record.name in (Kind.BANK_ACCOUNT, Kind.LICENSE) and len(resumed) in record.lengths
    return plain if record.has_shape(plain) else resumed if is_shapeless and is_stalled else ""
