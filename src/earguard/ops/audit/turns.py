"""Finding stored turns. Every filter has an index, and pages follow a key rather than an offset."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Engine, Text, cast, select, tuple_, type_coerce

from earguard.core.routing.route import WATCHED
from earguard.ops.audit.database import columns_of, transaction
from earguard.ops.audit.schema import HAS_ALERTS, HAS_CALLS, IS_REFUSED, turns

Row = dict[str, Any]
# A turn's place in time order: its `created_at_ms` and `turn_id`.
Place = tuple[int, str]

_PAGE = 2000
# Kinds of turn that an operator looks for.
KINDS: dict[str, tuple[Any, ...]] = {
    "refused": (IS_REFUSED,),
    "held": (HAS_CALLS, cast(turns.c.tool_decisions, Text).contains('"verdict":"held"')),
    "watched": (turns.c.route_reason == WATCHED,),
}


@dataclass(frozen=True)
class TurnFilter:
    # Column names, and the values that they must have.
    equal: Mapping[str, str] = field(default_factory=dict)
    since_ms: int | None = None
    until_ms: int | None = None
    alert: str | None = None
    kind: str | None = None


def find_turns(
    engine: Engine, wanted: TurnFilter, limit: int, *, past: Place | None = None, newest_first: bool = True
) -> list[Row]:
    time, turn_id = turns.c.created_at_ms, turns.c.turn_id
    query = select(*columns_of(turns, engine)).limit(limit)
    if wanted.kind:
        query = query.where(*KINDS[wanted.kind])
    if wanted.alert:
        query = query.where(HAS_ALERTS, type_coerce(turns.c.alerts, Text).contains(wanted.alert))
    query = query.where(*(turns.c[name] == value for name, value in wanted.equal.items()))
    query = query.order_by(time.desc(), turn_id.desc()) if newest_first else query.order_by(time, turn_id)
    if past and newest_first:
        query = query.where(time <= past[0], tuple_(time, turn_id) < past)
    elif past:
        query = query.where(time >= past[0], tuple_(time, turn_id) > past)
    # A place is the tighter bound on its side, and SQLite might seek by the looser one.
    if wanted.since_ms is not None and (newest_first or not past):
        query = query.where(time >= wanted.since_ms)
    if wanted.until_ms is not None and not (newest_first and past):
        query = query.where(time < wanted.until_ms)
    with transaction(engine) as connection:
        names = turns.c.keys()
        return [dict(zip(names, row, strict=True)) for row in connection.execute(query)]


def find_turn(engine: Engine, turn_id: str) -> Row | None:
    return next(iter(find_turns(engine, TurnFilter({"turn_id": turn_id}), 1)), None)


def all_turns(engine: Engine, wanted: TurnFilter) -> Iterator[Row]:
    """Oldest first, in constant memory."""
    past = None
    while page := find_turns(engine, wanted, _PAGE, past=past, newest_first=False):
        yield from page
        past = page[-1]["created_at_ms"], page[-1]["turn_id"]
