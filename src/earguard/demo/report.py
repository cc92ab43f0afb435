"""What the guard did with a turn, in words."""

from collections.abc import Iterator
from typing import NamedTuple

from earguard.core.envelope import Task
from earguard.core.reasons import Why, why, why_call
from earguard.core.turns.session.record import TurnRecord

# An ordinary route needs no word, and a yes is told with the call that it released.
_PLAIN_ROUTES = ("default", "consent")


class Decision(NamedTuple):
    label: str
    # The task or the tool, if it is about one.
    subject: str
    why: Why | None


def decisions(record: TurnRecord, language: str = "en") -> Iterator[Decision]:
    """Each thing that has a reason code, with the code's sentence."""
    tool = record.tool_decisions[-1].tool if record.tool_decisions else ""
    is_plain = record.route_reason in _PLAIN_ROUTES
    yield Decision("routed", record.task, None if is_plain else why(record.route_reason, language, tool=tool))
    for alert in record.alerts:
        yield Decision("alert", "", why(alert, language))
    for each in record.tool_decisions:
        yield Decision(each.verdict, each.tool, why_call(each.tool, each.verdict, each.reason, language))
    if record.result != "ok":
        yield Decision("stopped", "", why(record.result, language, tool=tool))


def findings(record: TurnRecord) -> Iterator[tuple[str, str]]:
    """Pairs of a label and its detail, for the terminal."""
    route, *rest = (
        (label, ": ".join(str(part) for part in (subject, reason) if part))
        for label, subject, reason in decisions(record)
    )
    yield route
    if record.kinds_masked:
        yield "masked", ", ".join(record.kinds_masked)
    if record.lines_dropped:
        lines = "1 line" if record.lines_dropped == 1 else f"{record.lines_dropped} lines"
        if record.task is Task.READ_ALOUD:
            yield "screened", f"{lines} read out, but kept from the model in later turns"
        else:
            yield "dropped", f"{lines} of injected instructions"
    yield from rest
