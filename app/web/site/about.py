"""The facts on the About page, taken from the settings and constants that enforce them."""

from importlib.metadata import version
from pathlib import Path

from flask import Flask, current_app

from app.clock import DAY_MS
from app.config import ConfigurationError
from app.storage import maintenance, sessions
from app.storage.accounts import credentials
from app.storage.moderation import action_log, reports
from app.storage.rooms.player_data import CLOSED_ROOM_TTL_MS
from app.web.core.assets import get_site_name
from app.web.site.schemas import AboutJson

MAX_ABOUT_FILE_BYTES = 100_000
_VERSION = version("minesweeper-web")


def init_app(app: Flask) -> None:
    path = app.config["ABOUT_FILE"]
    app.extensions["about_text"] = _read_about_file(Path(path)) if path else ""


def build_about_json() -> AboutJson:
    config = current_app.config
    return {
        "name": get_site_name(),
        "version": _VERSION,
        "private": bool(config["SITE_PASSWORD"]),
        "text": current_app.extensions["about_text"],
        "retention": {
            "session_days": sessions.LIFETIME.days,
            "deleted_save_days": maintenance.DELETED_SAVE_TTL_MS // DAY_MS,
            "closed_room_days": CLOSED_ROOM_TTL_MS // DAY_MS,
            "unplayed_challenge_days": maintenance.UNPLAYED_CHALLENGE_TTL_MS // DAY_MS,
            "report_days": reports.REPORT_TTL_MS // DAY_MS,
            "moderation_log_days": action_log.ENTRY_TTL_MS // DAY_MS,
            "known_devices": credentials.MAX_KNOWN_DEVICES,
            "daily_backups": config["BACKUP_COUNT"] if config["BACKUP_DIR"] else 0,
        },
    }


def _read_about_file(path: Path) -> str:
    """Return the file's text, with Unix line endings and no trailing whitespace."""
    not_text_message = f"ABOUT_FILE={path} is not plain text in UTF-8. Save it as that."
    try:
        if path.stat().st_size > MAX_ABOUT_FILE_BYTES:
            raise ConfigurationError(f"ABOUT_FILE={path} exceeds {MAX_ABOUT_FILE_BYTES:,} bytes.")
        text = path.read_text("utf-8-sig")
    except OSError as error:
        raise ConfigurationError(f"Cannot read ABOUT_FILE={path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise ConfigurationError(not_text_message) from error
    if "\0" in text:  # UTF-16 without a byte order mark may be valid UTF-8.
        raise ConfigurationError(not_text_message)
    return "\n".join(line.rstrip() for line in text.strip().splitlines())
