"""A turn's alerts, and the count of referrals to a help line."""

from alembic import op
from sqlalchemy import Boolean, Column, Integer, Text, false, text

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("turns", Column("alerts", Text, nullable=False, server_default=""))
    op.add_column("turns", Column("referred", Boolean, nullable=False, server_default=false()))
    alerted = text("alerts != ''")
    op.create_index(
        "ix_turns_alerted", "turns", ["created_at_ms"], sqlite_where=alerted, postgresql_where=alerted
    )
    op.create_table(
        "referrals", Column("month", Text, primary_key=True), Column("total", Integer, nullable=False)
    )
