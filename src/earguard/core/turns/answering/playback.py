"""What a platform reports about the caller hearing a reply."""

from msgspec.structs import replace

from earguard.core.tools import holds_question
from earguard.core.turns.draft import Draft
from earguard.core.turns.events import PlaybackStarted, Played, SpeechStarted
from earguard.core.turns.session.phases import UNFINISHED, Move, Phase
from earguard.core.turns.session.state import Confirmation, Memory, ReadBack
from earguard.core.turns.tool_calls.hearing import ends_reply, reading_time_ms


def playback_started(draft: Draft, event: PlaybackStarted) -> None:
    if draft.turn.heard_ms:
        return
    draft.turn = replace(draft.turn, heard_ms=draft.now)
    draft.note(heard_ms=event.latency_ms)
    if draft.turn.phase not in UNFINISHED:
        draft.record()


def played(draft: Draft, event: Played) -> None:
    question, text, at_ms = draft.memory.question, event.text, event.at_ms
    if (
        isinstance(question, Confirmation)
        and text
        and not holds_question(text, question.proposals[0].essence, languages=draft.policy.languages)
    ):
        # The platform said something of its own after the question, and a yes may be to that.
        if (
            at_ms
            and at_ms > question.played_ms > 0
            and not holds_question(question.said, text, languages=draft.policy.languages)
        ):
            draft.memory = draft.memory.in_doubt()
        return
    if text == "" or (at_ms is not None and at_ms < draft.turn.spoke_ms):
        return
    if isinstance(question, ReadBack) and draft.turn.phase is Phase.DONE:
        _follow_read_back(draft, question, event)
    if not draft.can(Move.PLAYED):
        return
    draft.move(Move.PLAYED)
    if isinstance(question, ReadBack):
        _follow_read_back(draft, question, event)
        return
    if question and question.playback == "playing":
        question = replace(question, playback="played", played_ms=event.at_ms or 0)
        if isinstance(question, Confirmation):
            question = replace(question, heard_ms=min(at_ms or draft.now, draft.now))
        draft.memory = replace(draft.memory, question=question)


def _follow_read_back(draft: Draft, question: ReadBack, event: Played) -> None:
    """A reply may be reported sentence by sentence, and the platform may then say something of its own."""
    text, at_ms, languages = event.text, event.at_ms, draft.policy.languages
    if question.playback == "playing" and (text is None or ends_reply(text, question.said, languages)):
        heard_ms = min(at_ms or draft.now, draft.now)
        question = replace(question, playback="played", played_ms=at_ms or 0, heard_ms=heard_ms)
        draft.memory = replace(draft.memory, question=question)
    elif (
        text
        and at_ms
        and at_ms > question.played_ms > 0
        and not holds_question(question.said, text, languages=languages)
    ):
        draft.memory = draft.memory.in_doubt()


def shown(draft: Draft) -> None:
    was_playing = draft.can(Move.PLAYED)
    played(draft, Played(at_ms=draft.now))
    if was_playing and isinstance(question := draft.memory.question, Confirmation | ReadBack):
        heard_ms = draft.now + reading_time_ms(question.wording, draft.policy.languages)
        draft.memory = replace(draft.memory, question=replace(question, heard_ms=heard_ms))


def speech_started(draft: Draft, event: SpeechStarted) -> None:
    draft.memory = _with_speech(draft.memory, event.at_ms)
    if answered := draft.turn.answered:
        draft.turn = replace(
            draft.turn, answered=replace(answered, speech_ms=max(answered.speech_ms, event.at_ms))
        )
    if draft.turn.phase is Phase.SETTLING or answered:
        draft.turn = replace(draft.turn, before=_with_speech(draft.turn.before, event.at_ms))


def _with_speech(memory: Memory, at_ms: int) -> Memory:
    question = memory.question
    return replace(memory, question=question and replace(question, speech_ms=max(question.speech_ms, at_ms)))
