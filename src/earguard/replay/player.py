"""Playing calls: each request goes to the guard, and the recording goes on whatever the guard did."""

import asyncio
import logging
from collections.abc import Iterable, Iterator

from earguard.core.envelope import Task, ToolCall
from earguard.core.messages import MESSAGES_KEPT, Message, ToolSpec, assistant_message, tool_name
from earguard.core.pii import mask
from earguard.core.policy import Policy
from earguard.core.replies import Reason
from earguard.core.text.packs.language import phrase
from earguard.core.tools import Denial, status_of
from earguard.core.tools.arguments import check_schema, parse_arguments
from earguard.core.tools.denial import Objection
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import Confirmation, ReadBack
from earguard.guard import Guard
from earguard.guard.errors import whereabouts
from earguard.replay.findings import Replayed
from earguard.replay.line import Line, for_replay
from earguard.replay.notes import Notes, RequestOutcome
from earguard.replay.recordings.call import Call
from earguard.replay.script import RecordedReply, RecordedTurn, Script
from earguard.terminal_text import printable

_BREAKDOWNS = (Reason.UPSTREAM_ERROR, Reason.UPSTREAM_TIMEOUT, Reason.STORE_ERROR, Reason.INTERNAL_ERROR)


class _BreakdownError(Exception):
    pass


def replay(calls: Iterable[Call], policy: Policy | None = None) -> Iterator[Replayed]:
    """What the guard would have changed in each call. It opens no connection and writes nothing."""
    policy, line = policy or Policy(), Line()
    line.connect(Guard(for_replay(policy), line))
    # With no handler at all, the guard's warnings would go to standard error. The findings hold them.
    logger, silence = logging.getLogger("earguard"), logging.NullHandler()
    logger.addHandler(silence)
    with asyncio.Runner() as runner:
        try:
            for call in calls:
                yield runner.run(play(call, policy, line))
        finally:
            runner.run(line.guard.close())
            logger.removeHandler(silence)


async def play(call: Call, policy: Policy, line: Line) -> Replayed:
    """Play one call on a line whose guard has `for_replay(policy)`."""
    notes, error = Notes(policy), None
    line.pick_up(call.started_ms)
    try:
        await _Player(call, policy, line, notes).play()
    except Exception as fault:
        # Another exception's message might quote the caller.
        cause = fault if isinstance(fault, _BreakdownError) else whereabouts(fault)
        error = f"the replay broke down in turn {notes.counts.caller_turns} ({cause})"
    await line.hang_up()
    call_id = mask(printable(call.id), custom=policy.kinds)
    return Replayed(call_id, printable(call.place), notes.counts, notes.findings, error)


class _Player:
    def __init__(self, call: Call, policy: Policy, line: Line, notes: Notes) -> None:
        self._script, self._context = Script(call.messages), call.context
        self._line, self._notes = line, notes
        self._tools = _with_those_called(tuple(map(self._as_it_was, call.tools)), self._script, policy)
        self._history: list[Message] = []
        # The guard's turn, and how many of its decisions on tools have been seen.
        self._decided = "", 0

    async def play(self) -> None:
        for turn in self._script.turns:
            self._forget_old_turns()
            await self._play_turn(turn)

    def _as_it_was(self, tool: ToolSpec) -> ToolSpec:
        """A call that worked and doesn't fit the definition was made under another, which is unknown."""
        function, outdated = tool.get("function", {}), 0
        for call in self._script.calls_of(function.get("name")):
            try:
                check_schema(parse_arguments(call.arguments), function.get("parameters"))
            except Objection as objection:
                is_misfit = objection.reason is Denial.INVALID_ARGUMENTS
                outdated += is_misfit and status_of(self._script.results.get(call.id, "")) == "succeeded"
        self._notes.counts.tool_calls_outdated += outdated
        return {**tool, "function": {**function, "parameters": None}} if outdated else tool

    async def _play_turn(self, turn: RecordedTurn) -> None:
        self._history += turn.inputs
        answers = turn.answers
        if not answers or answers[-1].calls:
            # The guard still reads the last words or results, though nothing answered them.
            answers = [*answers, RecordedReply()]
        self._notes.turn_began(turn, self._context)
        for index, answer in enumerate(answers):
            outcome = await self._ask(answer.text, answer.calls)
            if index == 0 and turn.words:
                self._notes.routed(outcome)
            if outcome.record.task is not Task.DIALOGUE and index == 0:
                # The model had no say in this turn, so its answers only fill the history.
                for unheard in answers:
                    self._remember(unheard.text, unheard.calls)
                break
            self._notes.replied(answer.text, outcome)
            if answer.calls:
                await self._play_calls(answer, outcome)
            else:
                # A platform would hold what was heard, and a yes counts only after that.
                is_reworded = outcome.record.result == "ok" and answer.text
                self._remember(outcome.speech if is_reworded else answer.text, [])
        if outcome.question and not isinstance(outcome.question, ReadBack):
            # The caller's next words answer the recorded agent, not a question of earguard's.
            await self._line.interrupt()
        self._notes.turn_ended(turn)

    async def _play_calls(self, answer: RecordedReply, outcome: RequestOutcome) -> None:
        """Make the calls again until each is released or refused, as a model would that was put off."""
        text, waiting = answer.text, answer.calls
        self._notes.called(waiting, self._script.results)
        if not outcome.decisions:
            # The gate stopped the words, so the calls after them haven't been looked at.
            outcome = await self._ask("", waiting)
        while waiting:
            if isinstance(question := outcome.question, Confirmation) and outcome.decisions:
                self._notes.questioned(question.proposals[0])
                yes = phrase("yes", outcome.language or self._line.guard.policy.language)
                self._history += [Message("assistant", outcome.speech), Message("user", yes)]
                text, outcome = "", await self._ask("", waiting)
            released = [call for call in waiting if call.id in outcome.released]
            if not released:
                self._notes.refused(waiting, outcome)
                self._remember(text, waiting)
                return
            self._remember(text, released)
            text, waiting = "", [call for call in waiting if call not in released]
            if waiting:
                outcome = await self._ask("", waiting)

    async def _ask(self, text: str, calls: list[ToolCall]) -> RequestOutcome:
        messages = Message("system", self._script.prompt), *self._history
        request = Request(messages, self._tools, self._context, commit="now")
        speech, released = await self._line.ask(request, text, calls)
        state = await self._line.state()
        speaker = state.speakers.get("")
        # A step that fails is never saved, so the session still shows an earlier request.
        if speaker is None or speaker.turn.mark.depth != len(self._history):
            raise _BreakdownError(Reason.INTERNAL_ERROR)
        record = speaker.turn.record
        if record.result in _BREAKDOWNS:
            raise _BreakdownError(record.result)
        seen = self._decided[1] if self._decided[0] == record.turn_id else 0
        self._decided = record.turn_id, len(record.tool_decisions)
        outcome = RequestOutcome(speech, released, self._line.was_asked, record.tool_decisions[seen:], state)
        self._notes.screened(outcome)
        return outcome

    def _remember(self, text: str, calls: list[ToolCall]) -> None:
        if text or calls:
            self._history.append(assistant_message(text, calls))
        results = self._script.results
        self._history += [Message("tool", results[c.id], tool_call_id=c.id) for c in calls if c.id in results]

    def _forget_old_turns(self) -> None:
        history = self._history
        if len(history) > MESSAGES_KEPT:
            recent = range(len(history) - MESSAGES_KEPT, len(history))
            del history[: next((index for index in recent if history[index].role == "user"), 0)]


def _with_those_called(tools: tuple[ToolSpec, ...], script: Script, policy: Policy) -> tuple[ToolSpec, ...]:
    """Exports leave definitions out, yet a tool that the model called must have been offered to it."""
    names = {call.name for turn in script.turns for answer in turn.answers for call in answer.calls}
    missing = sorted(names.difference(map(tool_name, tools)))
    schemas = {name: rule.parameters for name, rule in policy.tools.items()}
    functions = ({"name": name, "parameters": schemas.get(name)} for name in missing)
    return *tools, *({"type": "function", "function": function} for function in functions)
