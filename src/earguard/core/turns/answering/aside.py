"""A request beside the conversation, such as for its topic, or for a sentence to fill a wait.

It is answered from a copy of the session that is then thrown away. So it is masked and steered like a turn,
but can't take a caller's yes, drop a question, or come between a call and its result.
"""

from msgspec.structs import replace

from earguard.core.messages import tool_name
from earguard.core.policy import Policy
from earguard.core.turns.request import Request
from earguard.core.turns.session.state import State


def state_for_aside(state: State) -> State:
    return replace(state, speakers={})


def with_aside_tools(policy: Policy, request: Request) -> Request:
    """None that the session would have to remember: no yes could confirm one, and no result would be kept."""
    barred = {name for name, rule in policy.tools.items() if rule.is_own or rule.effect == "irreversible"}
    tools = (tool for tool in request.tools if tool_name(tool) not in barred)
    return replace(request, tools=tuple(tools))
