"""Indexes for finding refusals, turns with tool calls, and the turns of one policy."""

from alembic import op
from sqlalchemy import text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for name, only in (
        ("ix_turns_calling", text("CAST(tool_decisions AS TEXT) != '[]'")),
        ("ix_turns_refused", text("(task = 'reject' OR output_action = 'refuse')")),
    ):
        op.create_index(name, "turns", ["created_at_ms"], sqlite_where=only, postgresql_where=only)
    op.create_index("ix_turns_policy_id", "turns", ["policy_id", "created_at_ms"])
