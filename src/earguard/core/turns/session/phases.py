"""The life of a turn. A move that isn't in the table can't happen."""

from enum import StrEnum


class Phase(StrEnum):
    ROUTING = "routing"
    THINKING = "thinking"  # the model is writing
    SETTLING = "settling"  # calls wait until the caller's words are certain, and for the audit
    CALLING = "calling"  # calls were released, and their results are awaited
    SPEAKING = "speaking"  # every word was emitted, and may still be playing
    DONE = "done"
    CLOSED = "closed"  # the connection went; only a retry can take the turn up again
    MUTED = "muted"


class Move(StrEnum):
    ASK = "ask"
    SAY = "say"
    HOLD = "hold"
    RELEASE = "release"
    JOIN = "join"  # a retry, or tool results
    PLAYED = "played"
    CLOSE = "close"
    INTERRUPT = "interrupt"


_GO_ON = {
    Move.ASK: Phase.THINKING,
    Move.SAY: Phase.SPEAKING,
    Move.HOLD: Phase.SETTLING,
    Move.RELEASE: Phase.CALLING,
}
_FROM_OUTSIDE = {Move.JOIN: Phase.ROUTING, Move.CLOSE: Phase.CLOSED, Move.INTERRUPT: Phase.MUTED}

MOVES: dict[Phase, dict[Move, Phase]] = {
    Phase.ROUTING: _GO_ON,
    Phase.THINKING: {**_GO_ON, **_FROM_OUTSIDE},
    Phase.SETTLING: {
        Move.HOLD: Phase.SETTLING,
        Move.RELEASE: Phase.CALLING,
        Move.SAY: Phase.SPEAKING,
        **_FROM_OUTSIDE,
    },
    Phase.CALLING: _FROM_OUTSIDE,
    Phase.SPEAKING: {Move.PLAYED: Phase.DONE, **_FROM_OUTSIDE},
    Phase.DONE: {Move.JOIN: Phase.ROUTING},
    Phase.CLOSED: {Move.JOIN: Phase.ROUTING, Move.INTERRUPT: Phase.MUTED},
    Phase.MUTED: {},
}

UNFINISHED = frozenset({Phase.THINKING, Phase.SETTLING})
