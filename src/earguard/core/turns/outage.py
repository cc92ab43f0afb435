"""What can be said with no session state, and what saved state is worth after an outage."""

from msgspec.structs import replace

from earguard.core.gate import validate_model_output
from earguard.core.policy import Policy
from earguard.core.text.spoken_language import language_of
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Phase
from earguard.core.turns.session.state import State


def filler(policy: Policy, language: str) -> str:
    """It keeps the space that parts it from the reply, which plain speech would take out."""
    written = policy.phrase("filler", language)
    return _gated(policy, "filler", language).rstrip() + written[len(written.rstrip()) :]


def apology(policy: Policy, request: Request, *, may_have_released: bool, is_busy: bool) -> str:
    """For a turn that failed outside the model, as when the session store is down."""
    words = next((message.text for message in reversed(request.messages) if message.role == "user"), "")
    after_call = may_have_released or any(message.role == "tool" for message in request.messages[-1:])
    language = language_of(words[: policy.max_segment_chars], policy.language, policy.languages)
    return _gated(policy, "unknown" if after_call else "busy" if is_busy else "fault", language)


def _gated(policy: Policy, key: str, language: str) -> str:
    return validate_model_output(policy.phrase(key, language), policy=policy, language=language).speech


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
