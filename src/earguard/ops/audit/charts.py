"""The console's figures. Each reads a bounded number of turns, however many are stored."""

from collections.abc import Sequence
from math import ceil
from typing import Any

from sqlalchemy import Connection, Engine, case, func, select

from earguard.ops.audit.database import transaction
from earguard.ops.audit.schema import IS_REFUSED, STAGE_COLUMNS, policies, turns

POINTS = 24
TURNS_A_POINT = 1000
TURNS_A_FIGURE = 10_000
_VERSIONS = 20


def chart_data(engine: Engine, since_ms: int, until_ms: int, *, observed: bool = False) -> dict[str, Any]:
    """Of the turns that were only observed, or else of those that were enforced."""
    step_ms = ceil((until_ms - since_ms) / POINTS)
    with transaction(engine) as connection:
        points = [
            {"at_ms": start, **_stage_times(connection, start, start + step_ms, TURNS_A_POINT, observed)}
            for start in range(since_ms, until_ms, step_ms)
        ]
        return {
            "overall": _stage_times(connection, since_ms, until_ms, TURNS_A_FIGURE, observed),
            "points": points,
            "rates": _rates(connection, since_ms, observed),
            "observed": observed,
            "turns_a_point": TURNS_A_POINT,
            "turns_a_figure": TURNS_A_FIGURE,
        }


def _stage_times(
    connection: Connection, since_ms: int, until_ms: int, limit: int, observed: bool
) -> dict[str, Any]:
    time = turns.c.created_at_ms
    query = select(*turns.c[STAGE_COLUMNS]).where(time >= since_ms, time < until_ms)
    rows = connection.execute(query.filter_by(observed=observed).order_by(time.desc()).limit(limit)).all()
    return {stage: _percentiles([row[index] for row in rows]) for index, stage in enumerate(STAGE_COLUMNS)}


def _percentiles(times: Sequence[float | None]) -> dict[str, float] | None:
    """By nearest rank, so that each is a time that was measured."""
    measured = sorted(time for time in times if time is not None)
    if not measured:
        return None
    ranked = {f"p{rank}": measured[ceil(len(measured) * rank / 100) - 1] for rank in (50, 95)}
    return ranked | {"turns": len(measured)}


def _rates(connection: Connection, since_ms: int, observed: bool) -> list[dict[str, Any]]:
    in_period = turns.c.created_at_ms >= since_ms
    was_used = select(turns.c.turn_id).where(turns.c.policy_version == policies.c.version, in_period).exists()
    versions = select(policies.c.version).where(was_used).group_by(policies.c.version)
    # The apology for a failure is filed under the same task, but asks nothing.
    clarified = (turns.c.task == "clarify") & (turns.c.route_reason != "failure")
    rates = []
    for version in connection.scalars(
        versions.order_by(func.max(policies.c.first_used_ms).desc()).limit(_VERSIONS)
    ).all():
        latest = (
            select(
                *turns.c["policy_id", "created_at_ms"],
                case((IS_REFUSED, 1)).label("no"),
                case((clarified, 1)).label("asked"),
            )
            .where(turns.c.policy_version == version, turns.c.observed == observed, in_period)
            .order_by(turns.c.created_at_ms.desc())
            .limit(TURNS_A_FIGURE)
            .subquery()
        )
        counts = (
            select(
                latest.c.policy_id,
                func.count().label("turns"),
                func.count(latest.c.no).label("refused"),
                func.count(latest.c.asked).label("clarified"),
                func.min(latest.c.created_at_ms).label("from_ms"),
                func.max(latest.c.created_at_ms).label("to_ms"),
            )
            .group_by(latest.c.policy_id)
            .order_by(func.max(latest.c.created_at_ms).desc())
        )
        rates += [{"version": version, **row} for row in connection.execute(counts).mappings()]
    return rates
