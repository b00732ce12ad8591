"""Concurrent requests to real gunicorn workers, over real connections."""

import http.client
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from itertools import count
from threading import Event

import pytest
from sqlalchemy import select

from app.storage.tables import games
from tests.game_client import SMALL_BOARD
from tests.servers import ROOT, HttpClient, start_gunicorn

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("workers", [(2,), (2, 2)], ids=["two workers", "two servers"])
def test_concurrent_moves_are_all_committed(database_url, workers):
    with ExitStack() as stack:
        ports = [
            stack.enter_context(start_gunicorn(database_url, workers=worker_count)).port
            for worker_count in workers
        ]
        owner = HttpClient(ports[0])
        owner.send_ok("POST", "/new", preset="expert")

        def flag_cell(index):
            tab = HttpClient(ports[index % len(ports)], owner.cookie)
            tab.send_ok("POST", f"/flag/{index // 30}/{index % 30}")
            tab.send_ok("GET", "/game", accept="text/html")

        with ThreadPoolExecutor(64) as pool:
            list(pool.map(flag_cell, range(200)))
        game = owner.send_ok("GET", "/game")
    assert (game["moves"], "".join(game["grid"]).count("F")) == (200, 200)


def test_concurrent_requests_end_a_game_once_and_get_the_same_daily_board(database_url):
    with start_gunicorn(database_url) as server, ThreadPoolExecutor(8) as pool:
        owner = HttpClient(server.port)
        owner.send_ok("POST", "/import", board=SMALL_BOARD)
        tabs = [HttpClient(server.port, owner.cookie) for _ in range(8)]
        statuses = pool.map(lambda tab: tab.send("POST", "/dig/0/3")[0], tabs)
        assert sorted(statuses) == [200] + [409] * 7
        assert len(owner.send_ok("GET", "/history")["games"]) == 1
        dailies = pool.map(lambda _: HttpClient(server.port).send_ok("POST", "/daily"), range(8))
        assert len({tuple(game["grid"]) for game in dailies}) == 1


def test_every_acknowledged_move_survives_kill_9(database_url):
    acknowledged, threshold_reached = [], Event()

    def send_moves(client):
        with suppress(OSError, http.client.HTTPException):
            for index in count():
                acknowledged.append(client.send_ok("POST", f"/flag/{index % 50}/{index // 50}"))
                if index == 300:
                    threshold_reached.set()

    with start_gunicorn(database_url) as server, ThreadPoolExecutor(1) as pool:
        client = HttpClient(server.port)
        client.send_ok("POST", "/new", rows=50, cols=50, mines=10)
        pool.submit(send_moves, client)
        reached = threshold_reached.wait(30)
        server.kill()
    assert reached
    with start_gunicorn(database_url) as server:
        game = HttpClient(server.port, client.cookie).send_ok("GET", "/game")
    assert game["moves"] - len(acknowledged) in (0, 1)  # The last commit may have had no response.
    assert "".join(game["grid"]).count("F") == game["moves"]


def test_workers_start_concurrently_on_an_empty_database(database_url):
    script = """if True:
        import sys, alembic.command, app.web
        print(flush=True)
        input()
        client = app.create_app({"DATABASE_URL": sys.argv[1]}).test_client()
        assert client.post("/new?preset=beginner").status_code == 303
    """
    command = [sys.executable, "-c", script, database_url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    workers = [subprocess.Popen(command, cwd=ROOT, **pipes) for _ in range(5)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        worker.stdin.write(b"\n")
        worker.stdin.flush()
    for worker in workers:
        worker.communicate(timeout=60)
    assert [worker.returncode for worker in workers] == [0] * 5


def test_a_server_counts_a_games_mistakes_after_responding_to_its_last_move(database, database_url):
    with start_gunicorn(database_url, workers=1) as server:
        client = HttpClient(server.port)
        client.send_ok("POST", "/import", board=SMALL_BOARD)
        client.send_ok("POST", "/dig/0/0")
        client.send_ok("POST", "/dig/0/3")
        deadline, mistakes = time.monotonic() + 30, None
        while mistakes is None and time.monotonic() < deadline:
            with database.read() as connection:
                mistakes = connection.scalar(select(games.c.mistakes))
    assert mistakes == 1
