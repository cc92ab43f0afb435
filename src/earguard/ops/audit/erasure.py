"""Deleting from the audit: on request, and by age."""

from typing import Literal, NamedTuple

from sqlalchemy import Engine, case, delete, select

from earguard.core.policy import Policy
from earguard.ops.audit.database import AuditError, transaction
from earguard.ops.audit.schema import feedback, policies, turns

_DAY_MS = 86_400_000
# Few enough that a turn being recorded hardly waits.
_EXPIRED_AT_ONCE = 1000


class Erased(NamedTuple):
    turns: int
    feedback: int


def erase(engine: Engine, column: Literal["session_id", "speaker_id"], value: str) -> Erased:
    with transaction(engine) as connection:
        counts = [
            connection.execute(delete(table).where(table.c[column] == value)).rowcount
            for table in (turns, feedback)
        ]
    # Even if nothing matched: an earlier attempt may have stopped here.
    try:
        _scrub(engine)
    except AuditError as error:
        raise AuditError(
            f"the rows are deleted, but traces may remain, so run this again ({error})"
        ) from None
    return Erased(*counts)


def delete_some_expired(engine: Engine, policy: Policy, now_ms: int) -> int:
    """Returns how many rows went. Call it until that is 0."""
    deleted = 0
    for key, section in ((turns.c.turn_id, "audit"), (feedback.c.feedback_id, "feedback")):
        days, created = getattr(policy, section).retention_days, key.table.c.created_at_ms
        expired = select(key).where(created < now_ms - days * _DAY_MS)
        with transaction(engine) as connection:
            # Starting without one's policy file must not cost the rows that it kept for longer.
            if days == getattr(Policy(), section).retention_days:
                own_days = policies.c.rules[section]["retention_days"].as_integer()
                longer = connection.execute(select(policies.c.policy_id, own_days).where(own_days > days))
                if cutoffs := {policy_id: now_ms - kept * _DAY_MS for policy_id, kept in longer}:
                    expired = expired.where(
                        created < case(cutoffs, value=key.table.c.policy_id, else_=now_ms)
                    )
            some = delete(key.table).where(key.in_(expired.limit(_EXPIRED_AT_ONCE)))
            deleted += connection.execute(some).rowcount
    return deleted


def refresh_statistics(engine: Engine) -> None:
    """Tell SQLite which index is the narrowest when filters are combined. PostgreSQL finds out itself."""
    if engine.name == "sqlite":
        with transaction(engine) as connection:
            connection.exec_driver_sql("PRAGMA analysis_limit = 2000")
            connection.exec_driver_sql("ANALYZE")


def _scrub(engine: Engine) -> None:
    with transaction(engine.execution_options(isolation_level="AUTOCOMMIT")) as connection:
        if engine.name != "sqlite":
            connection.exec_driver_sql("VACUUM turns, feedback")
            return
        # Copies of a row stay in the spare room of pages that it has moved from, and in the log.
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise AuditError("another program is reading the database")
