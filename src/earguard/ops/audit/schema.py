"""The audit's tables as they are now. Each change here needs a migration."""

from collections.abc import Sequence

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    false,
    text,
)


class _TextWithoutNul(TypeDecorator[str]):
    """PostgreSQL refuses a NUL, which would let a caller keep their turn out of the audit."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


class _Names(TypeDecorator[Sequence[str]]):
    """A few fixed names, as text that both databases can search and index."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: Sequence[str] | None, dialect: Dialect) -> str:
        return " ".join(value or ())

    def process_result_value(self, value: str | None, dialect: Dialect) -> list[str]:
        return (value or "").split()


# A query must repeat a partial index's condition to the letter.
HAS_ALERTS = text("alerts != ''")
HAS_CALLS = text("CAST(tool_decisions AS TEXT) != '[]'")
IS_REFUSED = text("(task = 'reject' OR output_action = 'refuse')")
_TEXT = Text().with_variant(_TextWithoutNul(), "postgresql")

STAGE_COLUMNS = ("route_ms", "first_chunk_ms", "first_speech_ms", "heard_ms")
FILTER_COLUMNS = (
    "session_id",
    "request_id",
    "speaker_id",
    "task",
    "route_reason",
    "result",
    "policy_version",
    "policy_id",
)

metadata = MetaData()

turns = Table(
    "turns",
    metadata,
    Column("turn_id", _TEXT, primary_key=True),
    Column("session_id", _TEXT, nullable=False),
    Column("request_id", _TEXT, nullable=False),
    Column("speaker_id", _TEXT, nullable=False),
    Column("created_at_ms", BigInteger, nullable=False, index=True),
    Column("policy_version", _TEXT, nullable=False),
    Column("policy_id", _TEXT),
    Column("task", _TEXT, nullable=False),
    Column("route_reason", _TEXT, nullable=False),
    Column("source_types", JSON, nullable=False),
    Column("output_action", _TEXT),
    Column("result", _TEXT, nullable=False),
    Column("kinds_masked", JSON, nullable=False),
    Column("lines_dropped", Integer, nullable=False),
    Column("tool_decisions", JSON, nullable=False),
    *(Column(name, Double) for name in STAGE_COLUMNS),
    Column("caller_text", _TEXT),
    Column("reply_text", _TEXT),
    # The row says what the guard would have done; nothing was enforced.
    Column("observed", Boolean, nullable=False),
    Column("updated_at_ms", BigInteger, nullable=False, server_default="0"),
    Column("lines_watched", Integer, nullable=False, server_default="0"),
    Column("alerts", _Names, nullable=False, server_default=""),
    Column("referred", Boolean, nullable=False, server_default=false()),
    *(
        Index(f"ix_turns_{name}", "created_at_ms", sqlite_where=only, postgresql_where=only)
        for name, only in (("alerted", HAS_ALERTS), ("calling", HAS_CALLS), ("refused", IS_REFUSED))
    ),
    *(Index(f"ix_turns_{name}", name, "created_at_ms") for name in FILTER_COLUMNS),
)

referrals = Table(
    "referrals",
    metadata,
    # Such as "2027-01", in UTC.
    Column("month", Text, primary_key=True),
    Column("total", Integer, nullable=False),
)

policies = Table(
    "policies",
    metadata,
    # A hash of the rules, since one version name may be given to several policies.
    Column("policy_id", _TEXT, primary_key=True),
    Column("version", _TEXT, nullable=False),
    Column("first_used_ms", BigInteger, nullable=False),
    Column("rules", JSON, nullable=False),
)

feedback = Table(
    "feedback",
    metadata,
    Column("feedback_id", _TEXT, primary_key=True),
    Column("kind", _TEXT, nullable=False),
    Column("created_at_ms", BigInteger, nullable=False, index=True),
    # Copied from the turn, which an item may outlive.
    Column("turn_id", _TEXT, nullable=False, index=True),
    Column("session_id", _TEXT, nullable=False),
    Column("request_id", _TEXT, nullable=False),
    Column("speaker_id", _TEXT, nullable=False),
    Column("task", _TEXT, nullable=False),
    Column("route_reason", _TEXT, nullable=False),
    Column("policy_version", _TEXT, nullable=False),
    Column("policy_id", _TEXT),
    Column("caller_text", _TEXT),
    Column("comment", _TEXT),
    Column("owner", _TEXT),
    Column("due_at_ms", BigInteger, nullable=False),
    Column("resolved_at_ms", BigInteger, index=True),
    Column("resolution", _TEXT),
    # When the webhook is next tried; null once it has taken the item, or if there was none.
    Column("deliver_at_ms", BigInteger, index=True),
    Column("delivered_at_ms", BigInteger),
    Column("attempts", Integer, nullable=False),
)
