"""Asking about an irreversible call, and judging whether the answer was a yes that was really given."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.routing.verdicts.assessment import speaks_of_danger
from earguard.core.text.digest import bare
from earguard.core.text.speech_tags import without_labels
from earguard.core.tools import Consent, holds_question, judge_answer, speaking_time_ms
from earguard.core.turns.draft import Draft
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import Confirmation, Proposal
from earguard.core.turns.tool_calls.release import (
    drop_held,
    release_held,
    release_once_audited,
    release_when_certain,
)
from earguard.core.turns.tool_calls.standing import with_terms

# An unclear answer gets the question once more. A yes that came too early gets more chances.
_MOST_ASKS = {Consent.UNCLEAR: 2, Consent.YES: 4, Consent.OTHER: 0}
_SENTENCE_END = re.compile(r"[.?!]\s|[。？！]")
_ENDING_CHARS, _SAME_ENDING = 16, 0.8
_CLOSING_MARKS = " \n.?!…。？！"
# The quickest reader takes a question in at three times the speed of speech, and needs a moment to react.
_READING_SPEED, _REACTION_MS = 3, 250


def reading_time_ms(question: str, languages: Sequence[str]) -> int:
    return _REACTION_MS + speaking_time_ms(question, languages=languages) // _READING_SPEED


def ask_to_confirm(draft: Draft, proposals: tuple[Proposal, ...], times_asked: int = 1) -> None:
    languages = draft.policy.languages
    already_said = speaking_time_ms(draft.spoken, languages=languages)
    draft.say(proposals[0].question)
    if times_asked == 1:
        draft.say_phrase("yes_or_no")
    # Words that the model said first may have been playing since the request arrived.
    whole = speaking_time_ms(draft.spoken, languages=languages)
    ends_ms = max(draft.turn.mark.at_ms + whole, draft.now + whole - already_said)
    read_ms = draft.now + reading_time_ms(proposals[0].question, languages)
    proposals = with_terms(draft.policy, proposals)
    draft.await_answer(Confirmation(proposals, draft.spoken, ends_ms, times_asked, read_ms))
    draft.note_tool(proposals[0].call.name, "held")
    draft.end_reply("clarify")


def answer_confirmation(draft: Draft, question: Confirmation, request: Request, history: History) -> bool:
    """Act on the speaker's answer. False means the call is dropped and the words are a new turn."""
    proposal, languages = question.proposals[0], draft.policy.languages
    expired = draft.turn.began_ms > question.ends_ms + draft.policy.confirmation_expiry_s * 1000
    rule = draft.policy.tools.get(proposal.call.name)
    answer = Consent.OTHER
    if rule and not expired and draft.turn.record.task is Task.DIALOGUE:
        answer = _answer(history, proposal.question, languages)

    if answer is Consent.YES and _was_heard(draft, question, request, history):
        draft.turn = replace(draft.turn, consented=True, queued=question.proposals[1:])
        draft.note(route_reason="consent")
        release_when_certain(draft, request, (proposal,))
        return True
    if question.times_asked < _MOST_ASKS[answer] and not speaks_of_danger(
        history.live.opening, languages=languages
    ):
        draft.note(task=Task.CLARIFY, route_reason="not_heard" if answer is Consent.YES else "unclear_answer")
        ask_to_confirm(draft, question.proposals, question.times_asked + 1)
        return True
    for dropped in question.proposals:
        draft.note_tool(dropped.call.name, "dropped", "expired" if expired else "no_consent")
    return False


def commit(draft: Draft) -> None:
    if not _ask_again_if_in_doubt(draft):
        release_once_audited(draft)


def audited(draft: Draft, is_stored: bool) -> None:
    if not is_stored:
        drop_held(draft, "audit_error")
        draft.say_phrase("failed")
        draft.end_reply("speak")
    elif not _ask_again_if_in_doubt(draft):
        release_held(draft)


def _ask_again_if_in_doubt(draft: Draft) -> bool:
    """Reports that came during a wait can put the yes in doubt."""
    turn, question = draft.turn, draft.turn.before.question
    in_doubt = question is not None and (question.was_spoken_over or question.speech_ms > turn.mark.at_ms)
    if not (in_doubt and any(proposal.effect == "irreversible" for proposal in turn.held)):
        return False
    draft.turn = replace(turn, held=(), queued=(), consented=False, before=turn.before.in_doubt())
    draft.note(task=Task.CLARIFY, route_reason="not_heard")
    ask_to_confirm(draft, (*turn.held, *turn.queued), times_asked=2)
    return True


def _answer(history: History, question: str, languages: Sequence[str]) -> Consent:
    """Only the very next utterance can consent, even if it never came as a request of its own."""
    between = [exchange.words for exchange in history.since_last_reply() if exchange.words]
    answer = judge_answer(
        without_labels(" ".join([*between, history.live.opening])), question, languages=languages
    )
    return Consent.UNCLEAR if between and answer is Consent.YES else answer


def _was_heard(draft: Draft, question: Confirmation, request: Request, history: History) -> bool:
    answered_ms = draft.turn.began_ms
    if not request.may_consent or answered_ms < question.heard_ms:
        return False
    if answered_ms < question.read_ms and _is_sent_twice(draft, history):
        return False
    said = next((turn.last_words for turn in reversed(history.earlier) if turn.replies), None)
    is_last_said = said is not None and _ends_with_question(said, question, draft.policy.languages)
    if question.playback == "played":
        return not question.was_spoken_over and (question.is_latest if said is None else is_last_said)
    can_estimate = question.playback == "playing" and not request.playback_events
    return can_estimate and is_last_said and answered_ms >= question.ends_ms


def _is_sent_twice(draft: Draft, history: History) -> bool:
    """A request that is said again can be a yes, but it needs no question to prompt it."""
    is_repeat = any(mark.words == draft.turn.mark.words for mark in draft.past[-1:])
    return is_repeat and _answer(history, "", draft.policy.languages) is not Consent.YES


def _ends_with_question(said: str, question: Confirmation, languages: Sequence[str]) -> bool:
    """A platform may add words of its own, such as "Are you still there?", and the yes may be to those."""
    essence = question.proposals[0].essence
    if not holds_question(said, essence, languages=languages):
        return False
    last = _SENTENCE_END.split(said.rstrip(_CLOSING_MARKS))[-1]
    theirs, ours = bare(last), bare(question.said)
    return (
        theirs in ours
        or holds_question(question.said, last, languages=languages)
        or (len(theirs) <= len(ours) and holds_question(last, essence, languages=languages))
        or SequenceMatcher(None, theirs[-_ENDING_CHARS:], ours[-_ENDING_CHARS:]).ratio() > _SAME_ENDING
    )
