"""Stored rows, with their codes put in words."""

from earguard.core.reasons import Why, why, why_call
from earguard.ops.audit.turns import Row


def explained_turn(turn: Row, language: str) -> Row:
    """Its `why` has each thing that was decided, in order."""
    route, result = turn["route_reason"], turn["result"]
    tool = next((call["tool"] for call in turn["tool_decisions"]), "")
    steps = [_step("alert", alert, alert, why(alert, language)) for alert in turn["alerts"]]
    for call in turn["tool_decisions"]:
        tool, verdict, reason = call["tool"], call["verdict"], call.get("reason", "")
        step = _step("tool", verdict, reason or verdict, why_call(tool, verdict, reason, language))
        steps.append(step | {"tool": tool, "hint": call.get("hint", "")})
    # An ordinary end says nothing new, and nor does one for the route's own reason.
    if result not in ("ok", route):
        steps.append(_step("reply", turn["output_action"], result, why(result, language, tool=tool)))
    # That the words were ordinary is worth saying only when nothing else happened.
    if route != "default" or not steps:
        steps.insert(0, _step("task", turn["task"], route, why(route, language, tool=tool)))
    return turn | {"why": steps}


def explained_item(item: Row, turn: Row | None, language: str) -> Row:
    """An item outlives its turn, and then has only the route."""
    if turn:
        return item | {"why": explained_turn(turn, language)["why"]}
    route = item["route_reason"]
    return item | {"why": [_step("task", item["task"], route, why(route, language))]}


def _step(about: str, outcome: str | None, code: str, because: Why) -> Row:
    return {"about": about, "outcome": outcome, "code": code, **because._asdict()}
