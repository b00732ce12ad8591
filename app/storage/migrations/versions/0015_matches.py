"""Add quick matches and ratings."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"


def _build_key(name: str, target: str) -> sa.Column[str]:
    reference = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(name, sa.String(), reference, primary_key=True)


def upgrade() -> None:
    op.create_table(
        "match_tickets",
        _build_key("player_id", "players.id"),
        sa.Column("preset", sa.String(), nullable=False),
        sa.Column("requested_at", sa.BigInteger(), nullable=False),
        sa.Column("present_until", sa.BigInteger(), nullable=False, index=True),
    )
    op.create_table(
        "matches",
        _build_key("code", "challenges.code"),
        sa.Column("preset", sa.String(), nullable=False),
        sa.Column("computer_game", sa.LargeBinary()),
        sa.Column("ended_at", sa.BigInteger()),
        sa.Column("end_reason", sa.String()),
        sa.Index("ix_matches_pending", "ended_at", "preset"),
    )
    op.create_table(
        "match_sides",
        _build_key("player_id", "players.id"),
        sa.Column("code", sa.String(), primary_key=True, index=True),
        sa.Column("preset", sa.String(), nullable=False),
        sa.Column("opponent_mean", sa.Float(), nullable=False),
        sa.Column("opponent_deviation", sa.Float(), nullable=False),
        sa.Column("opponent_match_count", sa.Integer(), nullable=False),
        sa.Column("ended_at", sa.BigInteger()),
        sa.Column("score", sa.Float()),
        sa.Column("match_number", sa.Integer()),
        sa.Column("rating_before", sa.Integer()),
        sa.Column("rating_after", sa.Integer()),
        sa.Column("rematch_offered_at", sa.BigInteger()),
        sa.Column("rematch_declined_at", sa.BigInteger()),
        sa.Index("ix_match_sides_pending", "player_id", "ended_at"),
    )
    op.create_table(
        "ratings",
        _build_key("player_id", "players.id"),
        sa.Column("preset", sa.String(), primary_key=True),
        sa.Column("mean", sa.Float(), nullable=False),
        sa.Column("deviation", sa.Float(), nullable=False),
        sa.Column("match_count", sa.Integer(), nullable=False),
        sa.Index("ix_ratings_ranking", "preset", "mean"),
    )
