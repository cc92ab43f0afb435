"""Telling a new turn from a retry, a revision, tool results and a stale request."""

from enum import Enum, auto

from earguard.core.text.digest import digest
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import UNFINISHED, Phase
from earguard.core.turns.session.state import Mark, Speaker, Turn

# Retries come within seconds. Later than this, the same history is a call starting over.
STALE_FOR_MS = 30_000
# Revisions come in a burst. Later than this, a short window is showing words that were said again.
_REVISED_FOR_MS = 4_000


class Arrival(Enum):
    NEW = auto()
    RETRY = auto()
    REVISION = auto()
    RESULTS = auto()
    STALE = auto()


def mark_of(request: Request, history: History, now: int) -> Mark:
    words = digest(history.bare_opening)
    mode = request.context.mode or "auto"
    return Mark(history.position, words, mode, history.depth, request.request_id, request.sequence, now)


def classify(speaker: Speaker, mark: Mark, history: History) -> Arrival:
    turn, live = speaker.turn, speaker.turn.mark
    if mark.sequence is not None and live.sequence is not None and mark.sequence != live.sequence:
        return Arrival.NEW if mark.sequence > live.sequence else Arrival.STALE
    same_words = (mark.position, mark.words) == (live.position, live.words)
    if history.continues:
        if same_words and mark.depth < live.depth:
            return Arrival.STALE
        if same_words or (mark.words == live.words and any(map(history.shows_call, turn.awaited))):
            return Arrival.STALE if turn.phase is Phase.MUTED else Arrival.RESULTS
    if same_words and mark.mode != live.mode:
        return Arrival.REVISION
    if not same_words and any(_is_stale(old, mark, live, history) for old in speaker.past):
        return Arrival.STALE
    if mark.position != live.position:
        return Arrival.NEW
    return _same_position(turn, mark, history, same_words)


def _same_position(turn: Turn, mark: Mark, history: History, same_words: bool) -> Arrival:
    live = turn.mark
    if mark.platform_id and live.platform_id and mark.platform_id != live.platform_id:
        unanswered = turn.phase in UNFINISHED or turn.phase in (Phase.CLOSED, Phase.MUTED)
        return Arrival.REVISION if unanswered and mark.position else Arrival.NEW
    if not same_words:
        # With no history, every request has the same position.
        return Arrival.REVISION if mark.position or extends(turn, history) else Arrival.NEW
    if turn.phase is Phase.MUTED:
        return Arrival.REVISION
    return Arrival.STALE if turn.phase in UNFINISHED and mark.depth < live.depth else Arrival.RETRY


def _is_stale(old: Mark, mark: Mark, live: Mark, history: History) -> bool:
    if not repeats(old, mark):
        return False
    if history.continues or (mark.platform_id and mark.platform_id == old.platform_id):
        return True
    age_ms = mark.at_ms - old.at_ms
    if mark.position and mark.position == live.position:
        return not mark.platform_id and age_ms < _REVISED_FOR_MS
    return mark.depth < live.depth and age_ms < STALE_FOR_MS


def repeats(old: Mark, mark: Mark) -> bool:
    return old.words == mark.words and old.position == mark.position and old.mode == mark.mode


def is_same_utterance(turn: Turn, mark: Mark, arrival: Arrival) -> bool:
    """Whether a new turn's words stand in the place of this one's, whatever id the platform gave them."""
    live = turn.mark
    in_its_place = mark.position == live.position and (bool(mark.position) or mark.words == live.words)
    return in_its_place or arrival is Arrival.REVISION


def extends(turn: Turn, history: History) -> bool:
    """Whether the request's words begin with the live turn's."""
    return digest(history.bare_opening[: turn.length]) == turn.mark.words
