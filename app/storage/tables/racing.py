"""Challenges, with their participants and attempts."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    false,
)

from app.storage.tables.base import build_foreign_key, metadata

challenges = Table(
    "challenges",
    metadata,
    Column("code", String, primary_key=True),
    Column("series", String, nullable=False, server_default="", index=True),
    Column("round", Integer, nullable=False, server_default="1"),
    Column("title", String),
    Column("maker_id", String, index=True),  # no foreign key: a challenge outlives its owner
    Column("made_at", BigInteger, nullable=False, server_default="0"),
    Column("starts_at", BigInteger),
    Column("closes_at", BigInteger, nullable=False, index=True),
    Column("open_for_ms", BigInteger, nullable=False, server_default="0"),
    Column("data", LargeBinary, nullable=False),
    Column("is_public", Boolean, nullable=False, server_default=false()),  # on the front page
    Column("shows_boards", Boolean, nullable=False, server_default=false()),  # on the projector
    Column("has_shown_boards", Boolean, nullable=False, server_default=false()),
    Column("is_match", Boolean, nullable=False, server_default=false()),  # made by matchmaking
)

attempts = Table(
    "attempts",
    metadata,
    build_foreign_key("challenge", "challenges.code", primary_key=True, index=False),
    build_foreign_key("player_id", "players.id", primary_key=True),
    Column("game_id", String, nullable=False),
    Column("started_at", BigInteger, nullable=False),
)

# A challenge's participants: every player who has joined it, with or without an attempt.
entrants = Table(
    "entrants",
    metadata,
    build_foreign_key("challenge", "challenges.code", primary_key=True, index=False),
    build_foreign_key("player_id", "players.id", primary_key=True),
    Column("name", String),
    Column("name_key", String),
    Column("joined_at", BigInteger, nullable=False),
    Column("removed", Boolean, nullable=False),  # by the owner
    Index("ix_entrants_name", "challenge", "name_key", unique=True),
)
