"""Deleting a player."""

import threading
from contextlib import ExitStack, closing, contextmanager
from random import Random
from unittest import mock

import pytest
from sqlalchemy import select

from app.clock import now_ms
from app.services.moderation import player_actions
from app.services.moderation.moderator import Moderator
from app.storage import maintenance
from app.storage.accounts import player_deletion
from app.storage.database import Database
from app.storage.tables import games
from tests.game_client import SMALL_BOARD, GameClient


@pytest.mark.slow
@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_deleted_nickname_is_in_none_of_the_files(app, tmp_path):
    players = {f"nickname-{number:03}-of-a-player": GameClient(app) for number in range(300)}
    for name, player in players.items():
        player.post("/player", name=name)
    deleted = Random(1).sample(sorted(players), 100)
    for name in deleted:
        players[name].post("/player/delete", confirm="yes")
    stored = b"".join(path.read_bytes() for path in tmp_path.glob("minesweeper.db*"))
    assert [name for name in players if name.encode() not in stored] == sorted(deleted)


@contextmanager
def hold_snapshot(database):
    """Keep a read transaction open, as a backup does."""
    with database.read() as connection:
        connection.exec_driver_sql("BEGIN")
        connection.execute(select(games)).all()
        yield


def wait_for_retry_timers():
    while timers := [
        thread for thread in threading.enumerate() if isinstance(thread, threading.Timer)
    ]:
        timers[0].join()


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_deletion_during_a_backup_is_purged_when_the_backup_ends(
    player, other, database, tmp_path, monkeypatch
):
    monkeypatch.setattr("app.storage.backends.wal.RETRY_INTERVAL_SECONDS", 0.05)
    player.post("/player", name="Zebedee")
    with hold_snapshot(database):
        player.post("/player/delete", confirm="yes")
        other.import_board(SMALL_BOARD, "dig/0/0")
        assert b"Zebedee" in (tmp_path / "minesweeper.db-wal").read_bytes()
    wait_for_retry_timers()
    assert [
        path for path in tmp_path.glob("minesweeper.db*") if b"Zebedee" in path.read_bytes()
    ] == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_command_waits_for_a_backup_and_then_purges(player, database, database_url, tmp_path):
    player.post("/player", name="Zebedee")
    with player.client.session_transaction() as session:
        player_id = session.player_id
    with (
        closing(Database(database_url, long_running=True)) as command_database,
        ExitStack() as backup,
        mock.patch(
            "app.storage.backends.wal.time.sleep", side_effect=lambda _: backup.close()
        ) as sleep,
    ):
        backup.enter_context(hold_snapshot(database))
        player_actions.delete_player(Moderator(command_database), player_id)
    assert sleep.call_count == 1
    assert (tmp_path / "minesweeper.db-wal").stat().st_size == 0


def test_an_interrupted_deletion_hides_the_games_and_the_cleanup_finishes_it(
    player, other, database
):
    game = player.import_board(SMALL_BOARD, "dig/0/3")
    with player.client.session_transaction() as session, database.write() as connection:
        player_deletion.soft_delete_player(connection, session.player_id)
    other.get(f"/games/{game['id']}", 404)
    maintenance.run_cleanup(database, now_ms())
    with database.read() as connection:
        assert connection.execute(select(games)).all() == []
