"""Replace the contents of a SQLite database with a backup, while servers keep it open."""

import secrets
import sqlite3
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from filelock import FileLock
from sqlalchemy import Connection, inspect, update

from app.clock import now_ms
from app.storage import backup, migrate, site
from app.storage.database import Database, build_sqlite_url
from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError
from app.storage.snapshots import open_snapshot
from app.storage.tables import sessions
from app.storage.tables.coop import rooms

_MAX_LOCK_ATTEMPTS = 5  # Each waits for the connection's busy timeout.


class RestoreResult(NamedTuple):
    replaced_path: Path | None  # where the previous database is kept, if there was one
    needs_restart: bool  # whether a running server cannot continue with the restored database


class _SiteState(NamedTuple):
    revision: str | None
    values: dict[str, str]  # of the `site` table, which running servers have cached


def restore_database(backup_path: Path, url: str) -> RestoreResult:
    """Verify `backup_path`, and put its contents into the database at `url` atomically."""
    database = Database(url, long_running=True)
    if not database.is_sqlite:
        raise UnusableDatabaseError(
            "Only SQLite is restored this way. For PostgreSQL use pg_restore."
        )
    path = Path(str(database.engine.url.database)).resolve()
    if backup_path.resolve() == path:
        raise UnusableDatabaseError(f"{backup_path} is the site's database itself, not a backup.")
    backup.verify_backup(backup_path)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".restore.", dir=path.parent) as directory:
        staged_path = Path(directory, "staged.db")
        backup.back_up_database(build_sqlite_url(backup_path), staged_path)
        old_state = _find_site_state(url)
        new_state = _prepare_staged_database(staged_path, old_state)
        replaced_path = _choose_replaced_path(path)
        if old_state is None:
            return RestoreResult(_replace_files(path, staged_path, replaced_path), True)
        with closing(database):
            with FileLock(f"{path}.lock"):  # This excludes checkpoints and migrations.
                keep_replaced = partial(backup.back_up_database, url, replaced_path)
                _copy_pages(staged_path, database, keep_replaced)
            database.sync()
            database.purge_deleted_rows()  # The WAL has grown to the size of the database.
    is_compatible = new_state.revision == old_state.revision and (
        old_state.values.items() <= new_state.values.items()
    )
    return RestoreResult(replaced_path, needs_restart=not is_compatible)


def _find_site_state(url: str) -> _SiteState | None:
    """Return None if the database is missing, or too corrupt to open."""
    try:
        with open_snapshot(url) as connection:
            return _read_site_state(connection)
    except UnusableDatabaseError:
        return None


def _read_site_state(connection: Connection) -> _SiteState:
    revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    has_values = inspect(connection).has_table("site")
    return _SiteState(revision, site.read_values(connection) if has_values else {})


def _prepare_staged_database(staged_path: Path, old_state: _SiteState | None) -> _SiteState:
    """Make the staged copy usable by the servers of the database that it replaces."""
    with migrate.lock_schema(build_sqlite_url(staged_path)) as connection:
        if old_state and old_state.revision in migrate.REVISIONS:
            # The running servers may be of an earlier release than this command.
            if old_state.revision > (migrate.read_supported_revision(connection) or ""):
                migrate.upgrade_schema(connection, old_state.revision)
            if old_state.values:
                site.add_missing_values(connection, old_state.values)
        # A request that loaded its session before the restore must get a write conflict after it.
        connection.execute(update(sessions).values(version=2**32 + secrets.randbits(48)))
        if inspect(connection).has_table(rooms.name):
            # An open page ignores a version below its own. No room changes once per millisecond.
            connection.execute(update(rooms).values(version=now_ms()))
        return _read_site_state(connection)


def _choose_replaced_path(path: Path) -> Path:
    stem = f"{path.stem}-replaced-{backup.format_file_time(now_ms())}"
    candidates = (path.with_name(f"{stem}{f'-{n}' if n > 1 else ''}.db") for n in count(1))
    return next(candidate for candidate in candidates if not candidate.exists())


def _copy_pages(source_path: Path, target: Database, on_locked: Callable[[], None]) -> None:
    """Overwrite `target` in one transaction, with SQLite's online backup API.

    The first step takes the write lock and the last one commits. `on_locked` runs between them,
    so it reads the last state of `target`, and an exception from it rolls everything back.
    """
    attempt_numbers, is_locked = count(1), False

    def on_step(status: int, _remaining_count: int, _page_count: int) -> None:
        nonlocal is_locked
        if status == sqlite3.SQLITE_BUSY and next(attempt_numbers) >= _MAX_LOCK_ATTEMPTS:
            raise DatabaseUnavailableError("database is locked")
        if status == sqlite3.SQLITE_OK and not is_locked:
            is_locked = True
            on_locked()

    with closing(sqlite3.connect(source_path)) as source, target.read() as connection:
        destination = connection.connection.driver_connection
        assert destination is not None
        source.backup(destination, pages=1, progress=on_step)


def _replace_files(path: Path, staged_path: Path, replaced_path: Path) -> Path | None:
    """Rename the staged database to `path`. Return `replaced_path` if there was a file to keep."""
    has_database = path.exists()
    for suffix in ("-wal", "-shm", ""):  # SQLite would apply an old WAL to the new file.
        if (old_file := Path(f"{path}{suffix}")).exists():
            old_file.rename(f"{replaced_path}{suffix}")
    backup.rename_durably(staged_path, path)
    return replaced_path if has_database else None
