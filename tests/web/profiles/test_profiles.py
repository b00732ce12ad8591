"""Public profiles, and bots."""

import html
import re

import pytest

from app.storage.accounts import credentials, players
from app.storage.records import leaderboard
from tests.game_client import SMALL_BOARD, GameClient

LEADERBOARD = "/leaderboard?preset=intermediate"


@pytest.fixture
def ann(player, clock):
    player.post("/player", name="Ann")
    player.win_timed_game(60, clock)
    return player


def list_names(client, path):
    return [row["name"] for row in client.get(path)["all_time"]]


def test_a_profile_shows_only_listed_times_by_default(ann, other):
    ann.start_game()
    ann.lose_game()
    profile = other.get("/players/ann")
    assert (profile["name"], profile["totals"], profile["games"]) == ("Ann", None, None)
    assert [(best["elapsed_ms"], best["place"]) for best in profile["best_times"]] == [(60_000, 1)]
    assert "Latest games" not in other.get_page("/players/Ann")


def test_a_player_can_show_their_games_but_not_their_races_or_imports(ann, other):
    ann.start_game()
    lost_id = ann.lose_game()["id"]
    ann.import_board(SMALL_BOARD, "dig/0/0 dig/2/3")
    ann.post(f"/c/{ann.post('/challenges', preset='expert')['code']}")
    ann.lose_game()
    ann.post("/player/visibility", show_games="yes")
    assert other.get("/players/Ann")["totals"] == {"games": 2, "wins": 1}
    assert lost_id in other.get_page("/players/Ann")
    ann.post("/player/visibility", show_games="no")
    assert lost_id not in other.get_page("/players/Ann")


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_every_nickname_has_a_working_link(ann, other):
    for name in ("a/b", "..", ".", "a\\b", "50% ?#", "<b>&\"'", "扫雷 王", "a/report"):
        ann.post("/player", name=name)
        link = re.search(r'class="profile" href="([^"]+)"', other.get_page(LEADERBOARD))[1]
        assert not re.search(r"/\.+$|%2F|%5C", link)
        assert other.get(html.unescape(link))["name"] == name
        assert "<b>" not in other.get_page(html.unescape(link))


def test_an_unknown_name_is_not_found(player):
    for name in ("Ann", "%00", "%20"):
        assert "No player has" in player.get(f"/players/{name}", 404)["error"]


def test_a_hidden_profile_is_seen_only_by_its_player_and_admins(app, ann, other, database):
    other.create_account("Host")
    with database.write() as connection:
        leaderboard.set_listed(connection, players.find_name_owner(connection, "Ann"), None, False)
        host_id = players.find_name_owner(connection, "Host")
        credentials.set_admin(connection, host_id, True)
    GameClient(app).get("/players/Ann", 404)
    assert "has hidden" in ann.get_page("/players/Ann")
    assert "has hidden" in other.get_page("/players/Ann")
    with database.write() as connection:
        credentials.set_admin(connection, host_id, False)
    other.get("/players/Ann", 404)


def test_standings_link_a_nickname_and_never_a_name_for_one_race(ann, other):
    code = other.post("/challenges", preset="beginner", live="yes")["code"]
    ann.post(f"/c/{code}/join")
    other.post("/player", name="Bob")
    other.post(f"/c/{code}/join", name="Mystery")
    page = ann.get_page(f"/c/{code}")
    assert ("/players/Ann" in page, "Bob" in page) == (True, False)


def test_a_bot_is_listed_apart_with_its_earlier_and_later_wins(ann, other, clock):
    other.post("/player", name="Robot")
    other.win_timed_game(30, clock)
    other.post("/player/bot", 400)
    assert list_names(ann, LEADERBOARD) == ["Robot", "Ann"]
    other.post("/player/bot", confirm="yes")
    other.win_timed_game(20, clock)
    assert "listed apart" in other.get_page("/game")
    assert list_names(ann, LEADERBOARD) == ["Ann"]
    assert ann.get(f"{LEADERBOARD}&bots=yes")["all_time"][0]["elapsed_ms"] == 20_000
    assert list_names(ann, f"{LEADERBOARD}&bots=yes") == ["Robot"]
    overview = other.get("/leaderboards")["leaderboards"]
    assert {(entry["leader"], entry["your_place"]) for entry in overview} == {("Ann", None)}
    assert ann.get("/players/Ann")["best_times"][0]["place"] == 1
    assert ann.get("/players/Robot")["bot"]


def test_a_bot_takes_no_place_on_the_daily_board(ann, other, clock):
    other.post("/player/bot", confirm="yes")
    code = ann.get("/daily")["code"]
    for client, seconds in ((other, 30), (ann, 60)):
        client.post(f"/c/{code}")
        client.play_moves("flag/0/0 flag/0/0")
        clock.seconds += seconds
        client.win_game()
    standings = ann.get("/daily")["standings"]
    assert [(row["place"], row["bot"]) for row in standings] == [(1, False), (None, True)]


def test_a_merge_does_not_remove_the_bot_label(ann, other):
    other.post("/player/bot", confirm="yes")
    other.post("/recover", key=ann.create_recovery_key())
    assert ann.get("/player")["bot"]
    assert list_names(ann, LEADERBOARD) == []
