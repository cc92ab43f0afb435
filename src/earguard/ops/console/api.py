"""What the console's page asks for. Each function blocks on the database."""

from collections.abc import Collection, Mapping
from typing import Any, get_args

from msgspec.structs import asdict
from sqlalchemy import Engine

from earguard.core.routing.alerts import Alert
from earguard.data import language_codes
from earguard.ops.audit.charts import chart_data
from earguard.ops.audit.database import now_ms
from earguard.ops.audit.feedback import FeedbackStatus, Item, find_items
from earguard.ops.audit.policies import find_policies, last_uses
from earguard.ops.audit.schema import FILTER_COLUMNS
from earguard.ops.audit.turns import KINDS, Place, Row, TurnFilter, find_turn, find_turns
from earguard.ops.console.explained import explained_item, explained_turn
from earguard.web.errors import ApiError, invalid_field

Query = Mapping[str, str]
Answer = dict[str, Any]

PAGE = 50
_HOUR_MS = 3_600_000
_MOST_HOURS = 24 * 366


def list_turns(engine: Engine, query: Query) -> Answer:
    filters = ("turn_id", "alert", "only", *FILTER_COLUMNS)
    if query.keys() - {*filters, "past", "language"}:
        raise invalid_field("query", f"the only filters are {', '.join(filters)}")
    equal = {name: query[name] for name in ("turn_id", *FILTER_COLUMNS) if query.get(name)}
    wanted = TurnFilter(equal, alert=_choice(query, "alert", [*Alert]), kind=_choice(query, "only", KINDS))
    rows = find_turns(engine, wanted, PAGE + 1, past=_place(query))
    return _page([explained_turn(row, _language(query)) for row in rows], "turn_id")


def show_call(engine: Engine, query: Query) -> Answer:
    if not (session_id := query.get("session_id")):
        raise invalid_field("session_id", "expected a session's id")
    wanted = TurnFilter({"session_id": session_id})
    rows = find_turns(engine, wanted, PAGE + 1, past=_place(query), newest_first=False)
    items = find_items(engine, "all", now_ms(), session_id=session_id)
    page = _page([explained_turn(row, _language(query)) for row in rows], "turn_id")
    return page | {"feedback": _rows(engine, items, query)}


def show_turn(engine: Engine, query: Query) -> Answer:
    turn = find_turn(engine, query["turn_id"])
    if turn is None:
        raise ApiError(404, "unknown_turn", "No such turn is on record.")
    policies = find_policies(engine, turn["policy_id"]) if turn["policy_id"] else []
    items = find_items(engine, "all", now_ms(), limit=PAGE, turn_id=turn["turn_id"])
    return {
        "turn": explained_turn(turn, _language(query)),
        "policy": next(iter(policies), None),
        "feedback": _rows(engine, items, query),
    }


def list_policies(engine: Engine, query: Query) -> Answer:
    found, last = find_policies(engine, query.get("version")), last_uses(engine)
    return {"rows": [asdict(policy) | {"last_used_ms": last.get(policy.policy_id)} for policy in found]}


def list_feedback(engine: Engine, query: Query) -> Answer:
    status: Any = _choice(query, "status", get_args(FeedbackStatus)) or "open"
    items = find_items(engine, status, now_ms(), limit=PAGE + 1, past=_place(query))
    return _page(_rows(engine, items, query), "feedback_id")


def show_item(engine: Engine, query: Query) -> Answer:
    if not (items := find_items(engine, "all", now_ms(), feedback_id=query["feedback_id"])):
        raise ApiError(404, "unknown_feedback", "No such feedback is on record.")
    return {"item": _rows(engine, items, query)[0]}


def show_charts(engine: Engine, query: Query) -> Answer:
    hours = _whole_number(query.get("hours", "24"), "hours")
    if not 1 <= hours <= _MOST_HOURS:
        raise invalid_field("hours", f"expected 1 to {_MOST_HOURS}")
    until_ms, observed = now_ms() + 1, _choice(query, "mode", ("enforced", "observed")) == "observed"
    return chart_data(engine, until_ms - hours * _HOUR_MS, until_ms, observed=observed)


def _rows(engine: Engine, items: list[Item], query: Query) -> list[Row]:
    now, language = now_ms(), _language(query)
    return [explained_item(item.as_row(now), find_turn(engine, item.turn_id), language) for item in items]


def _page(rows: list[Row], key: str) -> Answer:
    last = rows[PAGE - 1] if len(rows) > PAGE else None
    return {"rows": rows[:PAGE], "next": last and f"{last['created_at_ms']}:{last[key]}"}


def _language(query: Query) -> str:
    return _choice(query, "language", language_codes()) or "en"


def _choice(query: Query, name: str, choices: Collection[str]) -> str | None:
    if (value := query.get(name)) and value not in choices:
        raise invalid_field(name, f"expected one of {', '.join(choices)}")
    return value


def _place(query: Query) -> Place | None:
    time, _, key = query.get("past", "").partition(":")
    return (_whole_number(time, "past"), key) if query.get("past") else None


def _whole_number(text: str, name: str) -> int:
    if not (text.isdecimal() and len(text) < 16):
        raise invalid_field(name, "expected a whole number")
    return int(text)
