"""Saved and ended games, and the leaderboards that are derived from them."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    Index,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    String,
    Table,
    false,
)

from app.storage.tables.base import build_foreign_key, metadata


def build_summary_columns() -> list[Column[int] | Column[str]]:
    """Return the columns of `GameSummary`, which let a list show a game without decoding it."""
    return [
        Column("mode", String, nullable=False),
        Column("level", String),
        Column("challenge", String),  # the code of an attempt's challenge, or of an archive board
        Column("rows", Integer, nullable=False),
        Column("cols", Integer, nullable=False),
        Column("mines", Integer, nullable=False),
        Column("preset", String, nullable=False),
        Column("elapsed_ms", BigInteger, nullable=False),
        Column("clicks", Integer, nullable=False),
    ]


saved_games = Table(
    "saved_games",
    metadata,
    Column("id", String, primary_key=True),
    build_foreign_key("player_id", "players.id"),
    Column("saved_at", BigInteger, nullable=False),
    Column("deleted_at", BigInteger),  # a deleted save stays for a day, so that it can be restored
    *build_summary_columns(),
    Column("data", LargeBinary, nullable=False),
)

games = Table(
    "games",
    metadata,
    build_foreign_key("player_id", "players.id", index=False),
    Column("finished_at", BigInteger, nullable=False),
    Column("id", String, nullable=False, unique=True),
    *build_summary_columns(),
    Column("outcome", String, nullable=False),
    Column("origin", String, nullable=False),
    Column("ranked", Boolean, nullable=False),
    Column("unranked_because", String),
    Column("listable", Boolean, nullable=False, server_default=false()),  # leaderboard-eligible
    Column("no_flags", Boolean, nullable=False, server_default=false()),
    Column("unlisted", Boolean, nullable=False, default=False),  # by the host
    Column("bbbv", Integer),
    Column("bbbv_solved", Integer),
    Column("mistakes", Integer),  # null until they are counted, or if a move cannot be judged
    Column("mines_hit", Integer, nullable=False, server_default="0"),  # in a race with penalties
    Column("cleared", Float),  # in a live race, the share of the safe cells that the player opened
    # Whether the next game of this kind was saved for later, which ends a leaderboard streak.
    Column("followed_by_save", Boolean, nullable=False, server_default=false()),
    # On SQLite this key clusters each player's games, in chronological order.
    PrimaryKeyConstraint("player_id", "finished_at", "id"),
    # The game page shows the player's best time on its board at every restart.
    Index(
        "ix_games_best_time", "player_id", "rows", "cols", "mines", "mode", "outcome", "elapsed_ms"
    ),
    Index("ix_games_activity", "finished_at", "player_id"),  # for the admin dashboard
    sqlite_with_rowid=False,
)

replays = Table(
    "replays",
    metadata,
    build_foreign_key("game_id", "games.id", primary_key=True, index=False),
    Column("data", LargeBinary, nullable=False),
)

bests = Table(
    "bests",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("since", BigInteger, primary_key=True),  # the start of a week, or 0 for all time
    Column("preset", String, primary_key=True),
    Column("mode", String, primary_key=True),
    Column("level", String, primary_key=True),  # empty for the modes that have no levels
    Column("metric", String, primary_key=True),
    Column("sort_key", Float, nullable=False),  # the metric's value, negated if higher is better
    Column("finished_at", BigInteger, nullable=False),
    Column("game_id", String, nullable=False),
    Column("is_bot", Boolean, nullable=False, server_default=false()),  # copied from `players`
    Index(
        "ix_bests_ranking",
        *("preset", "mode", "level", "metric", "since", "is_bot"),
        *("sort_key", "finished_at", "player_id"),
    ),
)

# The review queue: games whose mistake count is missing, or was computed under earlier rules.
recounts = Table(
    "recounts", metadata, build_foreign_key("game_id", "games.id", primary_key=True, index=False)
)
