"""Connections and transactions, with one interface for SQLite and PostgreSQL."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path
from threading import Lock
from time import monotonic
from typing import Any, TypeAlias

from sqlalchemy import (
    URL,
    ClauseElement,
    Column,
    Connection,
    Dialect,
    Engine,
    Select,
    Table,
    exc,
    make_url,
    tuple_,
)
from sqlalchemy.dialects.postgresql import Insert as PostgresqlInsert
from sqlalchemy.dialects.sqlite import Insert as SqliteInsert
from sqlalchemy.engine.interfaces import DBAPICursor

from app.storage import write_accounting
from app.storage.backends import POOL_SIZE, TIMEOUT_SECONDS, sqlite
from app.storage.backends.driver_errors import translate_error
from app.storage.backends.fifo_semaphore import FifoSemaphore
from app.storage.backends.wal import WriteAheadLog
from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError

WriteOperation: TypeAlias = Callable[[Connection], object]


def build_default_url(data_dir: Path) -> str:
    return build_sqlite_url(data_dir / "minesweeper.db")


def build_sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


class CompiledStatement:
    """A statement that is compiled once and then executed directly by the DB-API driver.

    It is for a move and its events, where SQLAlchemy would cost more than the database.
    No type conversion or default applies, so each value needs a `bindparam` of a primitive type.
    """

    def __init__(self, statement: ClauseElement) -> None:
        self._statement = statement
        self._compiled: dict[str, str] = {}

    def get_sql(self, dialect: Dialect) -> str:
        if dialect.name not in self._compiled:
            self._compiled[dialect.name] = str(self._statement.compile(dialect=dialect))
        return self._compiled[dialect.name]


class Database:
    def __init__(self, url: str, *, long_running: bool = False) -> None:
        """`long_running` is for migrations and CLI commands.

        It disables PostgreSQL's statement and lock timeouts, and makes `purge_deleted_rows` block.
        """
        self.engine = _create_engine(url, long_running)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self._is_long_running = long_running
        self._wal = (
            WriteAheadLog(str(self.engine.url.database), self.read) if self.is_sqlite else None
        )
        self._pool_slots = FifoSemaphore(POOL_SIZE)
        self._write_lock = Lock()
        self._last_commit_at = 0.0
        write_accounting.register_insert_hook(self.engine)

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Yield a connection in autocommit mode."""
        with self._reserve_slot(), self._translate_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a connection in a transaction that commits unless the block raises."""
        with self._lock_and_sync(), self.read() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE" if self.is_sqlite else "BEGIN")
            if self._is_long_running and not self.is_sqlite:
                connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
            yield connection
            with self._translate_errors(is_commit=True):
                connection.commit()

    def read_row(
        self, statement: CompiledStatement, values: Mapping[str, object]
    ) -> tuple[Any, ...] | None:
        return next(iter(self.read_rows(statement, values)), None)

    def read_rows(
        self, statement: CompiledStatement, values: Mapping[str, object]
    ) -> Sequence[tuple[Any, ...]]:
        with self._open_cursor() as cursor:
            cursor.execute(statement.get_sql(self.engine.dialect), values)
            return cursor.fetchall()

    def write_statement(
        self, statement: CompiledStatement, values: Mapping[str, object], *, sync: bool = True
    ) -> int:
        """Execute `statement` in its own transaction, and return the affected row count.

        With `sync=False`, a power failure may lose the commit on SQLite.
        """
        with (
            self._lock_and_sync() if sync else self._hold_write_lock(),
            self._open_cursor() as cursor,
            self._translate_errors(is_commit=True),
        ):
            cursor.execute(statement.get_sql(self.engine.dialect), values)
            return cursor.rowcount

    @contextmanager
    def _open_cursor(self) -> Iterator[DBAPICursor]:
        with (
            self._reserve_slot(),
            self._translate_errors(),
            closing(self.engine.raw_connection()) as connection,
        ):
            try:
                yield connection.cursor()
            except BaseException:
                connection.invalidate()  # It may be broken, so the pool must not reuse it.
                raise

    @contextmanager
    def _reserve_slot(self) -> Iterator[None]:
        """Queue for one of PostgreSQL's pooled connections. SQLite's pool has no limit."""
        if self.is_sqlite:
            yield
            return
        if not self._pool_slots.acquire(timeout=TIMEOUT_SECONDS):
            raise DatabaseUnavailableError(
                f"none of {POOL_SIZE} connections became free within {TIMEOUT_SECONDS} s"
            )
        try:
            yield
        finally:
            self._pool_slots.release()

    @contextmanager
    def _translate_errors(self, *, is_commit: bool = False) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, self.engine.dialect.loaded_dbapi.Error) as error:
            if translated := translate_error(error, is_commit=is_commit):
                raise translated from error
            raise

    @contextmanager
    def _lock_and_sync(self) -> Iterator[None]:
        with self._hold_write_lock():
            yield
        self.sync()

    @contextmanager
    def _hold_write_lock(self) -> Iterator[None]:
        """On SQLite, hold the process's write lock for the block."""
        if self._wal is None:
            yield
            return
        # SQLite has one writer at a time, and the others poll with increasing backoff.
        # Queueing this process's threads on a lock avoids that delay.
        while not self._write_lock.acquire(timeout=TIMEOUT_SECONDS):
            # While other threads keep committing, a long wait is not an outage.
            if monotonic() - self._last_commit_at > TIMEOUT_SECONDS:
                raise DatabaseUnavailableError("database is locked")
        try:
            yield
            self._last_commit_at = monotonic()
        finally:
            self._write_lock.release()

    def sync(self) -> None:
        """Make every visible commit durable. On PostgreSQL it already is."""
        if self._wal:
            self._wal.sync()

    def purge_deleted_rows(self) -> None:
        """Remove deleted rows from SQLite's files, now or as soon as no reader needs them."""
        if self._wal:
            self._wal.truncate(blocking=self._is_long_running)

    def close(self) -> None:
        """Close idle connections. The next use opens new ones."""
        self.engine.dispose()


def build_upsert(connection: Connection, table: Table) -> SqliteInsert | PostgresqlInsert:
    """Return the dialect's INSERT for `table`, which supports ON CONFLICT clauses."""
    return SqliteInsert(table) if connection.dialect.name == "sqlite" else PostgresqlInsert(table)


def read_in_batches(
    connect: Callable[[], AbstractContextManager[Connection]],
    query: Select[*tuple[Any, ...]],
    key: Iterable[Column[Any]],
    batch_size: int,
) -> Iterator[list[dict[str, Any]]]:
    """Paginate `query` by the unique `key`, holding no connection between batches."""
    columns = tuple(key)
    first_page = next_page = query.order_by(*columns).limit(batch_size)
    while True:
        with connect() as connection:
            rows = [row._asdict() for row in connection.execute(next_page)]
        if not rows:
            return
        last_key = tuple(rows[-1][column.name] for column in columns)
        next_page = first_page.where(tuple_(*columns) > last_key)
        yield rows


def _create_engine(raw_url: str, long_running: bool) -> Engine:
    try:
        url = make_url(raw_url)
    except (exc.ArgumentError, ValueError) as error:
        raise UnusableDatabaseError("The database URL is not of the form scheme://...") from error
    if url.get_backend_name() == "sqlite":
        return sqlite.create_sqlite_engine(url)
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise UnusableDatabaseError("The database URL must start with sqlite:/// or postgresql://")
    try:
        from app.storage.backends import postgresql
    except ImportError as error:
        raise UnusableDatabaseError(
            'PostgreSQL needs its extra: pip install ".[postgres]"'
        ) from error
    return postgresql.create_postgresql_engine(url, long_running=long_running)
