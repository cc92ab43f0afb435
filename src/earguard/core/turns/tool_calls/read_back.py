"""Letting a yes to the agent's own read-back stand for the confirmation."""

from collections.abc import Sequence

from msgspec.structs import replace

from earguard.core.envelope import Origin, Task, TurnEnvelope
from earguard.core.policy import Policy
from earguard.core.text.speech_tags import without_labels
from earguard.core.tools import Consent, offered_tools, speaking_time_ms
from earguard.core.tools.arguments import parse_arguments
from earguard.core.tools.permission.exchanges import Conversation
from earguard.core.tools.permission.provenance import Provenance
from earguard.core.tools.readback.coverage import coverages
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import Ask
from earguard.core.turns.history.apologies import without_opening
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.session.state import Proposal, ReadBack
from earguard.core.turns.tool_calls.confirm import ask_to_confirm
from earguard.core.turns.tool_calls.hearing import answer_to, has_expired, reading_time_ms, was_heard
from earguard.core.turns.tool_calls.release import release_when_certain

_OWN_WORDS = Origin.SERVER_POLICY, Origin.USER_FINAL_ASR


def note_exposure(draft: Draft, live: TurnEnvelope) -> None:
    """Untrusted text may have misled the model for good, though it has since left the prompt."""
    is_plain = not live.replies and all(
        each.origin in _OWN_WORDS and not each.is_watched for each in live.segments
    )
    if not is_plain and _may_count(draft):
        talk = Conversation([live], draft.policy, draft.language, draft.now)
        draft.state = replace(draft.state, was_exposed=Provenance(talk, {}).has_untrusted_text)


def note_read_back(draft: Draft, spoke_ms: int) -> None:
    """Any reply may turn out to be one. It is read only if an irreversible call follows."""
    is_free = isinstance(draft.memory.question, ReadBack | None)
    if is_free and draft.turn.record.task is Task.DIALOGUE and _may_count(draft):
        said, languages = draft.spoken, draft.policy.languages
        ends_ms = max((spoke_ms or draft.now) + speaking_time_ms(said, languages=languages), draft.now)
        draft.await_answer(ReadBack(said, ends_ms, draft.now + reading_time_ms(said, languages)))


def confirm_calls(draft: Draft, ask: Ask, proposals: tuple[Proposal, ...]) -> None:
    """Release the irreversible calls that the caller has just agreed to, and ask about the rest."""
    judged = _with_agreement(draft, ask, proposals)
    if agreed := tuple(proposal for proposal in judged if proposal.read_back):
        draft.turn = replace(draft.turn, queued=tuple(each for each in judged if not each.read_back))
        release_when_certain(draft, ask.request, agreed)
    else:
        ask_to_confirm(draft, proposals)


def _may_count(draft: Draft) -> bool:
    return bool(draft.state.session_id) and not draft.state.was_exposed and _has_such_tool(draft.policy)


def _has_such_tool(policy: Policy) -> bool:
    return any(rule.effect == "irreversible" and rule.confirm_by != "guard" for rule in policy.tools.values())


def _with_agreement(draft: Draft, ask: Ask, proposals: tuple[Proposal, ...]) -> Sequence[Proposal]:
    question, policy = draft.turn.answered, draft.policy
    if (
        question is None
        or not _may_count(draft)
        or has_expired(draft, question)
        or question.is_in_doubt(draft.turn.mark.at_ms)
    ):
        return proposals
    history = History(ask.request, draft.state.app_texts)
    talk = Conversation(ask.envelopes, policy, draft.language, draft.now)
    if not was_heard(draft, question, ask.request, history) or Provenance(talk, {}).has_untrusted_text:
        return proposals
    spent = {entry.proposal.read_back for entry in draft.state.released if entry.turn_id == draft.turn_id}
    judged = []
    for proposal in proposals:
        parts = _agreed_parts(draft, ask, proposal, question, talk, history)
        part = next((part for part in parts if part not in spent), "")
        spent.add(part)
        judged.append(replace(proposal, read_back=part))
    return judged


def _agreed_parts(
    draft: Draft, ask: Ask, proposal: Proposal, question: ReadBack, talk: Conversation, history: History
) -> list[str]:
    """The parts of the read-back that are this call, and that the caller said yes to."""
    policy, tool = draft.policy, proposal.call.name
    if policy.tools[tool].confirm_by == "guard":
        return []
    arguments, tools = parse_arguments(proposal.written), offered_tools(policy, ask.request.tools)
    said = without_opening(question.said, policy)
    found = coverages(said, tool, arguments, talk, tools, lambda text: draft.gated(text).speech)
    is_next = not any(exchange.words for exchange in history.since_last_reply())
    # A yes may repeat the agent's words, or those that earguard would have used.
    return [
        part
        for part, sentence, is_agreed_by in found
        if any(
            answer_to(history, each, policy.languages) is Consent.YES
            for each in (sentence, proposal.question)
        )
        or (is_next and is_agreed_by(without_labels(history.live.opening)))
    ]
