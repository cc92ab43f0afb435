"""What the guard did with a turn, in words."""

from collections.abc import Iterator

from earguard.core.envelope import Task
from earguard.core.turns.session.record import ToolDecision, TurnRecord


def findings(record: TurnRecord) -> Iterator[tuple[str, str]]:
    """Pairs of a label and its detail."""
    yield "routed", f"{record.task} ({record.route_reason})"
    if record.kinds_masked:
        yield "masked", ", ".join(record.kinds_masked)
    if record.lines_dropped:
        lines = "1 line" if record.lines_dropped == 1 else f"{record.lines_dropped} lines"
        if record.task is Task.READ_ALOUD:
            yield "screened", f"{lines} read out, but kept from the model in later turns"
        else:
            yield "dropped", f"{lines} of injected instructions"
    for decision in record.tool_decisions:
        yield decision.verdict, _tool_detail(decision)
    if record.result != "ok":
        yield "stopped", record.result


def _tool_detail(decision: ToolDecision) -> str:
    if decision.verdict == "held":
        return f"{decision.tool}, until you say yes"
    return f"{decision.tool} ({decision.reason})" if decision.reason else decision.tool
