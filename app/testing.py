"""Isolates `create_app({"TESTING": True})` from the production database."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from typing import Any

from flask import Flask

from app import config as app_config


def isolate_database(app: Flask, config: Mapping[str, Any]) -> dict[str, Any]:
    """Return `config`, with a temporary DATA_DIR if no database location is given.

    The directory is deleted when `app` is garbage-collected, or else at exit.
    """
    if config.get("DATA_DIR"):
        return {"DATABASE_URL": "", **config}  # MINESWEEPER_DATABASE_URL must not override it.
    if app_config.has_database_location(config):
        return dict(config)
    directory = tempfile.mkdtemp(prefix="minesweeper-test-")
    weakref.finalize(app, _remove_directory, directory, os.getpid())
    return {**config, "DATA_DIR": directory}


def _remove_directory(directory: str, owner_pid: int) -> None:
    if os.getpid() == owner_pid:  # A forked child exits while its parent still uses the database.
        shutil.rmtree(directory, ignore_errors=True)
