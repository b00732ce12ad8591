"""Finished lessons, and each player's record in the puzzles."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "completions",
        sa.Column("player_id", sa.String(), primary_key=True),
        sa.Column("item", sa.String(), primary_key=True),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], ondelete="CASCADE"),
    )
    op.create_table(
        "practice",
        sa.Column("player_id", sa.String(), primary_key=True),
        sa.Column("topic", sa.String(), primary_key=True),
        sa.Column("tried", sa.Integer(), nullable=False),
        sa.Column("solved", sa.Integer(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.Column("best_streak", sa.Integer(), nullable=False),
        sa.Column("solving_ms", sa.BigInteger(), nullable=False),
        sa.Column("open_puzzle", sa.String()),
        sa.Column("opened_at", sa.BigInteger()),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], ondelete="CASCADE"),
    )
