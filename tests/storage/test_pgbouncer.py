"""PostgreSQL behind PgBouncer in transaction mode, with no option in the URL."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psycopg
import pytest

from app.storage.database import Database
from app.storage.errors import UnusableDatabaseError
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient
from tests.pgbouncer import run_pgbouncer


@pytest.fixture
def direct_url(postgres):
    with postgres.create_database() as url:
        yield url


@pytest.fixture
def database_url(direct_url):
    with run_pgbouncer(direct_url) as url:
        yield url


def test_concurrent_players_finish_their_games(app):
    def play_game(_):
        player = GameClient(app)
        player.import_board(SMALL_BOARD)
        for _ in range(10):
            player.post("/flag/0/3")
        return player.win_game()["status"]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(play_game, range(8))) == ["won"] * 8


def test_server_connections_are_left_with_no_session_state(player, database_url):
    player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    with psycopg.connect(database_url, autocommit=True) as connection:
        query = "SELECT name FROM pg_settings WHERE source = 'session' AND name <> 'TimeZone'"
        assert connection.execute(query).fetchall() == []


@pytest.mark.parametrize("lock", ["LOCK TABLE sessions", "SELECT FROM sessions FOR UPDATE"])
def test_a_move_that_times_out_on_a_lock_is_canceled(player, direct_url, monkeypatch, lock):
    player.import_board(SMALL_BOARD)
    with psycopg.connect(direct_url) as blocker, monkeypatch.context() as patch:
        patch.setattr("app.storage.backends.postgresql.TIMEOUT_SECONDS", 0.5)
        patch.setattr("app.storage.backends.postgresql._CANCEL_TIMEOUT_SECONDS", 10)
        blocker.execute(lock)
        response = player.client.post("/flag/0/0", headers=JSON_HEADERS)
        assert (response.status_code, response.headers["Retry-After"]) == (503, "2")
        assert blocker.execute("SELECT FROM pg_locks WHERE NOT granted").fetchall() == []
    assert player.get("/game")["moves"] == 0


@pytest.mark.parametrize(
    ("query", "is_prepared"),
    [
        ("", False),
        ("?prepare_threshold=", False),
        ("?prepare_threshold=None", False),
        ("?prepare_threshold=0", True),
        ("?prepare_threshold=5", True),
    ],
)
def test_prepare_threshold_in_the_url_enables_prepared_statements(direct_url, query, is_prepared):
    with closing(Database(direct_url + query)) as database, database.read() as connection:
        for _ in range(10):
            rows = connection.exec_driver_sql("SELECT name FROM pg_prepared_statements").all()
    assert bool(rows) == is_prepared


@pytest.mark.parametrize("value", ["-1", "often", "1.5"])
def test_an_invalid_prepare_threshold_is_reported(value):
    with pytest.raises(
        UnusableDatabaseError, match=f"prepare_threshold={value} in the database URL"
    ):
        Database(f"postgresql://127.0.0.1/unused?prepare_threshold={value}")
