"""Barge-in, being superseded, and playing to the end."""

from typing import Literal

from msgspec.structs import replace

from earguard.core.effects import Cancel
from earguard.core.phases import UNFINISHED, Move, Phase
from earguard.core.policy import Policy
from earguard.core.turns.draft import Draft


def may_interrupt(policy: Policy, speaker_id: str | None, addressee: str) -> bool:
    by = policy.interruption.by
    return speaker_id in (None, addressee) or by == "anyone" or (isinstance(by, tuple) and speaker_id in by)


def interrupt(draft: Draft) -> None:
    if draft.can(Move.INTERRUPT):
        _mute(draft, "interrupted")
    _end_playback(draft, "interrupted")


def supersede(draft: Draft) -> None:
    """A newer turn has begun. A reply that was all emitted may have been heard, so its record stands."""
    if draft.turn.phase in UNFINISHED:
        _mute(draft, "superseded")
    else:
        cancel_attempt(draft)


def played(draft: Draft) -> None:
    if draft.can(Move.PLAYED):
        draft.move(Move.PLAYED)
        _end_playback(draft, "played")


def cancel_attempt(draft: Draft) -> None:
    # A released call is on record as sent, so it must be allowed to leave.
    if draft.turn.phase in UNFINISHED or draft.turn.phase is Phase.SPEAKING:
        draft.effects.append(Cancel(draft.turn.ticket))


def _mute(draft: Draft, result: str) -> None:
    cancel_attempt(draft)
    for proposal in draft.turn.held:
        draft.note_tool(proposal.call.name, "dropped", result)
    draft.move(Move.INTERRUPT, held=(), queued=())
    draft.record(result=result)


def _end_playback(draft: Draft, playback: Literal["played", "interrupted"]) -> None:
    question = draft.memory.question
    if question and question.playback == "playing":
        draft.memory = replace(draft.memory, question=replace(question, playback=playback))
