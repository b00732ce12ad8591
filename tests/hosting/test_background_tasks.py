"""Mistakes are counted in the background: bounded, logged, and under the CPU scheduler."""

import threading
from itertools import count
from unittest import mock

import pytest
from sqlalchemy import select

from app.solver.budget import Budget
from app.storage.games import review_queue
from app.storage.tables import games
from app.web.core.background import BackgroundTask, count_pending_mistakes
from app.web.core.quotas import background
from app.web.core.quotas.cpu_scheduler import ClientKey, CpuScheduler
from tests.game_client import SMALL_BOARD


def join_threads(name):
    for thread in threading.enumerate():
        if thread.name == name:
            thread.join()


def lose_games(player, game_count):
    return [player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["id"] for _ in range(game_count)]


def get_mistake_counts(database):
    with database.read() as connection:
        return dict(connection.execute(select(games.c.id, games.c.mistakes)).all())


def test_app_startup_does_not_count_mistakes(player, make_app, database):
    (game_id,) = lose_games(player, 1)
    make_app()
    assert get_mistake_counts(database) == {game_id: None}


def test_ending_a_game_counts_every_queued_game(player, other, database):
    lose_games(other, 2)
    player.import_board(SMALL_BOARD, "dig/0/0")
    player.client.post("/dig/0/3").close()
    join_threads("mistakes")
    assert list(get_mistake_counts(database).values()) == [1, 1, 1]


def test_a_game_that_fails_is_logged_and_does_not_block_the_queue(player, database, caplog):
    lose_games(player, 2)
    with mock.patch(
        "app.storage.games.review_queue.count_mistakes", side_effect=[ZeroDivisionError, 4]
    ):
        count_pending_mistakes(database, CpuScheduler())
    assert set(get_mistake_counts(database).values()) == {None, 4}
    assert review_queue.find_pending_game(database) is None
    assert "ZeroDivisionError" in caplog.text


def test_history_counts_mistakes_of_the_newest_games_within_a_cpu_limit(
    player, database, clock, monkeypatch
):
    (older_id,) = lose_games(player, 1)
    clock.seconds += 1
    (newer_id,) = lose_games(player, 1)
    monkeypatch.setattr(review_queue, "thread_time", count().__next__)  # one second for each game
    player.get("/history")
    assert get_mistake_counts(database) == {older_id: None, newer_id: 1}


def test_triggers_during_a_run_coalesce_and_errors_are_logged(caplog):
    task, started, may_finish = BackgroundTask("test"), threading.Event(), threading.Event()

    def fail_when_released():
        started.set()
        may_finish.wait(30)
        raise ZeroDivisionError

    task.trigger(fail_when_released)
    assert started.wait(30)
    function = mock.Mock()
    for _ in range(100):
        task.trigger(function)
    may_finish.set()
    join_threads("test")
    assert function.call_count == 1
    assert "ZeroDivisionError" in caplog.text


def test_background_work_holds_the_cpu_slot_and_yields_it_to_a_request(monkeypatch):
    scheduler, client_key, served = (
        CpuScheduler(),
        ClientKey("192.0.2.1", None, None),
        threading.Event(),
    )

    def serve_request():
        scheduler.acquire(client_key, blocking=True)
        served.set()
        scheduler.release()

    with background.share_cpu_with_requests(scheduler):
        with monkeypatch.context() as patch:
            patch.setattr("app.web.core.quotas.cpu_scheduler.ACQUIRE_TIMEOUT_SECONDS", 0)
            assert not scheduler.acquire(client_key, blocking=False)
        threading.Thread(target=serve_request).start()
        for _ in range(10_000_000):
            Budget(1)  # This calls the listener, as the solver does while it works.
            if served.is_set():
                break
        else:
            pytest.fail("The request never acquired the CPU slot")
