"""Asking about an irreversible call, and judging whether the answer was a yes that was really given."""

from msgspec.structs import replace

from earguard.core.envelope import Task
from earguard.core.routing.verdicts.assessment import speaks_of_danger
from earguard.core.tools import Consent, speaking_time_ms
from earguard.core.turns.draft import Draft
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import Confirmation, Proposal
from earguard.core.turns.tool_calls.hearing import answer_to, has_expired, reading_time_ms, was_heard
from earguard.core.turns.tool_calls.release import (
    drop_held,
    release_held,
    release_once_audited,
    release_when_certain,
)
from earguard.core.turns.tool_calls.standing import with_terms

# An unclear answer gets the question once more. A yes that came too early gets more chances.
_MOST_ASKS = {Consent.UNCLEAR: 2, Consent.YES: 4, Consent.OTHER: 0}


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
    proposals = with_terms(draft.policy, tuple(replace(each, read_back="") for each in proposals))
    draft.await_answer(Confirmation(proposals, draft.spoken, ends_ms, times_asked, read_ms))
    draft.note_tool(proposals[0].call.name, "held")
    draft.end_reply("clarify")


def answer_confirmation(draft: Draft, question: Confirmation, request: Request, history: History) -> bool:
    """Act on the speaker's answer. False means the call is dropped and the words are a new turn."""
    proposal, languages = question.proposals[0], draft.policy.languages
    expired = has_expired(draft, question)
    rule = draft.policy.tools.get(proposal.call.name)
    answer = Consent.OTHER
    if rule and not expired and draft.turn.record.task is Task.DIALOGUE:
        answer = answer_to(history, proposal.question, languages)

    if answer is Consent.YES and was_heard(draft, question, request, history):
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
    draft.turn = replace(draft.turn, unconfirmed=question.proposals)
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
    turn, question = draft.turn, draft.turn.answered or draft.turn.before.question
    in_doubt = question is not None and question.is_in_doubt(turn.mark.at_ms)
    if not (in_doubt and any(proposal.effect == "irreversible" for proposal in turn.held)):
        return False
    draft.turn = replace(turn, held=(), queued=(), consented=False, before=turn.before.in_doubt())
    draft.note(task=Task.CLARIFY, route_reason="not_heard")
    ask_to_confirm(draft, (*turn.held, *turn.queued), times_asked=2)
    return True
