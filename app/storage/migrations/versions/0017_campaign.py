"""Add the campaign."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"


def upgrade() -> None:
    player_reference = sa.ForeignKey("players.id", ondelete="CASCADE")
    op.create_table(
        "stage_stars",
        sa.Column("player_id", sa.String(), player_reference, primary_key=True),
        sa.Column("stage", sa.Integer(), primary_key=True),
        sa.Column("stars", sa.Integer(), nullable=False),
    )
