"""The directory of daily backups.

A file's name holds its site's id. So sites can share a directory, and a site that starts with an
empty database after a loss does not delete the backups of the lost one.
"""

import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from app.clock import DAY_MS, now_ms
from app.storage.backup import (
    FILE_TIME_FORMAT,
    back_up_database,
    format_file_time,
    rename_durably,
    verify_backup,
)
from app.storage.database import Database
from app.storage.site import get_or_create_site_id

_FILE_NAME = re.compile(r"minesweeper-(?P<site_id>[0-9a-f]+)-(?P<time>[\dT-]+Z)\.db")


class Backup(NamedTuple):
    path: Path
    created_at: int  # in milliseconds since the Unix epoch
    size_bytes: int


def find_latest_backup(directory: str | Path, site_id: str) -> Backup | None:
    """Skip backups that a wrong clock has dated in the future, since they would hide a failure."""
    backups, now = list_backups(directory, site_id), now_ms()
    return next((backup for backup in backups if backup.created_at <= now), None)


def list_backups(directory: str | Path, site_id: str | None = None) -> list[Backup]:
    """Return the daily backups of `site_id`, or of every site, newest first."""
    backups = []
    for path in Path(directory).glob("minesweeper-*.db"):
        if (match := _FILE_NAME.fullmatch(path.name)) and site_id in (None, match["site_id"]):
            # Another worker may delete the file, and a matching name may not be a valid time.
            with suppress(FileNotFoundError, ValueError):
                time = datetime.strptime(match["time"], FILE_TIME_FORMAT).replace(tzinfo=UTC)
                backups.append(Backup(path, int(time.timestamp()) * 1000, path.stat().st_size))
    return sorted(backups, key=lambda backup: backup.created_at, reverse=True)


def back_up_if_due(database: Database, directory: Path, keep_count: int) -> None:
    """Make the backup of the current UTC day, unless it exists or another process is making it.

    The oldest backups beyond `keep_count` are deleted only after the new one has been verified.
    """
    site_id = get_or_create_site_id(database)
    prefix = f"minesweeper-{site_id}"
    with suppress(Timeout), FileLock(directory / f".{prefix}.lock", timeout=0):
        now, backups = now_ms(), list_backups(directory, site_id)
        if any(backup.created_at // DAY_MS == now // DAY_MS for backup in backups):
            return
        staging_directory = directory / f".{prefix}.incomplete"
        shutil.rmtree(staging_directory, ignore_errors=True)  # A killed worker leaves it behind.
        staging_directory.mkdir()
        try:
            staged_path = staging_directory / f"{prefix}-{format_file_time(now)}.db"
            back_up_database(database.engine.url.render_as_string(), staged_path)
            verify_backup(staged_path)
            rename_durably(staged_path, directory / staged_path.name)
        finally:
            shutil.rmtree(staging_directory)
        # Nearest first, since a wrong clock may have dated a backup years ahead.
        backups.sort(key=lambda backup: abs(now - backup.created_at))
        for backup in backups[keep_count - 1 :]:
            backup.path.unlink(missing_ok=True)
