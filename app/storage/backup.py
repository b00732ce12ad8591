"""Backups, and copies from one database to another. Neither changes its source."""

import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, MetaData, Table, delete, func, insert, select

from app.storage import migrate
from app.storage.backends.sqlite import sync_file
from app.storage.database import Database, build_sqlite_url, read_in_batches
from app.storage.errors import UnusableDatabaseError
from app.storage.snapshots import open_snapshot
from app.storage.tables import site

FILE_TIME_FORMAT = "%Y-%m-%dT%H%M%SZ"  # Windows allows no colon in a file name.
_BATCH_SIZE = 500


def back_up_database(source_url: str, target: Path) -> None:
    """Write a consistent copy of a SQLite database, which may be in use, to new file `target`."""
    if not Database(source_url).is_sqlite:
        raise UnusableDatabaseError(
            "Only SQLite is backed up this way. For PostgreSQL use pg_dump."
        )
    with (
        open_snapshot(source_url) as reader,
        _create_file_atomically(target) as temporary_path,
        closing(sqlite3.connect(temporary_path)) as writer,
    ):
        # VACUUM INTO fails on a read-only connection before SQLite 3.28.
        reader.connection.backup(writer)
        writer.execute("PRAGMA journal_mode=DELETE")  # WAL mode would need -wal and -shm files.


def verify_backup(path: Path) -> None:
    """Raise `UnusableDatabaseError` unless `path` is an intact database of a supported schema."""
    try:
        with open_snapshot(build_sqlite_url(path)) as connection:
            if migrate.read_supported_revision(connection) is None:
                raise UnusableDatabaseError("It has no schema revision.")
            result = connection.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
            if result != "ok":
                raise UnusableDatabaseError(f"It is corrupt: {result}")
    except UnusableDatabaseError as error:
        raise UnusableDatabaseError(f"{path} is not a usable backup: {error}") from error


def format_file_time(timestamp_ms: int) -> str:
    return datetime.fromtimestamp(timestamp_ms // 1000, UTC).strftime(FILE_TIME_FORMAT)


def copy_database(
    source_url: str, target_url: str, report_progress: Callable[[str, int, int], None]
) -> None:
    """Copy all rows into the empty database at `target_url`, in one transaction.

    `report_progress` gets the table's name, the copied row count and the total after each batch.
    The rows are copied at the source's schema revision, and then the target is migrated.
    """
    with open_snapshot(source_url) as reader:
        revision = migrate.read_supported_revision(reader) or "base"
        with migrate.lock_schema(target_url) as writer:
            _prepare_target(writer, revision)
            migrate.upgrade_schema(writer, revision)
            source_tables = _reflect_tables(reader)
            for name, target_table in _reflect_tables(writer).items():
                table = source_tables[name]
                row_count = reader.execute(select(func.count()).select_from(table)).scalar_one()
                copied_count = 0
                for rows in read_in_batches(
                    lambda: nullcontext(reader), select(table), table.primary_key, _BATCH_SIZE
                ):
                    writer.execute(insert(target_table), rows)
                    copied_count += len(rows)
                    report_progress(name, copied_count, row_count)
            migrate.upgrade_schema(writer, migrate.REVISIONS[-1])


def _prepare_target(connection: Connection, source_revision: str) -> None:
    for table in _reflect_tables(connection).values():
        if table.name == site.name:  # Every start inserts a row here. The source's replaces it.
            connection.execute(delete(table))
        elif connection.execute(select(table).limit(1)).first():
            raise UnusableDatabaseError("The target database already holds data.")
    revision = migrate.read_supported_revision(connection)
    if revision is not None and revision > source_revision:
        raise UnusableDatabaseError(
            f"The target has schema {revision}, which is newer than the source's "
            f"{source_revision}. Copy into a new database that has no tables."
        )


def _reflect_tables(connection: Connection) -> dict[str, Table]:
    """Return the data tables by name, each after those that its foreign keys refer to."""
    metadata = MetaData()
    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    return {table.name: table for table in metadata.sorted_tables}


@contextmanager
def _create_file_atomically(target: Path) -> Iterator[Path]:
    """Yield a temporary file, which is renamed to `target` once it is complete and synced."""
    if target.exists():
        raise FileExistsError(f"{target} exists already. A backup needs a new file.")
    if not target.parent.is_dir():
        raise FileNotFoundError(f"There is no directory {target.parent} to back up to.")
    if not os.access(target.parent, os.W_OK):
        raise PermissionError(f"Cannot back up to {target.parent}: the directory is not writable.")
    with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as directory:
        temporary_path = Path(directory, "incomplete")
        temporary_path.touch(mode=0o600)
        yield temporary_path
        rename_durably(temporary_path, target)


def rename_durably(source: Path, target: Path) -> None:
    sync_file(source)
    source.rename(target)
    if sys.platform != "win32":  # Windows cannot open a directory.
        sync_file(target.parent)
