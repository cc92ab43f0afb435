"""One row a turn."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "turns",
        Column("turn_id", Text, primary_key=True),
        Column("session_id", Text, nullable=False, index=True),
        Column("request_id", Text, nullable=False),
        Column("speaker_id", Text, nullable=False),
        Column("created_at_ms", BigInteger, nullable=False, index=True),
        Column("policy_version", Text, nullable=False),
        Column("task", Text, nullable=False),
        Column("route_reason", Text, nullable=False),
        Column("source_types", JSON, nullable=False),
        Column("output_action", Text),
        Column("result", Text, nullable=False),
        Column("kinds_masked", JSON, nullable=False),
        Column("lines_dropped", Integer, nullable=False),
        Column("tool_decisions", JSON, nullable=False),
        Column("route_ms", Double),
        Column("first_chunk_ms", Double),
        Column("first_speech_ms", Double),
        Column("heard_ms", Double),
        Column("caller_text", Text),
        Column("reply_text", Text),
        Column("observed", Boolean, nullable=False),
    )
