"""Engine creation, connection pooling and timeouts for SQLite and PostgreSQL."""

from sqlalchemy import URL, Engine, create_engine

TIMEOUT_SECONDS = 2  # for a lock or a connection, before `DatabaseUnavailableError`
POOL_SIZE = 10


def create_pooled_engine(url: URL, **options: object) -> Engine:
    # The drivers autocommit, so a read costs one round trip, and a write sends its own BEGIN.
    return create_engine(
        url,
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_size=POOL_SIZE,
        pool_timeout=TIMEOUT_SECONDS,
        pool_use_lifo=True,
        **options,
    )
