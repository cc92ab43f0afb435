"""How many sentences of a turn's data were doubtful, and kept."""

from alembic import op
from sqlalchemy import Column, Integer

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("turns", Column("lines_watched", Integer, nullable=False, server_default="0"))
