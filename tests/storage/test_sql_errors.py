"""A race is retried, and a bug is a logged 500 on its first attempt."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from unittest import mock

import pytest
from sqlalchemy import exc, insert, select, update

from app.storage import sessions, tables
from app.storage.errors import UnusableDatabaseError, WriteConflictError
from app.storage.migrate import open_database
from app.storage.sessions import SessionContext, SessionRecord, SessionUpdate
from tests.game_client import SMALL_BOARD, GameClient


def get_logged_exceptions(caplog):
    return [record.exc_info[1] for record in caplog.records if record.exc_info]


def run_before_next_commit(monkeypatch, concurrent_request):
    """Run `concurrent_request` after the next request's reads and before its transaction."""
    commit = sessions.commit_session

    def commit_second(*arguments):
        monkeypatch.setattr(sessions, "commit_session", commit)
        with ThreadPoolExecutor(1) as pool:  # A request in this thread would share `flask.g`.
            pool.submit(concurrent_request).result()
        return commit(*arguments)

    monkeypatch.setattr(sessions, "commit_session", commit_second)


def sign_in_second_device(player, app):
    device = GameClient(app)
    device.post("/recover", key=player.post("/player/recovery")["link"].partition("key=")[2])
    return device


@pytest.mark.parametrize(
    "statement",
    [
        "SELECT no_such_column FROM games",
        "SELECT * FROM no_such_table",
        "SELEC 1",
        "INSERT INTO recounts VALUES ('no such game')",
        "INSERT INTO recounts VALUES (NULL)",
        "INSERT INTO games SELECT * FROM games",
        "UPDATE sessions SET data = NULL",
    ],
)
def test_a_faulty_statement_is_a_logged_500_and_is_not_retried(player, caplog, statement):
    player.import_board(SMALL_BOARD, "dig/0/0")

    def execute_statement(connection, *_, **__):
        connection.exec_driver_sql("INSERT INTO recounts SELECT id FROM games")
        connection.exec_driver_sql(statement)

    with mock.patch(
        "app.storage.games.review_queue.enqueue_game", side_effect=execute_statement
    ) as write:
        assert "went wrong" in player.post("/dig/0/3", 500)["error"]
    assert write.call_count == 1
    [error] = get_logged_exceptions(caplog)
    assert isinstance(error, exc.DBAPIError)
    assert error.statement == statement
    assert player.post("/dig/0/3", move=1)["status"] == "lost"


def test_a_sql_error_while_loading_the_session_is_a_500(player, database, caplog):
    player.import_board(SMALL_BOARD)
    with database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE sessions RENAME TO renamed")
    assert "went wrong" in player.post("/dig/0/0", 500)["error"]
    assert "went wrong" in player.get_page("/game", 500)
    assert "sessions" in str(get_logged_exceptions(caplog)[0])


def test_exhausted_conflict_retries_are_a_503(player, monkeypatch, caplog):
    player.import_board(SMALL_BOARD)
    monkeypatch.setattr("app.web.core.sessions._BACKOFF_SECONDS", 0)
    monkeypatch.setattr(
        "app.storage.move_log_chunks.load_full_move_log", mock.Mock(side_effect=WriteConflictError)
    )
    player.post("/dig/0/3", 503)
    assert "200 conflicts" in caplog.text


def test_inserting_an_existing_session_id_is_a_conflict(database):
    sessions.commit_session(
        SessionContext(database, "id", "first", None),
        SessionRecord(None, {}),
        SessionUpdate(None),
        {},
    )
    with pytest.raises(WriteConflictError):
        sessions.commit_session(
            SessionContext(database, "id", "second", None),
            SessionRecord(None, {}),
            SessionUpdate(None),
            {},
        )
    with database.read() as connection:
        assert connection.scalars(select(tables.players.c.id)).all() == ["first"]


@pytest.mark.parametrize("deleted_players", [[], [{"id": "gone", "deleted": True}]])
def test_a_new_session_for_a_merged_or_deleted_player_is_a_conflict(database, deleted_players):
    with database.write() as connection:
        for row in deleted_players:
            connection.execute(insert(tables.players), row)
    with pytest.raises(WriteConflictError):
        sessions.commit_session(
            SessionContext(database, "id", "gone", None),
            SessionRecord("gone", {}),
            SessionUpdate(None),
            {},
        )


def test_an_unreadable_session_starts_a_game_during_its_players_deletion(player, app, monkeypatch):
    player.import_board(SMALL_BOARD)
    with player.database.read() as connection:
        session_id = connection.scalar(select(tables.sessions.c.id))
    device = sign_in_second_device(player, app)
    with player.database.write() as connection:
        connection.execute(update(tables.sessions).filter_by(id=session_id).values(data=b""))
    run_before_next_commit(monkeypatch, partial(device.post, "/player/delete", confirm="yes"))
    assert player.post("/new", preset="beginner")["moves"] == 0


def test_the_loser_of_a_race_for_an_attempt_is_rejected(player, app, monkeypatch):
    device = sign_in_second_device(player, app)
    run_before_next_commit(monkeypatch, partial(device.post, "/daily"))
    assert "attempt" in player.post("/daily", 409)["error"]


def test_the_loser_of_a_race_for_a_name_is_rejected(player, other, monkeypatch):
    path = f"/c/{player.post('/challenges', preset='beginner')['code']}/join"
    run_before_next_commit(monkeypatch, partial(other.post, path, name="Ann"))
    assert "Ann" in player.post(path, 409, name="Ann")["error"]


@pytest.mark.parametrize("path", ["/dig/0/3", "/save", "/quit"])
def test_the_loser_of_a_race_to_store_a_game_stores_nothing(player, monkeypatch, path):
    player.import_board(SMALL_BOARD, "dig/0/0")
    run_before_next_commit(monkeypatch, partial(player.post, "/dig/0/3"))
    assert player.client.post(path).status_code < 500
    with player.database.read() as connection:
        assert connection.scalars(select(tables.games.c.outcome)).all() == ["lost"]
        assert connection.scalars(select(tables.saved_games.c.id)).all() == []


def test_a_file_that_is_not_a_database_is_reported_as_unusable(tmp_path):
    (tmp_path / "notes.txt").write_text("not a database\n" * 100)
    with pytest.raises(UnusableDatabaseError, match="file is not a database"):
        open_database(f"sqlite:///{tmp_path}/notes.txt")
