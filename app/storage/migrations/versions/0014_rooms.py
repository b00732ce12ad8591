"""Add rooms, with their members and moves."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    maker_reference = sa.ForeignKey("players.id", ondelete="SET NULL")
    op.create_table(
        "rooms",
        sa.Column("code", sa.String(), primary_key=True),
        sa.Column("title", sa.String()),
        sa.Column("maker_id", sa.String(), maker_reference, index=True),
        sa.Column("form_hash", sa.String(), nullable=False),
        sa.Column("is_public", sa.Boolean(), nullable=False),
        sa.Column("rows", sa.Integer(), nullable=False),
        sa.Column("cols", sa.Integer(), nullable=False),
        sa.Column("mines", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("join_count", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.BigInteger(), nullable=False),
        sa.Column("updated_at", sa.BigInteger(), nullable=False),
        sa.Column("closes_at", sa.BigInteger(), nullable=False, index=True),
        sa.Column("version", sa.BigInteger(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )
    op.create_table(
        "room_members",
        _build_key_column("room", "rooms.code"),
        _build_key_column("player_id", "players.id", index=True),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("colour", sa.Integer(), nullable=False),
        sa.Column("name", sa.String()),
        sa.Column("nickname", sa.String()),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("seen_at", sa.BigInteger(), nullable=False, index=True),
    )
    op.create_table(
        "room_segments",
        _build_key_column("room", "rooms.code"),
        sa.Column("round", sa.Integer(), primary_key=True),
        sa.Column("first_move", sa.Integer(), primary_key=True),
        sa.Column("data", sa.LargeBinary(), nullable=False),
    )


def _build_key_column(name: str, target: str, *, index: bool = False) -> sa.Column[str]:
    reference = sa.ForeignKey(target, ondelete="CASCADE")
    return sa.Column(name, sa.String(), reference, primary_key=True, index=index)
