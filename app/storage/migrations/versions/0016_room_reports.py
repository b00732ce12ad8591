"""Let a report refer to a room."""

import sqlalchemy as sa
from alembic import op

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    op.add_column("reports", sa.Column("room", sa.String()))
