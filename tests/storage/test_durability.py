"""SQLite's files are flushed with the system call that reaches permanent storage."""

import errno
import os
from types import SimpleNamespace
from unittest import mock

import pytest

from app.storage.backends.sqlite import sync_file

F_FULLFSYNC = 51  # from macOS's <sys/fcntl.h>


@pytest.fixture
def macos(monkeypatch):
    """Mocks of the two system calls, on a platform that reports itself as macOS."""
    system_calls = SimpleNamespace(fcntl=mock.Mock(), fsync=mock.Mock())
    monkeypatch.setattr("app.storage.backends.sqlite.sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr("fcntl.F_FULLFSYNC", F_FULLFSYNC, raising=False)
    monkeypatch.setattr("fcntl.fcntl", system_calls.fcntl)
    monkeypatch.setattr("os.fsync", system_calls.fsync)
    return system_calls


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_macos_flushes_the_wal_with_fullfsync(player, macos, tmp_path):
    synced = []
    macos.fcntl.side_effect = lambda file, command: synced.append((os.fstat(file).st_ino, command))
    player.post("/new", preset="beginner")
    assert ((tmp_path / "minesweeper.db-wal").stat().st_ino, F_FULLFSYNC) in synced
    macos.fsync.assert_not_called()


def test_macos_uses_fsync_on_a_file_system_without_fullfsync(macos, tmp_path):
    macos.fcntl.side_effect = OSError(errno.ENOTSUP, "Operation not supported")
    sync_file(tmp_path)
    macos.fsync.assert_called_once()


def test_macos_reports_an_io_error_from_fullfsync(macos, tmp_path):
    macos.fcntl.side_effect = OSError(errno.EIO, "Input/output error")
    with pytest.raises(OSError, match="Input/output"):
        sync_file(tmp_path)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_checkpoints_use_fullfsync(database):
    with database.read() as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1
