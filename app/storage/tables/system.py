"""State that belongs to the site and not to a player."""

from sqlalchemy import (
    BigInteger,
    Column,
    Integer,
    LargeBinary,
    String,
    Table,
)

from app.storage.tables.base import metadata

# One row of cleanup state, which prevents a wrong system clock from expiring rows early.
sweeps = Table(
    "sweeps",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("clock", BigInteger, nullable=False),  # the system time when `trusted` was last updated
    Column("trusted", BigInteger, nullable=False),  # the time that expiry checks use
)

# One row of random values, which all servers on the database share.
site = Table(
    "site",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("public_id", String, nullable=False),  # in the names of cookies and of backups
    Column("signing_key", String),  # secret, in hexadecimal; signs the cookie of a private site
)

# The forms that produced a secret in the last few seconds.
form_tokens = Table(
    "form_tokens",
    metadata,
    Column("hash", String, primary_key=True),
    Column("salt", LargeBinary, nullable=False),
    Column("created_at", BigInteger, nullable=False),
)

# The latest events that workers have published, each batch with the id after the previous one's.
event_batches = Table(
    "event_batches",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("data", LargeBinary, nullable=False),
)
