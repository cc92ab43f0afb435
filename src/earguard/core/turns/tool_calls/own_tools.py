"""Tools that earguard runs itself. The platform's history never shows them, so the session does."""

from msgspec.structs import replace

from earguard.core.envelope import AgentMessage, ContentSegment, Origin
from earguard.core.messages import ToolSpec, tool_name
from earguard.core.policy import Policy
from earguard.core.turns.events import ToolsDone
from earguard.core.turns.history.exchanges import History
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import Ran, State

MOST_ROUNDS = 5
_ROUNDS_KEPT = 20
_NO_RESULT = '{"error": "The tool gave no result."}'


def with_own_tools(policy: Policy, request: Request) -> Request:
    own: dict[str, ToolSpec] = {
        name: {
            "name": name,
            "description": rule.description,
            "parameters": rule.parameters or {"type": "object", "properties": {}},
        }
        for name, rule in policy.tools.items()
        if rule.is_own
    }
    if not own:
        return request
    theirs = (tool for tool in request.tools if tool_name(tool) not in own)
    return replace(request, tools=(*theirs, *({"type": "function", "function": f} for f in own.values())))


def note_ran(state: State, done: ToolsDone) -> State:
    results = {result.call.id: result for result in done.results}
    released = tuple(
        replace(entry, status=result.status, has_result=result.text is not None)
        if (result := results.get(entry.proposal.call.id))
        else entry
        for entry in state.released
    )
    segments = tuple(
        ContentSegment(
            result.call.name,
            Origin.TOOL_RESULT,
            _NO_RESULT if result.text is None else result.text,
            metadata={"tool": result.call.name, "call_id": result.call.id},
        )
        for result in done.results
    )
    reply = AgentMessage("", tuple(result.call for result in done.results), segments)
    history = History(done.request, state.app_texts)
    ran = Ran(done.turn_id, history.keys()[-1], reply)
    return replace(state, released=released, ran=(*state.ran, ran)[-_ROUNDS_KEPT:])


def restore_ran(history: History, state: State, joined_turn_id: str | None) -> None:
    """Put each round back into the latest exchange that has its turn's words."""
    if not state.ran:
        return
    exchanges = dict(zip(history.keys(), history.earlier, strict=False))
    for ran in reversed(state.ran):
        if exchange := history.live if ran.turn_id == joined_turn_id else exchanges.get(ran.exchange):
            exchange.replies.insert(0, ran.reply)
