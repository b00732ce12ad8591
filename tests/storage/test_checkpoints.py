"""SQLite's WAL stays bounded, and no checkpoint meets the conditions of the WAL-reset bug."""

import sqlite3
import struct
import subprocess
from contextlib import closing

import psutil
import pytest
from filelock import FileLock, Timeout
from sqlalchemy import event, insert, select

from app.storage.backends.sqlite import MAX_WAL_BYTES
from app.storage.tables import players

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

ROW_BYTES = MAX_WAL_BYTES // 8


def insert_large_rows(database, row_ids):
    for row_id in row_ids:
        with database.write() as connection:
            connection.execute(insert(players), {"id": str(row_id), "name": "x" * ROW_BYTES})


def count_uncheckpointed_frames(directory):
    """Return mxFrame - nBackfill: https://www.sqlite.org/walformat.html#the_wal_index_header."""
    # Opening the file in this process would release SQLite's POSIX locks on it.
    header = subprocess.check_output(["head", "-c100", directory / "minesweeper.db-shm"])
    frame_count, checkpointed_count = struct.unpack("=16xI76xI", header)
    return frame_count - checkpointed_count


def is_locked(path):
    try:
        with FileLock(path, timeout=0):
            return False
    except Timeout:
        return True


def test_the_wal_stays_bounded(database, tmp_path):
    for row_id in range(30):
        insert_large_rows(database, [row_id])
        assert (tmp_path / "minesweeper.db-wal").stat().st_size < MAX_WAL_BYTES + 2 * ROW_BYTES


def test_the_wal_shrinks_after_a_long_reader(database, tmp_path, monkeypatch):
    monkeypatch.setattr("app.storage.backends.wal.RETRY_INTERVAL_SECONDS", 0)
    wal_path = tmp_path / "minesweeper.db-wal"
    with database.read() as reader:
        reader.exec_driver_sql("BEGIN")
        reader.execute(select(players)).all()
        insert_large_rows(database, range(17))
    assert wal_path.stat().st_size > 2 * MAX_WAL_BYTES
    insert_large_rows(database, [17, 18])
    assert wal_path.stat().st_size <= MAX_WAL_BYTES


def test_each_checkpoint_is_exclusive_and_starts_on_a_wal_that_cannot_be_reset(database, tmp_path):
    preconditions = []

    @event.listens_for(database.engine, "before_cursor_execute", named=True)
    def record_preconditions(statement, **_):
        if "wal_checkpoint" in statement:
            has_new_frames = count_uncheckpointed_frames(tmp_path) > 0
            preconditions.append((is_locked(tmp_path / "minesweeper.db.lock"), has_new_frames))

    insert_large_rows(database, range(9))
    database.purge_deleted_rows()
    database.purge_deleted_rows()
    assert preconditions == [(True, True)] * 6


def test_no_checkpoint_runs_while_another_process_has_the_lock(database, tmp_path):
    with FileLock(tmp_path / "minesweeper.db.lock"):
        insert_large_rows(database, range(12))
        assert count_uncheckpointed_frames(tmp_path) * 4096 >= 12 * ROW_BYTES


def test_a_checkpoint_waits_for_a_reader_with_a_short_timeout(database, tmp_path):
    """It holds the write lock while it waits, so its timeout bounds the stall of every writer."""
    timeouts_ms = []

    @event.listens_for(database.engine, "before_cursor_execute", named=True)
    def record_timeout(cursor, statement, **_):
        if "wal_checkpoint" in statement:
            timeouts_ms.append(cursor.execute("PRAGMA busy_timeout").fetchone()[0])

    with closing(sqlite3.connect(tmp_path / "minesweeper.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM players").fetchall()
        insert_large_rows(database, range(9))
    assert max(timeouts_ms) <= 25
    with database.read() as connection:
        assert connection.exec_driver_sql("PRAGMA busy_timeout").scalar() == 2000


def test_a_large_sort_opens_no_temporary_file(database):
    insert_large_rows(database, range(8))
    with database.read() as connection:
        descriptor_count = psutil.Process().num_fds()
        with connection.execute(select(players).order_by(players.c.name)):
            assert psutil.Process().num_fds() <= descriptor_count
