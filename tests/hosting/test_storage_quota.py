"""The storage quota limits each address, and does not affect normal classroom use."""

from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from app.storage.database import build_default_url
from app.web.core.quotas import storage_quota
from tests.game_client import JSON_HEADERS, SMALL_BOARD, GameClient
from tests.hosting import expensive_requests
from tests.servers import HttpClient, start_server_command

MOVE_COUNT = 2000  # A replay of this length takes about 24 KB.
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def low_quota_app(make_app, monkeypatch, clock):
    monkeypatch.setattr(storage_quota, "MAX_BYTES_PER_ADDRESS", {60: 200_000, 86_400: 500_000})
    return make_app()


def create_client_at(app, address):
    player = GameClient(app)
    player.client.environ_base["REMOTE_ADDR"] = address
    return player


def store_until_rejected(get_player, game_id):
    """Retry and lose `game_id` repeatedly. Return the loss count and the first error response."""
    for loss_count in range(100):
        client = get_player().client
        for path in (f"/games/{game_id}/retry?at={MOVE_COUNT - 1}", "/dig/0/0"):
            response = client.post(path, headers=JSON_HEADERS)
            if response.status_code != 200:
                return loss_count, response
    raise AssertionError("no request was rejected in 100 losses")


def test_a_player_over_the_quota_does_not_block_others_at_the_same_address(low_quota_app, clock):
    heavy_player, other = GameClient(low_quota_app), GameClient(low_quota_app)
    game_id = expensive_requests.lose_long_game(heavy_player.post, MOVE_COUNT)
    loss_count, rejection = store_until_rejected(lambda: heavy_player, game_id)
    assert (rejection.status_code, "stored" in rejection.json["error"]) == (429, True)
    assert len(heavy_player.get("/history")["games"]) == 1 + loss_count
    assert other.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")["status"] == "lost"
    clock.seconds += int(rejection.headers["Retry-After"]) + 1
    assert (
        heavy_player.client.post(rejection.request.full_path, headers=JSON_HEADERS).status_code
        == 200
    )


@on_sqlite
def test_new_cookies_and_addresses_in_one_ipv6_prefix_share_a_quota(low_quota_app):
    game_id = expensive_requests.lose_long_game(GameClient(low_quota_app).post, MOVE_COUNT)
    addresses = (f"2001:db8:0:1::{index}" for index in count(1))
    loss_count, _ = store_until_rejected(
        lambda: create_client_at(low_quota_app, next(addresses)), game_id
    )
    assert 0 < loss_count < 200_000 / (8 * MOVE_COUNT)
    assert (
        store_until_rejected(lambda: create_client_at(low_quota_app, "2001:db8:0:2::1"), game_id)[0]
        == loss_count
    )


@on_sqlite
def test_the_daily_quota_applies_across_minutes(low_quota_app, clock):
    game_id = expensive_requests.lose_long_game(GameClient(low_quota_app).post, MOVE_COUNT)
    for _ in range(5):
        clock.seconds += 60
        loss_count, rejection = store_until_rejected(lambda: GameClient(low_quota_app), game_id)
    assert (loss_count, int(rejection.headers["Retry-After"]) > 60) == (0, True)
    GameClient(low_quota_app).get("/healthz")


@on_sqlite
def test_session_growth_counts_against_the_quota(low_quota_app):
    def start_and_dig():
        client = GameClient(low_quota_app).client
        client.post("/new?rows=255&cols=255&mines=9000")
        return client.post(
            "/dig/254/254", headers=JSON_HEADERS
        ).status_code  # This stores an 8 KB layout.

    assert 0 < [start_and_dig() for _ in range(30)].count(200) <= 200_000 / 8000


@pytest.mark.slow
def test_the_workers_of_a_server_share_the_quota(tmp_path):
    def retry_and_lose(_):
        client = HttpClient(server.port)  # A new connection may reach either worker.
        client.send("POST", f"/games/{game_id}/retry", at=29_999)
        return client.send("POST", "/dig/0/0")[0]

    with (
        start_server_command(build_default_url(tmp_path), workers=2) as server,
        ThreadPoolExecutor(2) as pool,
    ):
        first_client = HttpClient(server.port)
        game_id = expensive_requests.lose_long_game(
            lambda *path, **fields: first_client.send_ok("POST", *path, **fields), 30_000
        )
        stored_count = list(pool.map(retry_and_lose, range(40))).count(200)
    assert 0 < stored_count < 36  # Each worker alone would allow about 18.


@on_sqlite
@pytest.mark.slow
def test_forty_players_at_one_address_stay_within_the_quota(app):
    code = GameClient(app).post("/challenges", preset="intermediate", mode="no-guess")["code"]

    def play_session(index):
        player = GameClient(app)
        player.post("/player", name=f"Pupil {index}")
        player.start_game("expert", "no-guess")
        player.post("/hint", step=3)
        player.get_page(f"/games/{player.lose_game()['id']}")
        player.post(f"/c/{code}")
        return player.win_game()["status"]

    with ThreadPoolExecutor(40) as pool:
        assert set(pool.map(play_session, range(40))) == {"won"}
