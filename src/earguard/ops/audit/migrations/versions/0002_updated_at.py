"""When each turn's record was made, since replicas write them in any order."""

from alembic import op
from sqlalchemy import BigInteger, Column

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("turns", Column("updated_at_ms", BigInteger, nullable=False, server_default="0"))
