"""SQLite's write-ahead log (WAL): syncing it after a commit, and checkpointing it.

Automatic checkpoints are off because of the WAL-reset bug, which SQLite has before 3.51.3 (3.50.7,
3.44.6): a checkpoint that starts on a fully checkpointed WAL can corrupt the database if another
connection resets the WAL at that moment. See https://www.sqlite.org/wal.html#walresetbug.

Here checkpoints exclude each other with a file lock, and each first appends a frame. A WAL with a
frame that is not checkpointed cannot be reset, so the race cannot occur.
"""

import logging
import os
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from threading import Lock, Timer
from typing import Literal

from filelock import FileLock, Timeout
from sqlalchemy import Connection

from app.storage.backends import TIMEOUT_SECONDS
from app.storage.backends.sqlite import MAX_WAL_BYTES, sync_file
from app.storage.errors import DatabaseUnavailableError, UnconfirmedCommitError

RETRY_INTERVAL_SECONDS = 1.0
_READER_TIMEOUT_MS = 25  # A checkpoint blocks every writer while it waits for readers.
logger = logging.getLogger(__name__)


class WriteAheadLog:
    def __init__(
        self, database_path: str, connect: Callable[[], AbstractContextManager[Connection]]
    ) -> None:
        real_path = os.path.realpath(database_path)  # SQLite resolves symbolic links too.
        self._path = Path(f"{real_path}-wal")
        self._lock_path = f"{real_path}.lock"
        self._connect = connect
        self._next_checkpoint_at = 0.0
        self._retry_scheduled = Lock()

    def sync(self) -> None:
        """Make every commit so far durable, and checkpoint if the WAL exceeds `MAX_WAL_BYTES`.

        `synchronous=FULL` would sync while it holds the write lock, which would serialize the
        disk waits of all moves. Syncs that run after the commit can overlap.
        """
        try:
            sync_file(self._path)
            is_oversized = self._path.stat().st_size > MAX_WAL_BYTES
        except OSError as error:
            raise UnconfirmedCommitError(str(error)) from error
        if is_oversized and time.monotonic() >= self._next_checkpoint_at:
            # Set beforehand, so that this process's other threads skip the attempt meanwhile.
            self._next_checkpoint_at = time.monotonic() + RETRY_INTERVAL_SECONDS
            if self._try_checkpoint("RESTART"):
                self._next_checkpoint_at = 0.0

    def truncate(self, *, blocking: bool) -> None:
        """Remove the old versions of deleted rows from the WAL and from the database file.

        A long reader, such as a backup, prevents that until it ends. It is then retried at
        intervals: by this thread if `blocking`, and otherwise by a timer.
        """
        if self._try_checkpoint("TRUNCATE"):
            return
        if blocking:
            logger.warning("Waiting to truncate %s, which another process is using.", self._path)
            while not self._try_checkpoint("TRUNCATE"):
                time.sleep(RETRY_INTERVAL_SECONDS)
        elif self._retry_scheduled.acquire(blocking=False):
            timer = Timer(RETRY_INTERVAL_SECONDS, self._retry_truncation)
            timer.daemon = True
            timer.start()

    def _retry_truncation(self) -> None:
        self._retry_scheduled.release()
        self.truncate(blocking=False)

    def _try_checkpoint(self, mode: Literal["RESTART", "TRUNCATE"]) -> bool:
        try:
            with FileLock(self._lock_path, timeout=0), self._connect() as connection:
                _run_checkpoint(connection, "PASSIVE")  # most of the copying, blocking no writer
                return _run_checkpoint(connection, mode)
        except Timeout:
            return False
        except (DatabaseUnavailableError, OSError) as error:
            logger.warning("The checkpoint of %s failed: %s", self._path, error)
            return False


def _run_checkpoint(connection: Connection, mode: str) -> bool:
    """Return False if a reader or writer blocked the checkpoint. Call it under the file lock."""
    connection.exec_driver_sql("PRAGMA user_version=0")  # This appends a frame, with no change.
    connection.exec_driver_sql(f"PRAGMA busy_timeout={_READER_TIMEOUT_MS}")
    try:
        return not connection.exec_driver_sql(f"PRAGMA wal_checkpoint({mode})").scalar()
    finally:
        connection.exec_driver_sql(f"PRAGMA busy_timeout={TIMEOUT_SECONDS * 1000}")
