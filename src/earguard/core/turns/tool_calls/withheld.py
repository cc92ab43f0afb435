"""Setting the session and the audit right when a released call didn't leave after all."""

from msgspec.structs import replace

from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.turns.draft import Draft, Transition
from earguard.core.turns.effects import Record
from earguard.core.turns.events import Withheld
from earguard.core.turns.session.phases import Move, Phase
from earguard.core.turns.session.record import ToolDecision, TurnRecord
from earguard.core.turns.session.state import Released, State
from earguard.core.turns.tool_calls.release import refuse_outdated


def take_back(policy: Policy, state: State, event: Withheld, now: int) -> Transition:
    """A step that was never saved matches nothing here, even if a retry has released the same call since."""
    ids = {call.id for call in event.calls}
    its_own = (e for e in state.released if e.ticket == event.ticket and e.status == "released")
    unsent = [entry for entry in its_own if entry.proposal.call.id in ids]
    released = (replace(e, status="failed", has_result=False) if e in unsent else e for e in state.released)
    state = replace(state, released=tuple(released))

    for speaker_id, speaker in state.speakers.items():
        draft = Draft(policy, state, speaker_id, speaker, now)
        is_own_turn = draft.turn.ticket == event.ticket
        if not (is_own_turn or (unsent and unsent[0].turn_id == draft.turn_id)):
            continue
        if is_own_turn:
            draft.memory = draft.memory.in_doubt()
        if unsent or (event.why != "store_error" and ids & {*draft.turn.awaited}):
            draft.turn = replace(draft.turn, record=_corrected(draft.turn.record, event, unsent), queued=())
            if is_own_turn and event.why == "policy_changed" and draft.turn.phase is Phase.CALLING:
                draft.move(Move.JOIN)
                refuse_outdated(draft)
            elif is_own_turn and event.why == "store_error":
                draft.record(result=Reason.STORE_ERROR)
            else:
                draft.record()
        return draft.done()
    if unsent and event.record:
        updated_at_ms = max(now, event.record.updated_at_ms) + 1
        return state, [Record(replace(_corrected(event.record, event, unsent), updated_at_ms=updated_at_ms))]
    return state, []


def _corrected(record: TurnRecord, event: Withheld, unsent: list[Released]) -> TurnRecord:
    decisions = [*record.tool_decisions]
    for call in event.calls:
        # The session keeps no entry for a read, nor a second one for a call that is sent again.
        is_first = any(entry.proposal.call.id == call.id for entry in unsent)
        claims = "released", "confirmed" if is_first else "repeated"
        for index, decision in reversed([*enumerate(decisions)]):
            if decision.tool == call.name and decision.verdict in claims:
                decisions[index] = ToolDecision(call.name, "dropped", event.why)
                break
    return replace(record, tool_decisions=tuple(decisions))
