"""Challenges gain a maker, a title, a common start and rematches, and their players a name."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    _extend_challenges()
    op.add_column(
        "attempts", sa.Column("mines_hit", sa.Integer(), nullable=False, server_default="0")
    )
    op.create_table(
        "entrants",
        sa.Column("challenge", sa.String(), nullable=False),
        sa.Column("player_id", sa.String(), nullable=False),
        sa.Column("name", sa.String()),
        sa.Column("name_key", sa.String()),
        sa.Column("joined_at", sa.BigInteger(), nullable=False),
        sa.Column("removed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(["challenge"], ["challenges.code"], ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["player_id"], ["players.id"], ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("challenge", "player_id"),
    )
    op.create_index("ix_entrants_player_id", "entrants", ["player_id"])
    op.create_index("ix_entrants_name", "entrants", ["challenge", "name_key"], unique=True)
    op.execute("""
        INSERT INTO entrants (challenge, player_id, joined_at, removed)
        SELECT challenge, player_id, started_at, FALSE FROM attempts
    """)


def _extend_challenges() -> None:
    for column in (
        sa.Column("series", sa.String(), nullable=False, server_default=""),
        sa.Column("round", sa.Integer(), nullable=False, server_default="1"),
        sa.Column("title", sa.String()),
        sa.Column("maker_id", sa.String()),
        sa.Column("made_at", sa.BigInteger(), nullable=False, server_default="0"),
        sa.Column("starts_at", sa.BigInteger()),
        sa.Column("open_for_ms", sa.BigInteger(), nullable=False, server_default="0"),
    ):
        op.add_column("challenges", column)
    # When an earlier challenge was made is not known, so its first attempt stands in.
    op.execute("""
        UPDATE challenges SET series = code, starts_at = 0, made_at = coalesce(
            (SELECT min(started_at) FROM attempts WHERE challenge = code), 0)
    """)
    op.create_index("ix_challenges_maker_id", "challenges", ["maker_id"])
    op.create_index("ix_challenges_series", "challenges", ["series"])
