"""Every pair of operations on one player, run concurrently on two real workers."""

from concurrent.futures import ThreadPoolExecutor
from itertools import combinations_with_replacement
from threading import Barrier
from unittest import mock

import pytest
from sqlalchemy import select

from app.clock import now_ms
from app.storage.tables import bests, games, players
from app.storage.tokens import generate_id
from tests.game_client import GameClient, list_winning_moves
from tests.servers import HttpClient, start_gunicorn

pytestmark = pytest.mark.slow


class MultiDeviceScenario:
    """A named player on two devices, each one dig from a win, and another player to merge with."""

    def __init__(self, app):
        self.other_player, *self.devices = (GameClient(app) for _ in range(3))
        first, second = self.devices
        self.name = generate_id()  # Nicknames are unique, and the scenarios share a database.
        first.post("/player", name=self.name)
        self.own_key, self.other_key = (
            player.post("/player/recovery")["link"].partition("key=")[2]
            for player in (first, self.other_player)
        )
        second.post("/recover", key=self.own_key)
        first.start_game()
        self.finished_id = first.lose_game()["id"]
        self.saved_id = first.start_game()["id"]
        first.post("/save")
        self.last_digs = {device: self._play_until_last_dig(device) for device in self.devices}

    @staticmethod
    def _play_until_last_dig(device):
        with mock.patch("app.services.games.now_ms", return_value=now_ms() - 60_000):
            device.start_game()
            *moves, last = list_winning_moves(device.load_stored_game())
            device.play_moves(moves)
        return last

    def build_operations(self, device):
        return {
            "win": (device, f"/{self.last_digs[device]}", {}),
            "start": (device, "/new", {"preset": "beginner"}),
            "save": (device, "/save", {}),
            "resume": (device, f"/games/{self.saved_id}/resume", {}),
            "delete save": (device, f"/games/{self.saved_id}/delete", {}),
            "retry": (device, f"/games/{self.finished_id}/retry", {}),
            "attempt": (device, "/daily", {}),
            "rename": (device, "/player", {"name": f"{self.name} away"}),
            "go anonymous": (device, "/player", {"anonymous": "yes"}),
            "replace link": (device, "/player/recovery", {}),
            "merge away": (device, "/recover", {"key": self.other_key}),
            "switch away": (device, "/recover", {"key": self.other_key, "merge": "no"}),
            "merge in": (self.other_player, "/recover", {"key": self.own_key}),
            "delete": (device, "/player/delete", {"confirm": "yes"}),
        }


def send_concurrently(pool, ports, requests):
    barrier = Barrier(len(requests))

    def send_request(port, request):
        device, path, fields = request
        cookie_name = device.client.application.config["SESSION_COOKIE_NAME"]
        client = HttpClient(port, f"{cookie_name}={device.cookie}")
        client.connection.connect()
        barrier.wait()
        return client.send("POST", path, **fields)[0]

    return list(pool.map(send_request, ports, requests))


def check_leaderboard(database):
    """`bests` must contain exactly the best listable win of each named player."""
    wins = select(games.c.player_id, games.c.elapsed_ms).join(players).where(games.c.listable)
    with database.read() as connection:
        named_wins = connection.execute(wins.where(players.c.name.is_not(None))).all()
        rows = connection.execute(
            select(bests.c.player_id, bests.c.sort_key).filter_by(since=0, metric="time")
        ).all()
    assert dict(rows) == dict(sorted(named_wins, reverse=True))


def test_every_pair_of_concurrent_operations_is_atomic(make_app, database_url):
    app = make_app(RATELIMIT_ENABLED=False)
    sample = MultiDeviceScenario(app)
    names = list(sample.build_operations(sample.devices[0]))
    with (
        start_gunicorn(database_url, workers=1, RATELIMIT_ENABLED="false") as first_server,
        start_gunicorn(database_url, workers=1, RATELIMIT_ENABLED="false") as second_server,
        ThreadPoolExecutor(2) as pool,
    ):
        for pair in combinations_with_replacement(names, 2):
            scenario = MultiDeviceScenario(app)
            requests = [
                scenario.build_operations(device)[name]
                for device, name in zip(scenario.devices, pair, strict=True)
            ]
            statuses = send_concurrently(pool, (first_server.port, second_server.port), requests)
            assert 200 in statuses, pair
            assert set(statuses) <= {200, 404, 409}, pair
            check_leaderboard(scenario.other_player.database)
            # A device that has been signed out has nothing left to delete.
            signed_out = "replace link" in pair
            if "delete" in pair and not signed_out:
                scenario.other_player.get(f"/games/{scenario.finished_id}", 404)
            elif "delete" not in pair:
                scenario.other_player.get(f"/games/{scenario.finished_id}")


def test_two_servers_generate_the_same_daily_board(database_url):
    with (
        start_gunicorn(database_url, workers=1) as first_server,
        start_gunicorn(database_url, workers=1) as second_server,
    ):
        barrier = Barrier(8)

        def start_attempt(port):
            barrier.wait()
            return tuple(HttpClient(port).send_ok("POST", "/daily")["grid"])

        with ThreadPoolExecutor(8) as pool:
            assert (
                len(set(pool.map(start_attempt, [first_server.port, second_server.port] * 4))) == 1
            )
