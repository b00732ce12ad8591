"""Progress in lessons and puzzles."""

from sqlalchemy import (
    BigInteger,
    Column,
    Integer,
    String,
    Table,
)

from app.storage.tables.base import build_foreign_key, metadata

# The lessons that a player has completed, and the mistakes that they have solved as puzzles.
completions = Table(
    "completions",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("item", String, primary_key=True),
)

practice = Table(
    "practice",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("topic", String, primary_key=True),
    Column("tried", Integer, nullable=False),
    Column("solved", Integer, nullable=False),
    Column("streak", Integer, nullable=False),
    Column("best_streak", Integer, nullable=False),
    Column("solving_ms", BigInteger, nullable=False),
    Column("open_puzzle", String),  # the id of the last puzzle served, until it is answered
    Column("opened_at", BigInteger),
)
