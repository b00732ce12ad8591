"""Players, and the ways in which they sign in."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Integer,
    LargeBinary,
    String,
    Table,
    false,
)

from app.storage.tables.base import build_foreign_key, metadata

players = Table(
    "players",
    metadata,
    Column("id", String, primary_key=True),
    Column("name", String),
    Column("name_key", String, index=True, unique=True),
    Column("created_at", BigInteger),  # null for a player of an earlier release who has no game
    Column("is_bot", Boolean, nullable=False, server_default=false()),
    Column("shows_games", Boolean, nullable=False, server_default=false()),  # on their profile
    Column("unlisted", Boolean, nullable=False, default=False),
    # A soft delete. The row is removed after all the player's games have been deleted.
    Column("deleted", Boolean, nullable=False, server_default=false()),
)

# The players who have a password. It is a table of its own, so no query of `players` reads a hash.
accounts = Table(
    "accounts",
    metadata,
    build_foreign_key("player_id", "players.id", primary_key=True, index=False),
    Column("password_hash", String, nullable=False),
    Column("is_admin", Boolean, nullable=False, server_default=false()),
)

# The browsers that have signed in to an account. Other clients' wrong passwords never block them.
known_devices = Table(
    "known_devices",
    metadata,
    build_foreign_key("player_id", "accounts.player_id", primary_key=True, index=False),
    Column("hash", String, primary_key=True),  # of the device cookie
    Column("signed_in_at", BigInteger, nullable=False),
)

recovery_keys = Table(
    "recovery_keys",
    metadata,
    Column("hash", String, primary_key=True),
    build_foreign_key("player_id", "players.id"),
)

sessions = Table(
    "sessions",
    metadata,
    Column("id", String, primary_key=True),  # a hash of the cookie
    build_foreign_key("player_id", "players.id"),
    Column("version", BigInteger, nullable=False),  # for optimistic locking
    Column("expires_at", BigInteger, nullable=False),  # An index would slow every move.
    Column("data", LargeBinary, nullable=False),
)

session_moves = Table(
    "session_moves",
    metadata,
    build_foreign_key("session_id", "sessions.id", primary_key=True, index=False),
    Column("first_move", Integer, primary_key=True),
    Column("log", LargeBinary, nullable=False),
)
