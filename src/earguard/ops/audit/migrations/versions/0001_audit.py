"""Turns, the policies that they ran under, and feedback on them."""

from alembic import op
from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "turns",
        Column("turn_id", Text, primary_key=True),
        Column("session_id", Text, nullable=False),
        Column("request_id", Text, nullable=False),
        Column("speaker_id", Text, nullable=False),
        Column("created_at_ms", BigInteger, nullable=False, index=True),
        Column("policy_version", Text, nullable=False),
        Column("policy_id", Text),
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
    for name in (
        "session_id",
        "request_id",
        "speaker_id",
        "task",
        "route_reason",
        "result",
        "policy_version",
    ):
        op.create_index(f"ix_turns_{name}", "turns", [name, "created_at_ms"])
    op.create_table(
        "policies",
        Column("policy_id", Text, primary_key=True),
        Column("version", Text, nullable=False),
        Column("first_used_ms", BigInteger, nullable=False),
        Column("rules", JSON, nullable=False),
    )
    op.create_table(
        "feedback",
        Column("feedback_id", Text, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("created_at_ms", BigInteger, nullable=False, index=True),
        Column("turn_id", Text, nullable=False, index=True),
        Column("session_id", Text, nullable=False),
        Column("request_id", Text, nullable=False),
        Column("speaker_id", Text, nullable=False),
        Column("task", Text, nullable=False),
        Column("route_reason", Text, nullable=False),
        Column("policy_version", Text, nullable=False),
        Column("policy_id", Text),
        Column("caller_text", Text),
        Column("comment", Text),
        Column("owner", Text),
        Column("due_at_ms", BigInteger, nullable=False),
        Column("resolved_at_ms", BigInteger, index=True),
        Column("resolution", Text),
        Column("deliver_at_ms", BigInteger, index=True),
        Column("delivered_at_ms", BigInteger),
        Column("attempts", Integer, nullable=False),
    )
