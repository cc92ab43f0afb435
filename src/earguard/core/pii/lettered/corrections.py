"""A lettered value that the caller corrects: "no, it ends in M K 7 4"."""

from collections.abc import Sequence

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING
from earguard.core.pii.kinds import record_of
from earguard.core.pii.kinds.record import Letters
from earguard.core.pii.lettered.reading import lettered_runs
from earguard.core.pii.spans import Span

_RETRACTION = "numbers.CORRECTIONS pii.RETRACTIONS"
_MOST_WORDS, _MOST_SLIPS, _SHORTEST_ENDING = 6, 2, 3


def lettered_correction(context: Context, given: Sequence[tuple[str, str]]) -> tuple[Span, int] | None:
    """The latest value as it now is. Unless it or its ending is said again, it is unsure."""
    kind, value = given[0][0], given[0][1].replace("-", "")
    if record_of(kind, context.custom).letters is not Letters.CODE or value.isdigit():
        return None
    if not context.vocabulary[_RETRACTION].search(context.folded):
        return None
    runs = list(lettered_runs(context := context.with_identifiers()))
    if not runs or context.words_besides(*runs) > _MOST_WORDS:
        return None
    named = {cue.kind for cue in context.before(runs[0].start) or context.asked if cue.firm} - {ENDING}
    if named and kind not in named:
        return None
    start, end, said = runs[0].start, runs[-1].end, max((run.digits for run in runs), key=len)
    if value.endswith(said) and len(runs) == 1 and len(said) > 1:
        return None
    slips = sum(map(str.__ne__, value[-len(said) :], said))
    if _SHORTEST_ENDING <= len(said) <= len(value) and 0 < slips <= min(_MOST_SLIPS, len(said) // 2):
        return Span(kind, start, end, value[: -len(said)] + said), 0
    is_echoed = value[-4:].lower() in "".join(filter(str.isalnum, context.question))
    has_letter = any(len(part.digits) == 1 and part.digits.isalpha() for run in runs for part in run.parts)
    is_part = len(said) < len(value) - 1 and (is_echoed or (has_letter and "?" not in context.question))
    return (Span(kind, start, end, said, is_unsure=True), 0) if is_part else None
