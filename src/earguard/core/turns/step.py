"""The one function through which a session changes."""

from msgspec.structs import replace

from earguard.core.policy import Policy
from earguard.core.turns.answering.interrupt import barge_in, connection_closed, may_interrupt, supersede
from earguard.core.turns.answering.model import finish_reply
from earguard.core.turns.answering.playback import playback_started, played, shown, speech_started
from earguard.core.turns.answering.start import answer_request
from earguard.core.turns.draft import Draft, Transition
from earguard.core.turns.effects import Effect
from earguard.core.turns.events import (
    Audited,
    Commit,
    Ended,
    Event,
    Interrupted,
    Judged,
    ModelDone,
    PlaybackStarted,
    Played,
    Shown,
    SpeechStarted,
    Steered,
    ToolsDone,
    Withheld,
)
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Phase
from earguard.core.turns.session.state import State
from earguard.core.turns.tool_calls.confirm import audited, commit
from earguard.core.turns.tool_calls.own_tools import note_ran
from earguard.core.turns.tool_calls.withheld import take_back


def step(policy: Policy, state: State, event: Event, now: int, arrived_ms: int | None = None) -> Transition:
    """Apply `event` at `now` (Unix milliseconds). Save the new state before running the effects.

    An event that had to wait for the store gives `arrived_ms`, so that waiting can't make a yes look later.
    """
    match event:
        case Request():
            return answer_request(policy, state, event, now, arrived_ms)
        case Played():
            now = arrived_ms or now
        case Withheld():
            return take_back(policy, state, event, now)
        case Judged(request, subject, ruling) if _is_waiting(state, request, Phase.THINKING):
            request = replace(request, rulings=request.rulings | {subject: ruling})
            return answer_request(policy, state, request, now)
        case ToolsDone(request) if request.speaker_id in state.speakers:
            state = note_ran(state, event)
            if event.resumes and _is_waiting(state, request, Phase.CALLING):
                return answer_request(policy, _to_each_turn(policy, state, event, now)[0], request, now)
        case Steered(context):
            return replace(state, context=state.context.updated(context)), []
        case Ended():
            return State(state.session_id), _to_each_turn(policy, state, event, now)[1]
    return _to_each_turn(policy, state, event, now)


def _is_waiting(state: State, request: Request, phase: Phase) -> bool:
    speaker = state.speakers.get(request.speaker_id)
    return speaker is not None and (speaker.turn.ticket, speaker.turn.phase) == (request.ticket, phase)


def _to_each_turn(policy: Policy, state: State, event: Event, now: int) -> Transition:
    effects: list[Effect] = []
    latest = next(reversed(state.speakers), None)
    for speaker_id, speaker in state.speakers.items():
        draft = Draft(policy, state, speaker_id, speaker, now)
        _apply(draft, event, is_latest=speaker_id == latest)
        state, more = draft.done()
        effects += more
    return state, effects


def _apply(draft: Draft, event: Event, *, is_latest: bool) -> None:
    """An event about a turn that has since been replaced matches nothing, and is ignored."""
    turn = draft.turn
    match event:
        case ModelDone(ask) if ask.request.ticket == turn.ticket and turn.phase is Phase.THINKING:
            finish_reply(draft, event)
        case ToolsDone(turn_id=draft.turn_id):
            for result in event.results:
                draft.note_tool(result.call.name, "ran", result.status)
            draft.record()
        case Commit(turn.ticket) if turn.phase is Phase.SETTLING:
            commit(draft)
        case Audited(turn.ticket) if turn.phase is Phase.SETTLING:
            audited(draft, event.is_stored)
        case Shown(draft.turn_id):
            shown(draft)
        case PlaybackStarted(turn_id) if turn_id == draft.turn_id or (turn_id is None and is_latest):
            playback_started(draft, event)
        case Played(turn_id) if turn_id == draft.turn_id or (turn_id is None and is_latest):
            played(draft, event)
        case SpeechStarted(draft.speaker_id):
            speech_started(draft, event)
        case Interrupted(ticket=turn.ticket):
            connection_closed(draft)
        case Interrupted(speaker_id, None) if may_interrupt(draft.policy, speaker_id, draft.speaker_id):
            barge_in(draft, event)
        case Ended():
            supersede(draft)
