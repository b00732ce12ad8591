"""Rated puzzles and puzzle rush."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
)

from app.storage.tables.base import build_foreign_key, metadata

# A player's latest rated puzzles. Their current rating follows from the last one.
rated_puzzles = Table(
    "rated_puzzles",
    metadata,
    Column("id", String, primary_key=True),
    build_foreign_key("player_id", "players.id", index=False),
    Column("served_at", BigInteger, nullable=False),
    Column("is_correct", Boolean),  # null until the puzzle is answered
    Column("difficulty", Integer, nullable=False),
    Column("mines", Integer, nullable=False),
    Column("rows", String, nullable=False),
    Column("orientation", Integer, nullable=False),
    Column("mean", Float, nullable=False),  # the player's rating before the answer
    Column("deviation", Float, nullable=False),
    Column("match_count", Integer, nullable=False),
    Index("ix_rated_puzzles_sequence", "player_id", "match_count", unique=True),
)

# A player's latest runs.
rush_runs = Table(
    "rush_runs",
    metadata,
    Column("id", String, primary_key=True),
    build_foreign_key("player_id", "players.id"),
    Column("started_at", BigInteger, nullable=False),
    Column("ends_at", BigInteger, nullable=False),  # the deadline, or the time of an earlier end
    Column("previous_best", Integer, nullable=False),
    Column("rounds", LargeBinary, nullable=False),  # MessagePack: the puzzles and their answers
)

rush_bests = Table(
    "rush_bests",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("since", BigInteger, primary_key=True),  # the start of a week, or 0 for all time
    Column("score", Integer, nullable=False),
    Column("achieved_at", BigInteger, nullable=False),
    Column("run_count", Integer, nullable=False),
    Index("ix_rush_bests_ranking", "since", "score"),
)
