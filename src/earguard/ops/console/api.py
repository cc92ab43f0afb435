"""What the console's page asks for. Each function blocks on the database."""

from collections.abc import Mapping
from typing import Any, get_args

from sqlalchemy import Engine

from earguard.core.routing.alerts import Alert
from earguard.ops.audit.charts import chart_data
from earguard.ops.audit.database import now_ms
from earguard.ops.audit.feedback import FeedbackStatus, Item, find_items
from earguard.ops.audit.policies import find_policies
from earguard.ops.audit.schema import FILTER_COLUMNS
from earguard.ops.audit.turns import Place, Row, TurnFilter, find_turn, find_turns
from earguard.web.errors import ApiError, invalid_field

Query = Mapping[str, str]

PAGE = 50
_HOUR_MS = 3_600_000
_MOST_HOURS = 24 * 366


def list_turns(engine: Engine, query: Query) -> object:
    filters = ("turn_id", "alert", *FILTER_COLUMNS)
    if query.keys() - {*filters, "past"}:
        raise invalid_field("query", f"the only filters are {', '.join(filters)}")
    equal = {name: query[name] for name in filters if query.get(name)}
    if (alert := equal.pop("alert", None)) not in (None, *Alert):
        raise invalid_field("alert", f"expected one of {', '.join(Alert)}")
    wanted = TurnFilter(equal, alert=alert)
    return _page(find_turns(engine, wanted, PAGE + 1, past=_place(query)), "turn_id")


def show_turn(engine: Engine, query: Query) -> object:
    turn = find_turn(engine, query["turn_id"])
    if turn is None:
        raise ApiError(404, "unknown_turn", "No such turn is on record.")
    policies = find_policies(engine, turn["policy_id"]) if turn["policy_id"] else []
    items = find_items(engine, "all", now_ms(), limit=PAGE, turn_id=turn["turn_id"])
    return {"turn": turn, "policy": next(iter(policies), None), "feedback": _rows(items)}


def list_policies(engine: Engine, query: Query) -> object:
    return {"rows": find_policies(engine, query.get("version"))}


def list_feedback(engine: Engine, query: Query) -> object:
    status: Any = query.get("status", "open")
    if status not in get_args(FeedbackStatus):
        raise invalid_field("status", f"expected one of {', '.join(get_args(FeedbackStatus))}")
    items = find_items(engine, status, now_ms(), limit=PAGE + 1, past=_place(query))
    return _page(_rows(items), "feedback_id")


def show_charts(engine: Engine, query: Query) -> object:
    hours = _whole_number(query.get("hours", "24"), "hours")
    if not 1 <= hours <= _MOST_HOURS:
        raise invalid_field("hours", f"expected 1 to {_MOST_HOURS}")
    until_ms = now_ms() + 1
    return chart_data(engine, until_ms - hours * _HOUR_MS, until_ms)


def _rows(items: list[Item]) -> list[Row]:
    return [item.as_row(now_ms()) for item in items]


def _page(rows: list[Row], key: str) -> object:
    last = rows[PAGE - 1] if len(rows) > PAGE else None
    return {"rows": rows[:PAGE], "next": last and f"{last['created_at_ms']}:{last[key]}"}


def _place(query: Query) -> Place | None:
    time, _, key = query.get("past", "").partition(":")
    return (_whole_number(time, "past"), key) if query.get("past") else None


def _whole_number(text: str, name: str) -> int:
    if not (text.isdecimal() and len(text) < 16):
        raise invalid_field(name, "expected a whole number")
    return int(text)
