"""While the database is down, frozen, locked or full, nothing is acknowledged. Then it recovers."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest import mock

import pytest
from sqlalchemy import event

from app.storage import sessions
from app.storage.database import Database
from tests.game_client import JSON_HEADERS, SMALL_BOARD

pytestmark = pytest.mark.slow


@contextmanager
def lock_database(database, _request):
    blocker = Database(database.engine.url.render_as_string())
    with blocker.write() as connection:
        if not blocker.is_sqlite:
            connection.exec_driver_sql("LOCK TABLE sessions")
        yield
    blocker.close()


@contextmanager
def stop_server(_database, request):
    request.getfixturevalue("postgres").stop()
    try:
        yield
    finally:
        request.getfixturevalue("postgres").start()


def freeze_server(_database, request):
    return request.getfixturevalue("postgres").suspend()


@contextmanager
def fill_database(database, _request):
    def stop_growth(connection, _):
        connection.execute("PRAGMA max_page_count=1")  # SQLite raises this to the current size

    with database.read() as connection:
        connection.exec_driver_sql("VACUUM")
    database.close()
    event.listen(database.engine, "connect", stop_growth)
    yield
    event.remove(database.engine, "connect", stop_growth)
    database.close()


@pytest.mark.parametrize(
    ("database_url", "outage"),
    [
        ("sqlite", lock_database),
        ("sqlite", fill_database),
        ("postgresql", lock_database),
        ("postgresql", stop_server),
        ("postgresql", freeze_server),
    ],
    indirect=["database_url"],
)
def test_an_outage_returns_503_and_stores_nothing(player, database, request, outage):
    player.post("/new", rows=255, cols=255, mines=9000)
    with outage(database, request):
        assert "unavailable" in player.post("/dig/3/4", 503)["error"]
        assert "unavailable" in player.get_page("/healthz", 503)
    player.get("/healthz")
    assert player.post("/dig/3/4", move=0)["moves"] == 1


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_commit_that_the_server_never_confirms_may_have_been_made(player, postgres, monkeypatch):
    def freeze_and_commit(*arguments):
        with postgres.suspend():
            return commit(*arguments)

    player.import_board(SMALL_BOARD)
    commit = sessions.commit_session
    monkeypatch.setattr(sessions, "commit_session", freeze_and_commit)
    monkeypatch.setattr("app.storage.backends.postgresql.TIMEOUT_SECONDS", 0.2)
    assert "may have been made" in player.post("/flag/0/0", 503)["error"]


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_new_client_gets_the_pages_that_need_no_database(player, database, request):
    with stop_server(database, request):
        assert "Pick a board" in player.get_page("/")
        assert "Lessons" in player.get_page("/learn")


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
def test_a_database_restart_between_requests_causes_no_error(player, postgres):
    player.import_board(SMALL_BOARD)
    postgres.stop()
    postgres.start()
    assert player.post("/dig/0/0")["moves"] == 1


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_move_is_not_acknowledged_unless_it_reached_the_disk(player, monkeypatch):
    def fail_sync(_file):
        raise OSError("Input/output error")

    player.import_board(SMALL_BOARD)
    monkeypatch.setattr("os.fdatasync", fail_sync)
    response = player.client.post("/flag/0/0", headers=JSON_HEADERS)
    assert (response.status_code, response.retry_after) == (503, None)
    assert "may have been made" in response.json["error"]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_repeated_move_is_acknowledged_only_after_a_successful_sync(player, monkeypatch):
    fields = {"game": player.import_board(SMALL_BOARD)["id"], "move": 0}
    with monkeypatch.context() as patch:
        patch.setattr("os.fdatasync", mock.Mock(side_effect=OSError("Input/output error")))
        for _ in range(2):
            assert player.client.post("/flag/0/0", data=fields).status_code == 503
    assert player.client.post("/flag/0/0", data=fields).status_code == 200
    assert player.get("/game")["moves"] == 1


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_long_queue_of_writes_is_not_an_outage(database, monkeypatch):
    def hold_write_lock(_):
        with database.write():
            time.sleep(0.02)
        return "written"

    monkeypatch.setattr("app.storage.database.TIMEOUT_SECONDS", 0.5)
    with ThreadPoolExecutor(50) as pool:
        assert list(pool.map(hold_write_lock, range(50))) == ["written"] * 50
