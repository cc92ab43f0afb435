"""What saved state is worth after the session store has failed."""

from msgspec.structs import replace

from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Phase
from earguard.core.turns.session.state import State


def is_lost(state: State, request: Request) -> bool:
    """Whether the store has lost the turn of an attempt that is still running."""
    speaker = state.speakers.get(request.speaker_id)
    return speaker is None or (speaker.turn.ticket, speaker.turn.phase) == (request.ticket, Phase.CLOSED)


def after_store_restart(state: State) -> State:
    """A store can come back with an older copy, in which a call that has left is still waiting to."""
    speakers = {}
    for speaker_id, speaker in state.speakers.items():
        turn = speaker.turn
        phase = Phase.CLOSED if turn.phase is Phase.SETTLING else turn.phase
        turn = replace(turn, phase=phase, held=(), queued=(), before=replace(turn.before, question=None))
        speakers[speaker_id] = replace(speaker, turn=turn, memory=replace(speaker.memory, question=None))
    return replace(state, speakers=speakers)
