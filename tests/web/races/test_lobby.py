"""Finding a live race, joining it under a name, and the synchronized start."""

import time
from concurrent.futures import ThreadPoolExecutor
from threading import Lock

import pytest
from limits.storage import MemoryStorage

from app.services.races import registration
from tests.game_client import GameClient
from tests.web.races.helpers import get_standings_column


def test_nobody_gets_the_board_before_the_countdown_ends(lobby, owner, player, other, clock):
    assert get_standings_column(owner, lobby, "name") == ["Ann", "Bo"]
    player.post(lobby, 409)
    player.post(f"{lobby}/start", 403)
    starts_at = owner.post(f"{lobby}/start")["starts_at"]
    clock.seconds += 4
    assert owner.post(f"{lobby}/start")["starts_at"] == starts_at
    player.post(lobby, 409)
    player.get("/game", 404)
    clock.seconds += 1
    first = player.post(lobby)
    clock.seconds += 3
    second = other.post(lobby)
    assert (first["elapsed_ms"], second["elapsed_ms"], first["grid"]) == (0, 3000, second["grid"])


def test_a_late_participant_is_ranked_and_timed_from_the_race_start(app, race, clock):
    clock.seconds += 600
    latecomer = GameClient(app)
    latecomer.post(race, name="Cy")
    won = latecomer.win_game()
    assert (won["elapsed_ms"], won["ranked"]) == (600_000, True)
    assert (
        latecomer.get(f"/games/{won['id']}")["name"]
        == get_standings_column(latecomer, race, "name")[0]
        == "Cy"
    )


@pytest.mark.parametrize("name", ["Ann", " ann ", "ＡＮＮ", "An\u200dn", "A nn"])
def test_a_name_is_unique_within_a_race(app, lobby, player, name):
    assert "already called" in GameClient(app).post(f"{lobby}/join", 409, name=name)["error"]
    assert player.post(f"{lobby}/join", name=name)["standings"][0]["name"] == name.strip()


def test_participants_without_a_name_get_a_unique_default(app, lobby):
    participants = [GameClient(app) for _ in range(3)]
    participants[0].post("/player", name="Ann")
    for participant in participants:
        participant.post(f"{lobby}/join")
    assert sorted(get_standings_column(participants[0], lobby, "name")) == [
        "#1",
        "#2",
        "Ann",
        "Ann 2",
        "Bo",
    ]


def test_a_full_race_rejects_new_participants(app, lobby, player, monkeypatch):
    monkeypatch.setattr(registration, "MAX_RACERS", 2)
    assert "full" in GameClient(app).post(f"{lobby}/join", 409, name="Cy")["error"]
    player.post(f"{lobby}/join", name="Anne")


def test_a_lobby_closes_when_its_owner_is_deleted(lobby, owner, player):
    owner.post("/player/delete", confirm="yes")
    challenge = player.get(lobby)
    assert (challenge["phase"], challenge["title"]) == ("closed", None)
    GameClient(player.client.application).post(f"{lobby}/start", 403)


def test_concurrent_joins_increment_the_rate_limit_counter_serially(app, lobby, monkeypatch):
    """The in-memory counters of `limits` are not thread-safe."""
    increment, lock = MemoryStorage.incr, Lock()

    def increment_slowly(*arguments, **options):
        assert lock.acquire(blocking=False)
        time.sleep(0.002)
        lock.release()
        return increment(*arguments, **options)

    def join_race(index):
        return GameClient(app).client.post(f"{lobby}/join", data={"name": index // 2}).status_code

    monkeypatch.setattr(MemoryStorage, "incr", increment_slowly)
    with ThreadPoolExecutor(8) as pool:
        assert sorted(pool.map(join_race, range(8))) == [303] * 4 + [409] * 4


def test_only_the_owner_can_join_by_starting(lobby, owner, player):
    player.post(f"{lobby}/start", 403, name="Annie")
    owner.post(f"{lobby}/start", 409, name="Bo")
    assert owner.get(lobby)["phase"] == "lobby"
    assert owner.post(f"{lobby}/start", name="Host")["phase"] == "countdown"
    assert get_standings_column(owner, lobby, "name") == ["Ann", "Bo", "Host"]


def test_a_code_is_normalized_for_case_and_lookalike_characters(lobby, player):
    raw_code = lobby.removeprefix("/c/").upper().replace("O", "0").replace("L", "1")
    assert player.client.get(f"/c/{raw_code}").location == lobby
    player.get(f"/c/{raw_code}X", 404)


@pytest.mark.parametrize(
    ("host", "is_warned"),
    [("localhost", True), ("127.0.0.1:5000", True), ("[::1]", True), ("192.168.1.9:8000", False)],
)
def test_a_loopback_link_has_a_warning(lobby, owner, host, is_warned):
    for path in (lobby, f"{lobby}/projector"):
        text = owner.client.get(path, base_url=f"http://{host}").text
        assert ("only on this computer" in text) == is_warned
