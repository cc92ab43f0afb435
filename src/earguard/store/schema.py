"""The audit's tables as they are now. Each change here needs a migration."""

from sqlalchemy import JSON, BigInteger, Boolean, Column, Double, Integer, MetaData, Table, Text

metadata = MetaData()

turns = Table(
    "turns",
    metadata,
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
    # The row says what the guard would have done; nothing was enforced.
    Column("observed", Boolean, nullable=False),
)

STAGE_COLUMNS = ("route_ms", "first_chunk_ms", "first_speech_ms", "heard_ms")
