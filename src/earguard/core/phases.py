"""The life of a turn. A move that isn't in the table can't happen."""

from enum import StrEnum


class Phase(StrEnum):
    ROUTING = "routing"
    THINKING = "thinking"  # the model is writing
    SETTLING = "settling"  # calls wait until the caller's words are certain
    CALLING = "calling"  # calls were released, and their results are awaited
    SPEAKING = "speaking"  # every word was emitted, and may still be playing
    DONE = "done"
    MUTED = "muted"


class Move(StrEnum):
    ASK = "ask"
    SAY = "say"
    HOLD = "hold"
    RELEASE = "release"
    JOIN = "join"  # a retry, or tool results
    PLAYED = "played"
    INTERRUPT = "interrupt"


MOVES: dict[Phase, dict[Move, Phase]] = {
    Phase.ROUTING: {
        Move.ASK: Phase.THINKING,
        Move.SAY: Phase.SPEAKING,
        Move.HOLD: Phase.SETTLING,
        Move.RELEASE: Phase.CALLING,
    },
    Phase.THINKING: {
        Move.ASK: Phase.THINKING,
        Move.SAY: Phase.SPEAKING,
        Move.HOLD: Phase.SETTLING,
        Move.RELEASE: Phase.CALLING,
        Move.JOIN: Phase.ROUTING,
        Move.INTERRUPT: Phase.MUTED,
    },
    Phase.SETTLING: {Move.RELEASE: Phase.CALLING, Move.JOIN: Phase.ROUTING, Move.INTERRUPT: Phase.MUTED},
    Phase.CALLING: {Move.JOIN: Phase.ROUTING, Move.INTERRUPT: Phase.MUTED},
    Phase.SPEAKING: {Move.PLAYED: Phase.DONE, Move.JOIN: Phase.ROUTING, Move.INTERRUPT: Phase.MUTED},
    Phase.DONE: {Move.JOIN: Phase.ROUTING},
    Phase.MUTED: {},
}

UNFINISHED = frozenset({Phase.THINKING, Phase.SETTLING})
