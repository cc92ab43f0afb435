"""What a platform reports about the caller hearing a reply."""

from msgspec.structs import replace

from earguard.core.events import PlaybackStarted, Played, SpeechStarted
from earguard.core.phases import UNFINISHED, Move
from earguard.core.state import Confirmation
from earguard.core.tools import holds_question
from earguard.core.turns.draft import Draft


def playback_started(draft: Draft, event: PlaybackStarted) -> None:
    if draft.turn.heard_ms:
        return
    draft.turn = replace(draft.turn, heard_ms=draft.now)
    draft.note(heard_ms=event.latency_ms)
    if draft.turn.phase not in UNFINISHED:
        draft.record()


def played(draft: Draft, event: Played) -> None:
    question = draft.memory.question
    if not draft.can(Move.PLAYED) or (event.at_ms is not None and event.at_ms < draft.turn.spoke_ms):
        return
    essence = question.proposals[0].essence if isinstance(question, Confirmation) else None
    if essence and event.text is not None and not holds_question(event.text, essence):
        return
    draft.move(Move.PLAYED)
    if question and question.playback == "playing":
        question = replace(question, playback="played", played_ms=event.at_ms or 0)
        draft.memory = replace(draft.memory, question=question)


def speech_started(draft: Draft, event: SpeechStarted) -> None:
    if question := draft.memory.question:
        question = replace(question, speech_ms=max(question.speech_ms, event.at_ms))
        draft.memory = replace(draft.memory, question=question)
