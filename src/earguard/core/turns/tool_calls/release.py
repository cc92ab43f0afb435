"""Releasing calls, at most once, and remembering what became of them."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from earguard.core.replies import Reason
from earguard.core.tools import status_of
from earguard.core.tools.permission.prerequisites import missing_for
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import Audit, Release, Settle
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Move
from earguard.core.turns.session.record import ToolDecision, ToolFate
from earguard.core.turns.session.state import Proposal, Released, State
from earguard.core.turns.tool_calls.standing import still_stands, with_terms

_MAX_RELEASED = 100


def release_when_certain(draft: Draft, request: Request, proposals: tuple[Proposal, ...]) -> None:
    """Nothing with a side effect leaves while the words that asked for it could still be revised."""
    draft.give_help_line()  # A call may hang up, or hand the caller on.
    draft.turn = replace(draft.turn, held=with_terms(draft.policy, proposals))
    pause_ms = draft.turn.mark.at_ms + round(draft.policy.settle_s * 1000) - draft.now
    harmless = all(proposal.effect == "read" for proposal in proposals)
    if harmless or request.commit == "now" or (request.commit == "settle" and pause_ms <= 0):
        release_once_audited(draft)
    else:
        draft.move(Move.HOLD)
        draft.effects.append(Settle(pause_ms if request.commit == "settle" else None))


def release_once_audited(draft: Draft) -> None:
    """An irreversible call stays held while its record is stored, so that it can still be stopped."""
    held = [proposal for proposal in draft.turn.held if proposal.effect == "irreversible"]
    if not held or not _all_stand(draft):
        release_held(draft)
        return
    record = replace(draft.turn.record, output_action="speak")
    at_ms, so_far = max(draft.now, record.updated_at_ms + 1), record.tool_decisions
    confirmed = (*so_far, *(ToolDecision(each.call.name, "confirmed", _agreed_by(each)) for each in held))
    dropped = (*so_far, *(ToolDecision(each.call.name, "dropped", "interrupted") for each in held))
    # Neither enters the session, whose own next record outranks both.
    draft.note(updated_at_ms=at_ms + 1)
    draft.move(Move.HOLD)
    draft.effects.append(
        Audit(
            replace(record, tool_decisions=confirmed, result="ok", updated_at_ms=at_ms),
            replace(draft.turn.record, tool_decisions=dropped, result="interrupted"),
        )
    )


def drop_held(draft: Draft, reason: str) -> None:
    """The yes is spent: the caller is about to hear that nothing was done."""
    turn = draft.turn
    draft.turn = replace(turn, held=(), queued=(), answered=None, before=replace(turn.before, question=None))
    for proposal in turn.held:
        draft.note_tool(proposal.call.name, "dropped", reason)


def refuse_outdated(draft: Draft) -> None:
    drop_held(draft, "policy_changed")
    draft.say_phrase("failed")
    draft.end_reply("refuse", Reason.TOOL_REFUSED)


def release_held(draft: Draft) -> None:
    if not _all_stand(draft):
        refuse_outdated(draft)
        return
    turn, proposals = draft.turn, draft.turn.held
    effectful = [proposal for proposal in proposals if proposal.effect != "read"]
    origin = draft.turn_id, turn.mark.position, turn.began_ms
    entries = [Released(proposal, *origin, ticket=turn.ticket) for proposal in effectful]
    draft.state = replace(draft.state, released=(*draft.state.released, *entries)[-_MAX_RELEASED:])
    sent = effectful[-1].call.id if effectful else turn.sent
    # The yes is spent: no retry or revision can bring its question back.
    draft.turn = replace(turn, held=(), sent=sent, before=replace(turn.before, question=None))
    for proposal in proposals:
        verdict: ToolFate = "confirmed" if proposal.effect == "irreversible" else "released"
        draft.note_tool(proposal.call.name, verdict, _agreed_by(proposal))
    _send(draft, proposals)


def answer_repeat(draft: Draft, entry: Released) -> None:
    """A released call was asked for again. Only an idempotent tool gets it twice, under the same id."""
    name = entry.proposal.call.name
    rule = draft.policy.tools.get(name)
    draft.note_tool(name, "repeated", entry.status)
    may_resend = rule and rule.idempotent and not rule.is_own and still_stands(draft.policy, entry.proposal)
    if may_resend and entry.status == "released":
        _send(draft, (entry.proposal,))
        return
    if entry.turn_id != draft.turn_id:
        told = replace(entry, told_in=draft.turn_id)
        released = tuple(told if other is entry else other for other in draft.state.released)
        draft.state = replace(draft.state, released=released)
    draft.say_phrase(entry.status)
    draft.end_reply("speak")


def last_released(draft: Draft) -> Released | None:
    entries = reversed(draft.state.released) if draft.turn.sent else ()
    return next((entry for entry in entries if entry.proposal.call.id == draft.turn.sent), None)


def note_results(state: State, results: Mapping[str, str], languages: Sequence[str]) -> State:
    if not results or not state.released:
        return state
    released = tuple(
        replace(entry, status=status_of(results[entry.proposal.call.id], languages=languages))
        if entry.status in ("released", "unknown") and entry.proposal.call.id in results
        else entry
        for entry in state.released
    )
    return replace(state, released=released)


def _agreed_by(proposal: Proposal) -> str:
    return "read_back" if proposal.read_back else ""


def _all_stand(draft: Draft) -> bool:
    """A verification may have failed since the question was asked, and the policy may have changed."""
    policy, attempts = draft.policy, draft.state.attempts
    return all(
        still_stands(policy, each) and not missing_for(policy, each.call.name, attempts, draft.speaker_id)
        for each in draft.turn.held
    )


def _send(draft: Draft, proposals: tuple[Proposal, ...]) -> None:
    calls = [proposal.call for proposal in proposals]
    own = tuple(call for call in calls if (rule := draft.policy.tools.get(call.name)) and rule.is_own)
    theirs = tuple(call for call in calls if call not in own)
    draft.turn = replace(draft.turn, awaited=tuple(call.id for call in calls))
    draft.end_reply("speak", move=Move.RELEASE)
    draft.effects.append(Release(theirs, own, draft.turn.record, proposals))
