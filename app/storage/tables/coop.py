"""Rooms, in which several players share one board."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, LargeBinary, String, Table

from app.storage.tables.base import build_foreign_key, metadata

rooms = Table(
    "rooms",
    metadata,
    Column("code", String, primary_key=True),
    Column("title", String),
    Column("maker_id", String, ForeignKey("players.id", ondelete="SET NULL"), index=True),
    Column("form_hash", String, nullable=False),  # identifies a duplicate of the creating request
    Column("is_public", Boolean, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("cols", Integer, nullable=False),
    Column("mines", Integer, nullable=False),
    Column("round", Integer, nullable=False),  # the number of the current board, from 1
    Column("join_count", Integer, nullable=False),  # the highest member number so far
    Column("created_at", BigInteger, nullable=False),
    Column("updated_at", BigInteger, nullable=False),
    Column("closes_at", BigInteger, nullable=False, index=True),
    Column("version", BigInteger, nullable=False),  # for optimistic locking
    Column("data", LargeBinary, nullable=False),
)

room_members = Table(
    "room_members",
    metadata,
    build_foreign_key("room", "rooms.code", primary_key=True, index=False),
    build_foreign_key("player_id", "players.id", primary_key=True),
    Column("number", Integer, nullable=False),  # the public id in this room, which is never reused
    Column("colour", Integer, nullable=False),
    Column("name", String),  # chosen for this room
    Column("nickname", String),  # the player's, when `name` was chosen
    Column("status", String, nullable=False),
    Column("seen_at", BigInteger, nullable=False, index=True),
)

# The moves that have left a room's row: the early ones of its board, and those of earlier boards.
room_segments = Table(
    "room_segments",
    metadata,
    build_foreign_key("room", "rooms.code", primary_key=True, index=False),
    Column("round", Integer, primary_key=True),
    Column("first_move", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
