"""Answering a request: joining or starting a turn, then doing its task."""

from msgspec.structs import replace

from earguard.core.envelope import Origin, Task
from earguard.core.pii import mask_for_log
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.turns.alerts import note_alerts
from earguard.core.turns.answering.arrival import (
    Arrival,
    classify,
    extends,
    is_same_utterance,
    mark_of,
    repeats,
)
from earguard.core.turns.answering.aside import with_aside_tools
from earguard.core.turns.answering.interrupt import may_interrupt, supersede
from earguard.core.turns.answering.judging import clear_reading, consult_judge
from earguard.core.turns.answering.model import ask_model
from earguard.core.turns.answering.notices import give_notice
from earguard.core.turns.context import AppContext
from earguard.core.turns.draft import Draft, Transition
from earguard.core.turns.effects import Begin, Cancel, Effect
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.history.reader import Reader
from earguard.core.turns.history.utterance import GO_ON
from earguard.core.turns.request import Request
from earguard.core.turns.screen import Screened
from earguard.core.turns.session.phases import Move, Phase
from earguard.core.turns.session.record import TurnRecord
from earguard.core.turns.session.state import (
    Clarification,
    Confirmation,
    Mark,
    Memory,
    ReadBack,
    Speaker,
    State,
    Turn,
)
from earguard.core.turns.tool_calls.confirm import answer_confirmation, ask_to_confirm
from earguard.core.turns.tool_calls.own_tools import restore_ran, with_own_tools
from earguard.core.turns.tool_calls.pending import with_unconfirmed
from earguard.core.turns.tool_calls.read_back import note_exposure
from earguard.core.turns.tool_calls.release import answer_repeat, last_released, note_results

_MARKS_KEPT = 24
_NO_CONTEXT = AppContext()


def answer_request(
    policy: Policy, state: State, request: Request, now: int, arrived_ms: int | None = None
) -> Transition:
    if state.context != _NO_CONTEXT:
        request = replace(request, context=state.context.updated(request.context))
    history = History(request, state.app_texts)
    state = note_results(state, history.results, policy.languages)
    mark = mark_of(request, history, now)
    speaker = state.speakers.get(request.speaker_id)
    arrival = classify(speaker, mark, history) if speaker else Arrival.NEW
    if arrival is Arrival.STALE:
        return state, []

    joins = arrival in (Arrival.RETRY, Arrival.RESULTS)
    restore_ran(history, state, speaker.turn.record.turn_id if speaker and joins else None)
    if speaker and joins:
        arrival = Arrival.RESULTS if history.continues else arrival
        draft = Draft(policy, state, request.speaker_id, speaker, now)
        _join(draft, request, mark, arrival)
    else:
        draft = _start(policy, state, request, history, mark, arrival, arrived_ms or now)
    question = draft.memory.question

    with_tools = with_aside_tools if request.is_aside else with_own_tools
    reader = Reader(policy, draft.state, with_tools(policy, request), draft.memory, now)
    draft.state = reader.read(history, draft.turn_id, draft.turn.record.request_id)
    if reader.before is not draft.memory:
        # Earlier words are read only once, so a retry or a ruling must start from what they left.
        draft.turn = replace(draft.turn, before=replace(reader.before, question=draft.turn.before.question))
    draft.memory = reader.memory
    _note_inputs(draft, reader, history, keep_route=arrival is Arrival.RESULTS)
    note_alerts(draft, history, reader.decisions, speaker.turn if speaker else None)
    draft.effects.append(Begin(draft.turn_id, draft.language, draft.turn.record))

    words = None if history.continues else history.live.words
    if words is not None and not draft.turn.sent:
        draft.turn = replace(draft.turn, answered=question if isinstance(question, ReadBack) else None)
    is_answered = (
        _follow_release(draft, arrival)
        or (words is not None and consult_judge(draft, request, reader.decision, words))
        or (
            words is not None
            and isinstance(question, Confirmation)
            and answer_confirmation(draft, question, request, history)
        )
    )
    if not is_answered:
        give_notice(draft, history)
        _do_task(draft, replace(request, tools=reader.tools), reader)
    return draft.done()


def _follow_release(draft: Draft, arrival: Arrival) -> bool:
    """After a release, some requests are answered from the call's status, without the model."""
    released = last_released(draft)
    if released is None:
        return False
    if draft.turn.queued and arrival is not Arrival.RETRY:
        draft.say_phrase(released.status)
        ask_to_confirm(draft, draft.turn.queued)
    elif not released.has_result:
        draft.say_phrase(released.status)
        draft.end_reply("speak")
    elif arrival is Arrival.RETRY and released.turn_id == draft.turn_id:
        answer_repeat(draft, released)
    else:
        return False
    return True


def _join(draft: Draft, request: Request, mark: Mark, arrival: Arrival) -> None:
    turn = draft.turn
    if turn.ticket != request.ticket:
        draft.effects.append(Cancel(turn.ticket))
    draft.move(Move.JOIN, ticket=request.ticket, held=(), mark=replace(turn.mark, depth=mark.depth))
    if arrival is Arrival.RETRY and not turn.sent:
        draft.memory = turn.before
        draft.note(tool_decisions=())


def _start(
    policy: Policy,
    state: State,
    request: Request,
    history: History,
    mark: Mark,
    arrival: Arrival,
    began_ms: int,
) -> Draft:
    now, speaker = mark.at_ms, state.speakers.get(request.speaker_id)
    effects: list[Effect] = []
    for speaker_id, other in state.speakers.items():
        if may_interrupt(policy, request.speaker_id, speaker_id):
            old = Draft(policy, state, speaker_id, other, now)
            supersede(old)
            if history.live.words is None:
                old.memory = old.memory.in_doubt()
            elif speaker_id != request.speaker_id and (question := old.memory.question):
                old.memory = replace(old.memory, question=replace(question, is_latest=False))
            state, ended = old.done()
            effects += ended

    memory, past = Memory(), tuple[Mark, ...]()
    if speaker:
        memory, past = state.speakers[request.speaker_id].memory, (*speaker.past, speaker.turn.mark)
        if arrival is Arrival.REVISION:
            memory, began_ms = speaker.turn.before, speaker.turn.began_ms
            # A no doesn't become a yes by being transcribed again.
            is_same_answer = speaker.turn.consented or extends(speaker.turn, history)
            if isinstance(memory.question, Confirmation | ReadBack) and not is_same_answer:
                memory = memory.in_doubt()
        elif mark.position and mark.position == speaker.turn.mark.position:
            # These words replace the last ones in the history, so they may be older than the question.
            memory = memory.in_doubt()
        elif mark.position and not mark.platform_id and any(repeats(old_mark, mark) for old_mark in past):
            memory = memory.in_doubt()

    ids = state.session_id, request.ticket, request.request_id or request.ticket, request.speaker_id
    record = TurnRecord(*ids, now, policy.version, Task.DIALOGUE, "")
    turn = Turn(request.ticket, Phase.ROUTING, mark, record, memory, began_ms, len(history.bare_opening))
    if speaker and is_same_utterance(speaker.turn, mark, arrival):
        turn = replace(turn, raised=speaker.turn.raised, is_counted=speaker.turn.is_counted)
    if speaker and speaker.turn.phase is Phase.CALLING and (history.live.words is None or history.continues):
        # Tool results came back with a message from the app after them, or in another agent's history.
        turn = replace(turn, sent=speaker.turn.sent, queued=speaker.turn.queued)
    draft = Draft(policy, state, request.speaker_id, Speaker(turn, memory, past[-_MARKS_KEPT:]), now)
    draft.effects = effects
    return draft


def _note_inputs(draft: Draft, reader: Reader, history: History, *, keep_route: bool) -> None:
    live, decision = reader.envelopes[-1], reader.decision
    segments = [*live.segments, *(result for reply in live.replies for result in reply.results)]
    screened = [segment for segment in segments if isinstance(segment, Screened)]
    origins = {segment.origin for segment in segments}
    if history.live.words is not None:
        origins.add(Origin.USER_FINAL_ASR)
    draft.note(
        task=decision.task,
        route_reason=draft.turn.record.route_reason if keep_route else decision.reason,
        source_types=tuple(sorted(origins)),
        kinds_masked=tuple(sorted({*decision.kinds, *(kind for s in screened for kind in s.kinds)})),
        lines_dropped=sum(segment.lines_dropped for segment in screened),
        lines_watched=sum(segment.lines_watched for segment in screened),
    )
    if draft.policy.audit.keep_text and history.live.words is not None:
        words = history.live.words if decision.text is None else decision.text
        asked = history.earlier[-1].agent_said if history.earlier else ""
        draft.note(
            caller_text=mask_for_log(
                words, asked=asked, custom=draft.policy.kinds, languages=draft.policy.languages
            )
        )


def _do_task(draft: Draft, request: Request, reader: Reader) -> None:
    decision, question = reader.decision, draft.memory.question
    draft.introduction = decision.introduction
    if decision.task in (Task.READ_ALOUD, Task.REWRITE) and not decision.quoted.strip():
        draft.say_phrase("nothing_to_read")
        draft.end_reply("clarify")
    elif decision.task is Task.READ_ALOUD or decision.reason == GO_ON:
        if not clear_reading(draft, request, decision.quoted, decision.task):
            draft.read_out(decision.quoted, decision.task)
    elif decision.task in (Task.DIALOGUE, Task.REWRITE):
        if decision.introduction:
            draft.emit(draft.gated(decision.introduction, is_verbatim=True).speech)
        note_exposure(draft, reader.envelopes[-1])
        ask_model(draft, request, with_unconfirmed(reader.envelopes, draft.turn.unconfirmed))
    elif isinstance(question, Clarification):
        draft.await_answer(question)
        draft.say(question.asked)
        draft.end_reply("refuse" if question.refused else "clarify")
    else:
        is_named = decision.reason in tuple(Reason)
        draft.end_safely(Reason(decision.reason) if is_named else Reason.TASK_NOT_ALLOWED)
