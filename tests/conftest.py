import gc
import os
import shutil
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings
from jinja2 import FileSystemBytecodeCache

from app import create_app
from app.storage.database import build_default_url
from app.storage.events.bus import RELAY_THREAD_NAME
from app.storage.migrate import open_database
from tests.contract import enable_response_validation
from tests.game_client import GameClient
from tests.servers import PostgresCluster

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")

BROWSER_TEST_DIRECTORY = Path(__file__).parent / "browser"


def pytest_xdist_auto_num_workers(config):
    """Run a single file or test in this process, where `-s` and `breakpoint()` work."""
    if len(config.args) == 1 and Path(config.args[0].partition("::")[0]).is_file():
        return 0
    return None


@pytest.hookimpl(tryfirst=True)  # The markers must be set before `-m` deselects by them.
def pytest_collection_modifyitems(items):
    for item in items:
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        if "postgres" in item.fixturenames or parameters.get("database_url") == "postgresql":
            item.add_marker("postgresql")
        if item.path.is_relative_to(BROWSER_TEST_DIRECTORY):
            item.add_marker("browser")


def pytest_collection_finish():
    """Exclude the imported modules from garbage collection, which would scan them repeatedly."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def subprocess_bytecode_cache(tmp_path_factory):
    """Under PYTHONDONTWRITEBYTECODE, keep each server process from compiling `app` again."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        if sys.dont_write_bytecode:
            monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
            monkeypatch.setenv("PYTHONPYCACHEPREFIX", str(tmp_path_factory.mktemp("pycache")))
        yield


@pytest.fixture(autouse=True)
def isolated_environment(monkeypatch):
    """A host's own MINESWEEPER_DATABASE_URL must never be the one that tests write to."""
    for name in [name for name in os.environ if name.startswith("MINESWEEPER_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def postgres():
    with PostgresCluster() as server:
        yield server


@pytest.fixture(scope="session")
def migrated_sqlite_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("migrated")
    open_database(build_default_url(directory))
    return directory


@pytest.fixture(scope="session")
def migrated_postgresql_url(postgres):
    with postgres.create_database() as url:
        open_database(url)
        yield url


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request, tmp_path):
    """The URL of a new, empty database.

    For a test that uses `app`, it is a copy of a migrated one, which is faster than migrating.
    """
    is_migrated = "app" in request.fixturenames
    if request.param == "sqlite":
        if is_migrated:
            template_directory = request.getfixturevalue("migrated_sqlite_directory")
            shutil.copytree(template_directory, tmp_path, dirs_exist_ok=True)
        yield build_default_url(tmp_path)
    else:
        template_url = request.getfixturevalue("migrated_postgresql_url") if is_migrated else None
        with request.getfixturevalue("postgres").create_database(template_url) as url:
            yield url


@pytest.fixture(scope="session")
def jinja_bytecode_cache(tmp_path_factory):
    return FileSystemBytecodeCache(tmp_path_factory.mktemp("jinja"))


@pytest.fixture
def make_app(database_url, jinja_bytecode_cache):
    apps = []

    def create_test_app(**config):
        app = create_app({"DATABASE_URL": database_url, **config})
        app.jinja_env.bytecode_cache = jinja_bytecode_cache
        enable_response_validation(app)
        apps.append(app)
        return app

    yield create_test_app
    for thread in threading.enumerate():
        if thread.name == RELAY_THREAD_NAME:  # It must not outlive the database.
            thread.join(timeout=5)
    for app in apps:
        app.session_interface.database.close()


@pytest.fixture
def app(make_app):
    return make_app()


@pytest.fixture
def database(app):
    return app.session_interface.database


@pytest.fixture
def player(app):
    return GameClient(app)


@pytest.fixture
def other(app):
    return GameClient(app)


@pytest.fixture
def clock(monkeypatch):
    """The server's clock, frozen at noon on a Wednesday until `clock.seconds` changes."""
    state = SimpleNamespace(seconds=1_800_446_400)
    monkeypatch.setattr("app.clock.time", SimpleNamespace(time=lambda: state.seconds))
    return state
