"""What the agent asked stays asked while the caller looks for it, and after a try that didn't work."""

from msgspec.structs import replace as changed

from earguard.core.pii.context import Context
from earguard.core.pii.cues import ENDING, OTHER
from earguard.core.pii.dictation.state import Dictation, Request
from earguard.core.pii.kinds import CODES, Kind, record_of
from earguard.core.pii.numbers.traits import is_given_plainly
from earguard.core.pii.spans import Span

_MOST_IDLE_TURNS, _MOST_WORDS, _LONGEST_ANSWER, _SHORTEST_ANSWER = 5, 2, 16, 3
_SHAPED = Kind.PHONE, Kind.CARD
_MAY_ASK_FOR_CODE = (
    "pii.BARE_CODES pii.PASSWORD_CUES pii.ENDING_CUES pii.KNOWN_QUESTIONS pii.SECURITY_QUESTIONS"
)
# A sentence that asks something, other than how the search or the next try is going.
_ASKS_MORE = (
    r"(?<![^.?!。])(?![^.?!。]*{pii.CARRY_ON pii.SETBACKS pii.FOLLOW_UPS})"
    r"(?:[^.?!。]{8,}+\?|[^.?!。]*{pii.PASSWORD_REQUESTS}|[^.?!。]*, {identity.PLEAS})"
)
_ACCEPTED = r"\A.{0,8}?{pii.ACCEPTED}"
_TRIES_AGAIN = "numbers.CORRECTIONS pii.RETRACTIONS"


def is_in_force(request: Request, earlier: Context, context: Context) -> bool:
    """`earlier` is the turn as an answer to the request, and `context` as one to the agent's last words."""
    if request.is_answered and not _has_failed(context):
        return False
    if context.asks("pii.NEW_QUESTIONS pii.MOVING_ON") or context.asks(_ASKS_MORE):
        return False
    named = {cue.kind for cue in context.asked if cue.firm} - {ENDING}
    # "Check your phone" asks for no number.
    named -= {Kind.PHONE} if context.asks("pii.SENT_TO") else set()
    return not named or named <= {cue.kind for cue in earlier.asked}


def _has_failed(context: Context) -> bool:
    """Whether either side says that the last answer was wrong."""
    vocabulary = context.vocabulary
    if context.asks("pii.SETTLED pii.SETBACKS"):
        return not context.asks("pii.SETTLED")
    is_failed = vocabulary["pii.FAILURES"].search(vocabulary["pii.ALL_WELL"].sub("", context.question))
    is_tried = context.runs and vocabulary[_TRIES_AGAIN].search(context.folded)
    return bool(is_failed or is_tried) and not context.asks(_ACCEPTED)


def may_answer(request: Request, earlier: Context, context: Context) -> bool:
    """So late, a code must be given as one, and a word is an answer only if one was awaited."""
    runs = [run for run in earlier.runs if not earlier.match_up_to("[a-z]", run.start, 1)]
    if earlier.words_besides(*runs) > _LONGEST_ANSWER:
        return False
    # Another phone or card is known by its shape.
    kind = context.latest.kind
    if request.is_answered and (kind in _SHAPED or not record_of(kind, context.custom).is_number):
        return False
    if not runs:
        return request.is_stalled or request.is_answered or context.asks("pii.CARRY_ON")
    if not (request.is_answered or any(cue.kind in CODES for cue in earlier.asked)):
        return True
    is_bare = not request.is_answered and earlier.words_besides(*runs) <= _MOST_WORDS
    return is_bare or any(is_given_plainly(run, earlier) for run in runs)


def request_after(
    context: Context, spans: list[Span], standing: Request | None, following: Dictation | None
) -> Request | None:
    """What is in force after a turn. `standing` is what was during it."""
    if not context.question and not standing:
        return None
    question = standing.question if standing else context.question
    if spans:
        wanted = {cue.kind for cue in context.asked if cue.firm} - {OTHER, ENDING}
        # "Send it to my other phone" gives no code.
        is_answered = not (wanted and wanted.issubset(CODES)) or any(span.kind in CODES for span in spans)
        return Request(question, is_answered)
    is_stalled = context.vocabulary["pii.STALLS"].search(context.folded) is not None
    if standing:
        idle_turns = standing.idle_turns + 1
        return Request(question, False, is_stalled, idle_turns) if idle_turns <= _MOST_IDLE_TURNS else None
    is_due = following and following.kind and not (following.token or following.is_guess)
    is_kept = is_stalled or is_due or context.asks(_MAY_ASK_FOR_CODE)
    # Figures that weren't hidden have answered it.
    is_kept = is_kept and (is_stalled or all(len(run.digits) < _SHORTEST_ANSWER for run in context.runs))
    return Request(question, False, is_stalled) if is_kept else None


def with_request(dictation: Dictation | None, request: Request | None) -> Dictation | None:
    if dictation:
        return changed(dictation, request=request)
    return Dictation("", "", "", request=request) if request else None
