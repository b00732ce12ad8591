"""SQLite in WAL mode, configured so that commits are synced outside the write lock."""

import errno
import os
import sqlite3
import sys
from pathlib import Path

from sqlalchemy import URL, Engine, event

from app.storage.backends import TIMEOUT_SECONDS, create_pooled_engine
from app.storage.errors import UnusableDatabaseError

MAX_WAL_BYTES = 4 * 2**20  # about the 1,000 pages of SQLite's automatic checkpoints
_MIN_VERSION = (3, 27)  # the first version with VACUUM INTO


def create_sqlite_engine(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < _MIN_VERSION:
        min_version = ".".join(map(str, _MIN_VERSION))
        raise UnusableDatabaseError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and the game needs {min_version} or "
            "later. Install a newer Python, or use PostgreSQL."
        )
    if url.database in (None, "", ":memory:"):
        raise UnusableDatabaseError("SQLite needs a file: sqlite:////path/to/minesweeper.db")
    # A connection is only an open file, so the pool's overflow is unlimited.
    engine = create_pooled_engine(
        url, max_overflow=-1, paramstyle="named", connect_args={"timeout": TIMEOUT_SECONDS}
    )

    @event.listens_for(engine, "connect")
    def configure_connection(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA journal_mode=WAL")
        connection.execute("PRAGMA synchronous=NORMAL")  # `WriteAheadLog` syncs each commit,
        connection.execute("PRAGMA wal_autocheckpoint=0")  # and runs the checkpoints.
        connection.execute(f"PRAGMA journal_size_limit={MAX_WAL_BYTES}")
        connection.execute("PRAGMA fullfsync=ON")  # Checkpoints use F_FULLFSYNC on macOS.
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA secure_delete=ON")  # Only some builds have this by default.
        connection.execute("PRAGMA temp_store=MEMORY")  # /tmp may be full or read-only.
        connection.execute("PRAGMA cache_size=-512")  # KiB for each connection in the pool

    return engine


def sync_file(path: str | Path) -> None:
    """Flush `path` to permanent storage, or raise `OSError`.

    Except on Windows, `path` may be a directory. It must not be an open database or its `-shm`
    file: closing any descriptor of a file releases the process's POSIX locks on it.
    """
    descriptor = os.open(path, os.O_RDWR if sys.platform == "win32" else os.O_RDONLY)
    try:
        _sync_descriptor(descriptor)
    finally:
        os.close(descriptor)


def _sync_descriptor(descriptor: int) -> None:
    if sys.platform == "darwin":
        import fcntl

        try:
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)  # fsync stops at the drive's volatile cache.
        except OSError as error:
            if error.errno not in (errno.ENOTSUP, errno.ENOTTY, errno.EINVAL):
                raise
            os.fsync(descriptor)  # The file system has no F_FULLFSYNC, as on an SMB share.
    else:
        getattr(os, "fdatasync", os.fsync)(descriptor)  # Windows has only fsync.
