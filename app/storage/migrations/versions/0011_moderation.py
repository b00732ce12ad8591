"""Add the moderation log, reports of names, an index for the dashboard, and the signing key."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("site", sa.Column("signing_key", sa.String()))
    op.create_index("ix_games_activity", "games", ["finished_at", "player_id"])
    op.create_table(
        "moderation_actions",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False, index=True),
        sa.Column("kind", sa.String(), nullable=False),
        _build_foreign_key("admin_id", "players.id", "SET NULL", nullable=True),
        sa.Column("from_shell", sa.Boolean(), nullable=False),
        _build_foreign_key("player_id", "players.id", "SET NULL", nullable=True),
        sa.Column("target_id", sa.String()),
        sa.Column("old_text", sa.String()),
        sa.Column("new_text", sa.String()),
        sa.Column("race_names", sa.String()),
        sa.Column("is_undo", sa.Boolean(), nullable=False),
        sa.Column("is_undone", sa.Boolean(), nullable=False),
    )
    op.create_table(
        "reports",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        _build_foreign_key("reporter_id", "players.id", "CASCADE", nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        _build_foreign_key("player_id", "players.id", "CASCADE", nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        _build_foreign_key("challenge", "challenges.code", "CASCADE", nullable=True),
        sa.Column("reason", sa.String()),
        sa.Column("dismissal_id", sa.String()),
    )


def _build_foreign_key(name: str, target: str, on_delete: str, *, nullable: bool) -> sa.Column[str]:
    reference = sa.ForeignKey(target, ondelete=on_delete)
    return sa.Column(name, sa.String(), reference, nullable=nullable, index=True)
