"""This checkout, and the release to compare it with: BASELINE, a checkout with its own `.venv`."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from tests.servers import ROOT, start_server_command


class Release(NamedTuple):
    name: str
    directory: Path
    python: Path

    @property
    def has_prefetch(self):
        return (self.directory / "app/web/game/prefetch.py").exists()


CURRENT_RELEASE = Release("This one", ROOT, Path(sys.executable))


def list_releases():
    if baseline := os.environ.get("BASELINE"):
        directory = Path(baseline).resolve()
        return [CURRENT_RELEASE, Release("Baseline", directory, directory / ".venv/bin/python")]
    return [CURRENT_RELEASE]


def start_release(release, database_url):
    """Run `minesweeper serve`. `python -c` imports `app` from the working directory."""
    return start_server_command(database_url, python=release.python, cwd=release.directory)
