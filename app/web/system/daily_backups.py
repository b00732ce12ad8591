"""The thread that makes the daily backup. Each worker has one, and they share a file lock."""

import logging
import weakref
from pathlib import Path
from threading import Event, Thread

from flask import Flask

from app.config import ConfigurationError, create_setting_directory
from app.storage import scheduled_backups
from app.storage.database import Database
from app.storage.errors import DatabaseUnavailableError, UnusableDatabaseError
from app.web.core import background

CHECK_INTERVAL_SECONDS = 60
RETRY_INTERVAL_SECONDS = 15 * 60
logger = logging.getLogger(__name__)


def init_app(app: Flask, database: Database) -> None:
    if not app.config["BACKUP_DIR"]:
        return
    if not database.is_sqlite:
        raise ConfigurationError(
            "BACKUP_DIR is only for SQLite, so remove that setting. For PostgreSQL use pg_dump."
        )
    directory, is_stopped = Path(app.config["BACKUP_DIR"]), Event()
    create_setting_directory(directory, "BACKUP_DIR")
    weakref.finalize(app, is_stopped.set)
    arguments = database, directory, app.config["BACKUP_COUNT"], is_stopped
    background.call_on_worker_start(
        app,
        lambda: Thread(target=_run_backups, args=arguments, name="backups", daemon=True).start(),
    )


def _run_backups(database: Database, directory: Path, keep_count: int, is_stopped: Event) -> None:
    delay_seconds = 0.0
    while not is_stopped.wait(delay_seconds):
        delay_seconds = RETRY_INTERVAL_SECONDS
        try:
            scheduled_backups.back_up_if_due(database, directory, keep_count)
        except (DatabaseUnavailableError, UnusableDatabaseError, OSError) as error:
            logger.error("The daily backup to %s failed: %s", directory, error)
        except Exception:
            logger.exception("The daily backup to %s failed", directory)
        else:
            delay_seconds = CHECK_INTERVAL_SECONDS
