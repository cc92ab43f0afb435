"""An answer to a question that asks for several things, such as a phone number and a postal code."""

from itertools import pairwise

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER, Cue
from earguard.core.pii.kinds import CODES, Kind, is_whole, record_of
from earguard.core.pii.numbers.traits import is_given_plainly
from earguard.core.pii.spans import BLANK, Span
from earguard.core.text.numerals.runs import NumberRun, run_of

_MOST_PARTS, _ENDING_DIGITS, _SHORTEST_OTHER = 40, 4, 4
_POSTAL_DIGITS = 5, 6


def _things_asked(context: Context) -> set[str]:
    things = {cue.kind for cue in context.asked if cue.firm} - {ENDING}
    # "Your old PIN and your new PIN?"
    if things == {Kind.SECRET} and context.asked.count(Cue(Kind.SECRET, True, 0)) > 1:
        return things
    # A card's details have a reader of their own.
    return things if len(things) > 1 and not context.is_field and Kind.CVV not in things else set()


def with_answers_apart(context: Context) -> Context:
    """With a run parted where it holds two of the things, and is neither as a whole."""
    text, things = context.text, _things_asked(context) if context.question else set()
    for run in context.runs if things else ():
        if run.size > _MOST_PARTS or run.is_corrected:
            continue
        cuts = [count for count in range(1, run.size) if _holds_two(run, count, things, context)]
        gaps = [(run.parts[count - 1].end, run.parts[count].start) for count in cuts]
        pauses = [gap for gap in gaps if text[slice(*gap)].strip(" -")]
        # Five digits and four are as long as a social security number, which wasn't asked for.
        is_one = not context.asks("pii.ENDING_CUES") and _things_in(run.digits, things, context) - {OTHER}
        if not is_one and len(best := pauses or gaps) == 1 and text[best[0][0]] in " ,":
            text = text[: best[0][0]] + BLANK + text[best[0][0] + 1 :]
    # Two answers with an "and" between them are no one number with a garbled digit.
    for one, other in pairwise(context.runs) if things and context.asks("pii.ENDING_CUES") else ():
        first, second = (_things_in(run.digits, things, context) for run in (one, other))
        if first and second and len(first | second) > 1 and text[one.end] == " ":
            text = text[: one.end] + BLANK + text[one.end + 1 :]
    return context if text is context.text else context.read_as(text)


def _holds_two(run: NumberRun, count: int, things: set[str], context: Context) -> bool:
    halves = run_of(run.parts[:count]), run_of(run.parts[count:])
    first, second = (_things_in(half.digits, things, context) for half in halves)
    # The year of a date may be all that has run on.
    second |= things & {OTHER} if context.unit_follows(run.end) else set()
    return bool(first and second) and len(first | second) >= min(len(things), 2)


def _things_in(digits: str, things: set[str], context: Context) -> set[str]:
    """Which of the things the digits could be, all by themselves."""
    found = {thing for thing in things if record_of(thing).has_shape(digits)}
    if Kind.NATIONAL_ID in things and context.asks("pii.ENDING_CUES"):
        found = found - {Kind.NATIONAL_ID} | ({Kind.NATIONAL_ID} if len(digits) == _ENDING_DIGITS else set())
    # Some kinds have no one shape.
    found |= {
        thing
        for thing in things
        if len(digits) in record_of(thing).lengths
        and not record_of(thing).full_length
        and thing != Kind.SECRET
    }
    is_postal = context.asks("pii.POSTAL_CUES")
    if OTHER in things and (len(digits) in _POSTAL_DIGITS if is_postal else len(digits) >= _SHORTEST_OTHER):
        found.add(OTHER)
    return found


def without_other_answers(spans: list[Span], context: Context) -> list[Span]:
    """Beside a whole value of a kind, digits that only the question made that kind are the other answer."""
    if len(spans) < 2:
        return spans
    if not context.asks_several:
        return [span for span in spans if span is spans[0] or not _is_in_passing(span, spans[0], context)]
    answered = {span.kind for span in spans if is_whole(span)}
    return [
        span
        for span in spans
        if is_whole(span) or span.kind not in answered or span.kind == Kind.CARD or context.before(span.start)
    ]


def _is_in_passing(span: Span, first: Span, context: Context) -> bool:
    """As the amount is in "358, and can I pay 200 today?"."""
    if (
        span.kind != first.kind
        or span.kind not in CODES
        or not is_whole(first)
        or len(span.value) > _ENDING_DIGITS
    ):
        return False
    run = next((run for run in context.runs if run.start == span.start), None)
    is_named = any(cue.kind in CODES for cue in context.changed(floor=first.end).before(span.start))
    return bool(run and span.value.endswith("0") and not (is_named or is_given_plainly(run, context)))
