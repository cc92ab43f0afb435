"""How often a caller was given a help line. A month's total names nobody, so it outlasts the turns."""

from collections import Counter
from collections.abc import Collection
from datetime import UTC, datetime

from sqlalchemy import Connection, Engine, inspect, select, update

from earguard.ops.audit.database import insert_into, transaction
from earguard.ops.audit.schema import referrals, turns


def count_referrals(connection: Connection, turn_ids: Collection[str]) -> None:
    """Mark these stored turns, and count those that weren't marked: a turn is recorded many times."""
    mark = update(turns).where(turns.c.turn_id.in_(turn_ids), ~turns.c.referred).values(referred=True)
    times = connection.scalars(mark.returning(turns.c.created_at_ms))
    months = Counter(f"{datetime.fromtimestamp(time // 1000, UTC):%Y-%m}" for time in times)
    for month, total in sorted(months.items()):
        insert = insert_into(referrals, connection.engine).values(month=month, total=total)
        connection.execute(
            insert.on_conflict_do_update(index_elements=["month"], set_={"total": referrals.c.total + total})
        )


def referrals_in(engine: Engine, year: int) -> int:
    with transaction(engine) as connection:
        # An older gateway's audit has counted none.
        if not inspect(connection).has_table(referrals.name):
            return 0
        return sum(connection.scalars(select(referrals.c.total).where(referrals.c.month.like(f"{year}-%"))))
