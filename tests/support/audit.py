"""Audit records for tests that need no conversation."""

from msgspec.structs import replace

from earguard.core.envelope import Origin, Task
from earguard.core.turns.session.record import TurnRecord
from earguard.ops.audit.database import now_ms


def record(turn_id="t1", **fields):
    ids = "call-1", turn_id, f"request-{turn_id}", "amy"
    plain = TurnRecord(*ids, now_ms(), "default", Task.DIALOGUE, "default", (Origin.USER_FINAL_ASR,), "speak")
    return replace(plain, **fields)


def drop_alerts(connection):
    """Take a database back to schema 0003."""
    for statement in (
        "DROP TABLE referrals",
        *(f"DROP INDEX ix_turns_{name}" for name in ("alerted", "calling", "refused", "policy_id")),
        "ALTER TABLE turns DROP COLUMN alerts",
        "ALTER TABLE turns DROP COLUMN referred",
    ):
        connection.exec_driver_sql(statement)


def store(audit, *records):
    for each in records:
        audit.write(each)
    assert audit.flush()
