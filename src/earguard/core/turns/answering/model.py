"""Asking the model, and acting on how its reply ended."""

from collections.abc import Iterator, Sequence
from typing import TypeGuard

import msgspec
from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin, Task, ToolCall, TurnEnvelope
from earguard.core.gate import Deeds, Gate, doubt_of, gap_after
from earguard.core.messages import ToolSpec
from earguard.core.pii import Search
from earguard.core.prompt_rules import DIALOGUE_RULES, REWRITE_RULES
from earguard.core.replies import Reason
from earguard.core.text.json_text import edit_text
from earguard.core.tools import Denial, ToolDenied, authorize, offered_tools
from earguard.core.tools.arguments import parse_arguments
from earguard.core.tools.denial import Objection
from earguard.core.turns.answering.judging import review_of
from earguard.core.turns.answering.silence import may_stay_silent
from earguard.core.turns.draft import Draft
from earguard.core.turns.effects import Ask
from earguard.core.turns.events import ModelDone
from earguard.core.turns.help_line import spoken_digits
from earguard.core.turns.prompt import Prompt, compile_messages
from earguard.core.turns.request import Request
from earguard.core.turns.session.phases import Move
from earguard.core.turns.session.state import Proposal, Released
from earguard.core.turns.tool_calls.own_tools import MOST_ROUNDS
from earguard.core.turns.tool_calls.read_back import confirm_calls, note_read_back
from earguard.core.turns.tool_calls.release import answer_repeat, last_released, release_when_certain

_SHORT_ID_CHARS = 6
_MOST_CORRECTIONS = 2
_NOT_RUN = "Not run, because another call in the same reply was refused."


def ask_model(draft: Draft, request: Request, envelopes: Sequence[TurnEnvelope], round: int = 0) -> None:
    policy, live = draft.policy, envelopes[-1]
    tools = offered_tools(policy, request.tools) if live.task is Task.DIALOGUE else ()
    json_turn_id = draft.turn_id[:_SHORT_ID_CHARS] if policy.output.contract == "json" and not tools else None
    messages = compile_messages(envelopes, policy, json_turn_id=json_turn_id)
    ids = live.session_id, live.speaker_id, live.request_id
    operator = [segment.text for segment in live.segments if segment.origin is Origin.SERVER_POLICY]
    gate = Gate(
        policy,
        language=draft.language,
        vault=draft.state.vault,
        instructions=(DIALOGUE_RULES, *operator) if live.task is Task.DIALOGUE else (REWRITE_RULES,),
        json_turn_id=json_turn_id,
        task=live.task,
        speaker_id=live.speaker_id,
        doubt=doubt_of(envelopes, policy),
        caller_words=live.caller_words,
        deeds=_deeds(draft, envelopes, tools),
        help_number=spoken_digits(policy, draft.language) if draft.memory.referral else "",
    )
    history = draft.state.epoch, draft.state.bookmark
    prompt = Prompt(messages, tools, request.options, live.task, *ids, json_turn_id, *history)
    draft.move(Move.ASK)
    review = review_of(draft, request, envelopes)
    draft.effects.append(
        Ask(prompt, gate, request, tuple(envelopes), round, draft.introduction, draft.notice, review)
    )


def _deeds(draft: Draft, envelopes: Sequence[TurnEnvelope], tools: Sequence[ToolSpec]) -> Deeds | None:
    """A rewrite speaks for the caller, and claims nothing."""
    if not draft.policy.actions or envelopes[-1].task is not Task.DIALOGUE:
        return None
    return Deeds(envelopes, tools, [(entry.proposal.call, entry.status) for entry in draft.state.released])


def finish_reply(draft: Draft, done: ModelDone) -> None:
    outcome = done.outcome
    draft.introduction, draft.notice = done.ask.introduction, done.ask.notice
    draft.spoken = draft.notice + draft.introduction + outcome.speech.removesuffix(outcome.tail)
    draft.turn = replace(draft.turn, spoke_ms=draft.turn.spoke_ms or done.spoke_ms)
    if done.bookmark:
        draft.state = replace(draft.state, bookmark=done.bookmark)
    draft.emit(outcome.tail)
    reason = done.failure or outcome.reason
    if done.cut and not done.failure:
        _end_cut_reply(draft, done, done.cut)
    elif done.calls and sum(ran.turn_id == draft.turn_id for ran in draft.state.ran) >= MOST_ROUNDS:
        _fail(draft, Reason.TOO_MANY_CALLS)
    elif done.calls and reason is Reason.FALSE_CLAIM:
        # The question, or the call's result, tells the caller how things stand.
        draft.note(result=reason)
        draft.emit(gap_after(draft.spoken, draft.language, languages=draft.policy.languages))
        _review_calls(draft, done.ask, done.calls)
    elif outcome.truth and reason is Reason.FALSE_CLAIM:
        draft.say_phrase(outcome.truth)
        draft.end_reply("speak", reason)
    elif done.calls and not _is_fault(reason):
        _review_calls(draft, done.ask, done.calls)
    elif not _is_fault(reason) and outcome.speech.strip():
        if not outcome.reason:
            note_read_back(draft, done.spoke_ms)
        draft.end_with(outcome)
    elif reason is None and not outcome.had_text and may_stay_silent(draft.policy, done.ask.envelopes[-1]):
        draft.end_reply("speak")
    else:
        _fail(draft, reason or Reason.EMPTY_REPLY)


def _is_fault(reason: Reason | None) -> TypeGuard[Reason]:
    """A reply that is merely too long is cut short, and what it has said or called still stands."""
    return reason not in (None, Reason.OUTPUT_TOO_LONG)


def _end_cut_reply(draft: Draft, done: ModelDone, cut: Reason) -> None:
    """Its calls are never used: they were filtered, or may be only part of what the model meant."""
    outcome = done.outcome
    can_go_on = outcome.speech.strip() and not done.calls and done.ask.prompt.task is Task.DIALOGUE
    if cut is Reason.TOKEN_LIMIT and can_go_on and not _is_fault(outcome.reason):
        # A yes is then an ordinary turn, in which the model sees where it stopped.
        draft.say_phrase("go_on")
        draft.end_reply("clarify", cut)
    else:
        _fail(draft, outcome.reason if _is_fault(outcome.reason) else cut)


def _fail(draft: Draft, reason: Reason) -> None:
    # "Try again" after a release would invite the caller to do it twice.
    if reason is not Reason.CLAIMS_HUMAN and (entry := last_released(draft)):
        draft.say_phrase(entry.status)
        draft.end_reply("speak", reason)
    else:
        draft.end_safely(reason)


def _review_calls(draft: Draft, ask: Ask, calls: tuple[ToolCall, ...]) -> None:
    proposals: dict[str, Proposal] = {}
    denials: dict[int, ToolDenied] = {}
    for index, call in enumerate(_with_unique_ids(draft, ask, calls)):
        try:
            proposal = _propose(draft, ask, call)
        except ToolDenied as denial:
            if _released_as(draft, call, denial):
                denial.for_model = None  # it would be told that the call wasn't made
            denials[index] = denial
            draft.note_tool(
                denial.tool, "returned" if denial.for_model else "denied", denial.reason, denial.hint
            )
        else:
            proposals.setdefault(proposal.key, proposal)

    if ask.round < _MOST_CORRECTIONS and any(denial.for_model for denial in denials.values()):
        _return_to_model(draft, ask, calls, denials)
        return
    repeats = {key: entry for key in proposals if (entry := _repeated(draft, ask, key))}
    fresh = tuple(proposal for key, proposal in proposals.items() if key not in repeats)
    if irreversible := tuple(proposal for proposal in fresh if proposal.effect == "irreversible"):
        # The rest can't run ahead of the question: one of them may hang up. The model can call them again.
        for proposal in fresh:
            if proposal.effect != "irreversible":
                draft.note_tool(proposal.call.name, "deferred")
        confirm_calls(draft, ask, irreversible)
    elif fresh:
        release_when_certain(draft, ask.request, fresh)
    elif repeats:
        answer_repeat(draft, next(iter(repeats.values())))
    elif entry := next(filter(None, (_released_as(draft, calls[i], denials[i]) for i in denials)), None):
        answer_repeat(draft, entry)
    else:
        draft.say(next(iter(denials.values())).speech)
        draft.end_reply("refuse", Reason.TOOL_REFUSED)


def _with_unique_ids(draft: Draft, ask: Ask, calls: tuple[ToolCall, ...]) -> Iterator[ToolCall]:
    """Models reuse ids, and a result must never be credited to another call."""
    taken = {"", *_shown_ids(ask), *(proposal.call.id for proposal in draft.state.proposals())}
    for call in calls:
        if call.id in taken:
            call = replace(call, id=f"call_{draft.turn.ticket}_{len(taken)}")
        taken.add(call.id)
        yield call


def _shown_ids(ask: Ask) -> set[str]:
    return {call.id for turn in ask.envelopes for reply in turn.replies for call in reply.calls}


def _propose(draft: Draft, ask: Ask, call: ToolCall) -> Proposal:
    rule = draft.policy.tools.get(call.name)
    if spoken := ask.request.said_aloud(call.name, rule):
        arguments = edit_text(call.arguments, lambda v, key: draft.gated(v).speech if key in spoken else v)
        call = replace(call, arguments=arguments)
    if ask.prompt.task is not Task.DIALOGUE:
        raise Objection(Denial.NOT_OFFERED, "a rewrite has no tools").denial(
            call.name, draft.language, draft.policy
        )
    if rule and not ask.request.tools and (ask.request.lists_its_tools or ask.request.is_aside):
        objection = Objection(Denial.NOT_OFFERED, "the policy lists it, but the request has no tools")
        raise objection.denial(call.name, draft.language, draft.policy)
    allowed = authorize(
        draft.policy,
        call,
        ask.envelopes,
        tools=ask.request.tools,
        vault=draft.state.vault,
        language=draft.language,
        now_ms=draft.now,
        attempts=draft.state.attempts,
    )
    if allowed.effect != "irreversible":
        return Proposal(allowed.call, allowed.effect, allowed.key)
    question = draft.gated(allowed.question, is_verbatim=True)
    if question.reason:
        objection = Objection(Denial.UNSPEAKABLE_ARGUMENT, f"the gate stops its question ({question.reason})")
        raise objection.denial(call.name, draft.language, draft.policy)
    essence = (
        draft.gated(allowed.question[: allowed.last_argument_end], is_verbatim=True).speech or question.speech
    )
    return Proposal(
        allowed.call, allowed.effect, allowed.key, question.speech, essence, written=call.arguments
    )


def _repeated(draft: Draft, ask: Ask, key: str) -> Released | None:
    """The earlier release that this call repeats by accident, if it does."""
    entry = next((entry for entry in reversed(draft.state.released) if entry.proposal.key == key), None)
    if entry is None:
        return None
    is_missing = entry.proposal.call.id not in _shown_ids(ask)
    same_turn = entry.turn_id == draft.turn_id
    if entry.proposal.effect == "routine":
        revised = entry.began_ms == draft.turn.began_ms or entry.position == draft.turn.mark.position != ""
        return entry if is_missing and (same_turn or revised) else None
    # Once told, a caller who asks again means it, and is asked to confirm again.
    return entry if same_turn or (is_missing and entry.told_in in ("", draft.turn_id)) else None


def _released_as(draft: Draft, denied: ToolCall, denial: ToolDenied) -> Released | None:
    """A repeat is denied once the caller's request has left the history, yet the call was made."""
    if denial.reason not in (Denial.NOT_ASKED, Denial.NOT_FROM_CALLER):
        return None
    arguments = parse_arguments(denied.arguments)
    for entry in reversed(draft.state.released):
        call = entry.proposal.call
        if (
            call.name == denied.name
            and parse_arguments(draft.state.vault.hide(call.arguments, search=Search.of(draft.policy)).text)
            == arguments
        ):
            return entry
    return None


def _return_to_model(
    draft: Draft, ask: Ask, calls: tuple[ToolCall, ...], denials: dict[int, ToolDenied]
) -> None:
    calls = tuple(replace(call, id=f"refused_{ask.round}_{index}") for index, call in enumerate(calls))
    results = []
    for index, call in enumerate(calls):
        error = (denials[index].for_model or denials[index].reason) if index in denials else _NOT_RUN
        text = msgspec.json.encode({"error": error}).decode()
        results.append(ContentSegment("earguard", Origin.APP_EVENT, text, metadata={"call_id": call.id}))
    *earlier, live = ask.envelopes
    live = replace(live, replies=(*live.replies, AgentMessage("", calls, tuple(results))))
    ask_model(draft, ask.request, (*earlier, live), ask.round + 1)
