"""The ways in which a turn is cut off."""

from msgspec.structs import replace

from earguard.core.policy import Policy
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import Cancel
from earguard.core.turns.events import Interrupted
from earguard.core.turns.session.phases import UNFINISHED, Move, Phase


def may_interrupt(policy: Policy, speaker_id: str | None, addressee: str) -> bool:
    by = policy.interruption.by
    return speaker_id in (None, addressee) or by == "anyone" or (isinstance(by, tuple) and speaker_id in by)


def barge_in(draft: Draft, event: Interrupted) -> None:
    turn, at_ms = draft.turn, event.at_ms
    if at_ms is not None and at_ms < turn.record.created_at_ms:
        # It is about an earlier reply, which matters only if this turn is about to act on a yes to that.
        answered = turn.answered or (turn.before.question if turn.phase is Phase.SETTLING else None)
        if answered and at_ms <= answered.played_ms:
            read_back = turn.answered and replace(turn.answered, playback="interrupted")
            draft.turn = replace(turn, before=turn.before.in_doubt(), answered=read_back)
        return
    if draft.can(Move.INTERRUPT):
        _cut_off(draft, Move.INTERRUPT, "interrupted")
    question = draft.memory.question
    if question and (question.playback == "playing" or (at_ms is not None and at_ms <= question.played_ms)):
        draft.memory = draft.memory.in_doubt()


def connection_closed(draft: Draft) -> None:
    if draft.can(Move.CLOSE):
        _cut_off(draft, Move.CLOSE, "interrupted")
        draft.memory = draft.memory.in_doubt()


def supersede(draft: Draft) -> None:
    """A newer turn has begun. A reply that was all emitted may have been heard, so its record stands."""
    if draft.turn.phase in UNFINISHED:
        _cut_off(draft, Move.INTERRUPT, "superseded")
    else:
        draft.effects.append(Cancel(draft.turn.ticket))


def _cut_off(draft: Draft, move: Move, result: str) -> None:
    draft.effects.append(Cancel(draft.turn.ticket))
    for proposal in draft.turn.held:
        draft.note_tool(proposal.call.name, "dropped", result)
    if (referral := draft.memory.referral) and referral.status == "said" and draft.now < referral.ends_ms:
        draft.memory = replace(draft.memory, referral=replace(referral, status="owed"))
    if told := draft.memory.told:
        draft.memory = replace(draft.memory, told=replace(told, was_cut_off=True))
    draft.move(move, held=())
    draft.record(result=result)
