"""The moderation log, and reports of names."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ForeignKey,
    String,
    Table,
)

from app.storage.tables.base import build_foreign_key, metadata

# The moderation log. An entry outlives its players, but not their names.
moderation_actions = Table(
    "moderation_actions",
    metadata,
    Column("id", String, primary_key=True),
    Column("created_at", BigInteger, nullable=False, index=True),  # strictly increasing
    Column("kind", String, nullable=False),
    Column("admin_id", String, ForeignKey("players.id", ondelete="SET NULL"), index=True),
    Column("from_shell", Boolean, nullable=False),
    Column("player_id", String, ForeignKey("players.id", ondelete="SET NULL"), index=True),
    Column("target_id", String),  # a game's id or a challenge's code, depending on `kind`
    Column("old_text", String),
    Column("new_text", String),
    Column("race_names", String),  # the erased names by challenge code, as JSON
    Column("is_undo", Boolean, nullable=False),
    Column("is_undone", Boolean, nullable=False),
)

reports = Table(
    "reports",
    metadata,
    Column("id", String, primary_key=True),
    Column("created_at", BigInteger, nullable=False),
    build_foreign_key("reporter_id", "players.id"),
    Column("kind", String, nullable=False),
    build_foreign_key("player_id", "players.id"),  # the author of `text`
    Column("text", String, nullable=False),  # the name or title when it was reported
    Column("challenge", String, ForeignKey("challenges.code", ondelete="CASCADE"), index=True),
    Column("room", String),  # no foreign key: the report closes when the room is deleted
    Column("reason", String),
    Column("dismissal_id", String),  # the id of the moderation action that dismissed it
)
