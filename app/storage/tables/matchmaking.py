"""Quick matches and ratings."""

from sqlalchemy import BigInteger, Column, Float, Index, Integer, LargeBinary, String, Table

from app.storage.tables.base import build_foreign_key, metadata

# The queue: each player has at most one request for an opponent.
match_tickets = Table(
    "match_tickets",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("preset", String, nullable=False),
    Column("requested_at", BigInteger, nullable=False),
    Column("present_until", BigInteger, nullable=False, index=True),
)

matches = Table(
    "matches",
    metadata,
    build_foreign_key("code", "challenges.code", primary_key=True, index=False),
    Column("preset", String, nullable=False),
    Column("computer_game", LargeBinary),  # finished in advance; null between two players
    Column("ended_at", BigInteger),
    Column("end_reason", String),
    Index("ix_matches_pending", "ended_at", "preset"),
)

# One player's side of a match. It has all that a rating is computed from, and no foreign key to
# the match, so a player's history outlives the opponent and the board.
match_sides = Table(
    "match_sides",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("code", String, primary_key=True, index=True),
    Column("preset", String, nullable=False),
    Column("opponent_mean", Float, nullable=False),  # the opponent's rating at the start
    Column("opponent_deviation", Float, nullable=False),
    Column("opponent_match_count", Integer, nullable=False),
    Column("ended_at", BigInteger),
    Column("score", Float),  # 1, 0.5 or 0; null unless the match was rated
    Column("match_number", Integer),  # among the player's rated matches on this preset, from 1
    Column("rating_before", Integer),
    Column("rating_after", Integer),
    Column("rematch_offered_at", BigInteger),
    Column("rematch_declined_at", BigInteger),
    Index("ix_match_sides_pending", "player_id", "ended_at"),
)

# Derived from `match_sides`.
ratings = Table(
    "ratings",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("preset", String, primary_key=True),
    Column("mean", Float, nullable=False),
    Column("deviation", Float, nullable=False),
    Column("match_count", Integer, nullable=False),
    Index("ix_ratings_ranking", "preset", "mean"),
)
