"""Add puzzle ratings and puzzle rush."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def _build_player_column(*, primary_key: bool = False, index: bool = False) -> sa.Column[str]:
    reference = sa.ForeignKey("players.id", ondelete="CASCADE")
    return sa.Column(
        "player_id", sa.String(), reference, primary_key=primary_key, index=index, nullable=False
    )


def upgrade() -> None:
    op.create_table(
        "rated_puzzles",
        sa.Column("id", sa.String(), primary_key=True),
        _build_player_column(),
        sa.Column("served_at", sa.BigInteger(), nullable=False),
        sa.Column("is_correct", sa.Boolean()),
        sa.Column("difficulty", sa.Integer(), nullable=False),
        sa.Column("mines", sa.Integer(), nullable=False),
        sa.Column("rows", sa.String(), nullable=False),
        sa.Column("orientation", sa.Integer(), nullable=False),
        sa.Column("mean", sa.Float(), nullable=False),
        sa.Column("deviation", sa.Float(), nullable=False),
        sa.Column("match_count", sa.Integer(), nullable=False),
        sa.Index("ix_rated_puzzles_sequence", "player_id", "match_count", unique=True),
    )
    op.create_table(
        "rush_runs",
        sa.Column("id", sa.String(), primary_key=True),
        _build_player_column(index=True),
        sa.Column("started_at", sa.BigInteger(), nullable=False),
        sa.Column("ends_at", sa.BigInteger(), nullable=False),
        sa.Column("previous_best", sa.Integer(), nullable=False),
        sa.Column("rounds", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "rush_bests",
        _build_player_column(primary_key=True),
        sa.Column("since", sa.BigInteger(), primary_key=True),
        sa.Column("score", sa.Integer(), nullable=False),
        sa.Column("achieved_at", sa.BigInteger(), nullable=False),
        sa.Column("run_count", sa.Integer(), nullable=False),
        sa.Index("ix_rush_bests_ranking", "since", "score"),
    )
