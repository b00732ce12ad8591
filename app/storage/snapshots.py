"""Read-only access to an existing database of any schema revision."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, NullPool, create_engine, exc, inspect

from app.storage.backends.driver_errors import translate_error
from app.storage.database import Database
from app.storage.errors import UnusableDatabaseError


@contextmanager
def open_snapshot(url: str) -> Iterator[Connection]:
    """Yield a connection in a read-only transaction, which does not see later commits."""
    with closing(Database(url, long_running=True)) as database:
        connection_context: AbstractContextManager[Connection]
        if database.is_sqlite:
            connection_context = _connect_read_only(Path(str(database.engine.url.database)))
            begin_sql = "BEGIN"
        else:
            connection_context = database.read()
            begin_sql = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"
        with connection_context as connection:
            connection.exec_driver_sql(begin_sql)
            if not inspect(connection).has_table("alembic_version"):
                raise UnusableDatabaseError(
                    f"{database.engine.url.database} has no Minesweeper tables."
                )
            yield connection


@contextmanager
def _connect_read_only(path: Path) -> Iterator[Connection]:
    """`Database` would switch the file to WAL mode, and checkpoint it on closing."""
    if not path.exists():
        raise UnusableDatabaseError(f"There is no database at {path}.")
    connect = partial(sqlite3.connect, f"{path.absolute().as_uri()}?mode=ro", uri=True)
    engine = create_engine("sqlite://", creator=connect, poolclass=NullPool, hide_parameters=True)
    try:
        with engine.connect() as connection:
            yield connection
    except (exc.DBAPIError, sqlite3.Error) as error:
        if translated := translate_error(error):
            raise translated from error
        raise
