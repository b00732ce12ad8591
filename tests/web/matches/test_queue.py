from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import insert, select, update

from app.clock import now_ms
from app.storage import maintenance
from app.storage.accounts import players
from app.storage.matches import queue
from app.storage.tables import matchmaking
from app.storage.tables import players as players_table
from tests.game_client import GameClient
from tests.web.matches.helpers import PRESET, pair_players, pair_with_computer, start_match

pytestmark = pytest.mark.usefixtures("clock")


def count_waiting(database):
    with database.read() as connection:
        return queue.count_waiting(connection, now_ms()).total()


def test_two_players_get_one_no_guess_race_that_starts_by_itself(player, other, database):
    assert player.post("/matchmaking", preset=PRESET)["status"] == "waiting"
    assert count_waiting(database) == 1
    matched = other.post("/matchmaking", preset=PRESET)
    assert matched["status"] == "matched"
    assert player.get("/matchmaking") == player.post("/matchmaking", preset="expert") == matched
    race = player.get(f"/c/{matched['code']}")
    assert (race["phase"], race["mode"], race["live"]) == ("countdown", "no-guess", True)
    assert [row["computer"] for row in race["standings"]] == [False, False]
    assert count_waiting(database) == 0


def test_presets_have_separate_queues(player, other):
    player.post("/matchmaking", preset="beginner")
    assert other.post("/matchmaking", preset="expert")["status"] == "waiting"
    assert "preset" in other.post("/matchmaking", 400, preset="custom")["error"]


def test_a_second_device_is_no_opponent_and_does_not_restart_the_wait(player, other, clock):
    other.post("/recover", key=player.create_recovery_key())
    player.post("/matchmaking")
    clock.seconds += 5
    assert other.post("/matchmaking")["status"] == "waiting"
    clock.seconds += 4
    assert player.get("/matchmaking")["status"] == "waiting"
    clock.seconds += 1
    code = player.get("/matchmaking")["code"]
    assert other.get("/matchmaking")["code"] == code
    assert sorted(row["computer"] for row in other.get(f"/c/{code}")["standings"]) == [False, True]


@pytest.mark.parametrize(("seconds", "expected"), [(11, "matched"), (60, "waiting")])
def test_asking_again_much_later_starts_a_new_wait(player, clock, seconds, expected):
    player.post("/matchmaking")
    clock.seconds += seconds
    assert player.post("/matchmaking")["status"] == expected


@pytest.mark.parametrize("departure", ["cancel", "away", "silence"])
def test_a_player_who_has_left_is_not_matched(player, other, clock, database, departure):
    player.post("/matchmaking")
    if departure == "silence":
        clock.seconds += 6
    else:
        player.client.post(f"/matchmaking/{departure}")
    assert count_waiting(database) == 0
    assert other.post("/matchmaking")["status"] == "waiting"
    assert player.get("/matchmaking")["status"] == ("idle" if departure == "cancel" else "matched")


def test_the_window_of_ratings_widens(player, other, clock, database):
    player.post("/player", name="Ann")
    with database.write() as connection:
        row = {"preset": PRESET, "mean": 1900, "deviation": 60, "match_count": 20}
        player_id = players.find_name_owner(connection, "Ann")
        connection.execute(insert(matchmaking.ratings), row | {"player_id": player_id})
    assert pair_players(player, other) is None
    clock.seconds += 4
    assert player.get("/matchmaking")["status"] == "waiting"
    clock.seconds += 1
    code = player.get("/matchmaking")["code"]
    assert other.get(f"/matches/{code}")["opponent_rating"] == 1900


def test_bots_meet_only_bots(player, other, third):
    for bot in (player, third):
        bot.post("/player/bot", confirm="yes")
    assert pair_players(player, other) is None
    assert third.post("/matchmaking")["code"] == player.get("/matchmaking")["code"] is not None


def test_a_hidden_player_meets_only_the_computer(player, other, database, clock):
    player.post("/player", name="Rude")
    with database.write() as connection:
        connection.execute(update(players_table).values(unlisted=True))
    assert pair_players(player, other) is None
    assert player.get(f"/matches/{pair_with_computer(player, clock)}")["computer"]


def test_simultaneous_requests_on_two_servers_give_each_player_one_match(make_app, database):
    apps = [make_app(), make_app()]
    clients = [GameClient(apps[index % 2]) for index in range(6)]
    with ThreadPoolExecutor(len(clients)) as pool:
        list(pool.map(lambda client: client.post("/matchmaking", preset="beginner"), clients))
        for _ in range(3):
            codes = list(pool.map(lambda client: client.get("/matchmaking")["code"], clients))
    assert [codes.count(code) for code in set(codes)] == [2, 2, 2]


def test_a_third_player_cannot_join_or_command_a_match(code, third):
    third.post("/player", name="Cy")
    assert "match for two" in third.post(f"/c/{code}/join", 409, name="Cy")["error"]
    third.post(f"/c/{code}", 409)
    third.post(f"/c/{code}/close", 403)
    third.get(f"/matches/{code}", 403)
    for command in ("rematch", "decline"):
        third.post(f"/matches/{code}/{command}", 403)
    assert "You are watching" in third.get_page(f"/c/{code}")


def test_a_game_in_progress_is_kept_and_then_saved(player, other, clock):
    game_id = player.start_game()["id"]
    code = pair_players(player, other)
    assert player.get("/game")["ranked"]
    start_match(code, clock, player)
    assert [game["id"] for game in player.get("/player/data")["saved_games"]] == [game_id]


def test_an_attempt_at_another_board_is_never_lost(player, other, clock):
    code = pair_players(player, other)
    game_id = player.post("/daily")["id"]
    start_match(code, clock, player)
    assert [game["id"] for game in player.get("/player/data")["saved_games"]] == [game_id]
    clock.seconds += 30
    other.post("/daily")
    assert "one attempt" in other.post("/matchmaking", 409)["error"]
    assert other.get("/game")["ranked"]


def test_the_waiting_page_works_without_javascript(player, clock):
    page = player.client.post("/matchmaking", follow_redirects=True).text
    assert '<noscript><meta http-equiv="refresh"' in page
    clock.seconds += 10
    assert player.client.get("/matchmaking").location.startswith("/c/")


def test_the_cleanup_deletes_old_tickets(player, database, clock):
    player.post("/matchmaking")
    clock.seconds += 2 * 24 * 3600
    assert player.get("/matchmaking")["status"] == "idle"
    maintenance.run_cleanup(database, now_ms())
    clock.seconds += 2 * 24 * 3600
    maintenance.run_cleanup(database, now_ms())
    with database.read() as connection:
        assert not connection.execute(select(matchmaking.match_tickets)).all()
