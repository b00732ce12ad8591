"""Which games are ranked, which reach the leaderboard, and how the pages explain exclusions."""

import re
from random import Random

import pytest

from app.engine import PRESETS, Grid, Layout
from tests.game_client import SMALL_BOARD

DAY_SECONDS = 24 * 3600


def list_leaderboard_ids(player, preset="intermediate", **filters):
    return [
        entry["game_id"]
        for entry in player.get("/leaderboard", preset=preset, **filters)["all_time"]
    ]


@pytest.fixture
def named_player(player):
    player.post("/player", name="first")
    return player


def test_a_shared_board_is_ranked_but_not_on_the_leaderboard(named_player, clock):
    code = named_player.post("/challenges", preset="intermediate", mode="no-guess")["code"]
    for link in (f"/c/{code}", "/daily"):
        named_player.post(link)
        clock.seconds += 60
        assert named_player.win_game()["ranked"]
    assert not any(
        list_leaderboard_ids(named_player, mode="no-guess", level=level)
        for level in ("easy", "medium", "hard", "evil")
    )
    assert sum(group["wins"] for group in named_player.get("/stats")["groups"]) == 2


def test_a_one_click_win_is_excluded_from_the_leaderboard_with_a_reason(named_player, monkeypatch):
    beginner = PRESETS["beginner"]
    one_click_layout = Layout(
        beginner.grid, Grid.from_size(9, 9).parse_mask(["*" * 9, "*" + "." * 8], "*")
    )
    monkeypatch.setattr(
        "app.services.game_factory.generate_random_layout", lambda *_: one_click_layout
    )
    named_player.post("/new", preset="beginner")
    assert named_player.post("/dig/8/8")["status"] == "won"
    assert list_leaderboard_ids(named_player, "beginner") == []
    assert "too easy for the leaderboard" in named_player.get_page("/game")
    named_player.show_speed_figures()
    assert "a 3BV of 5 or more" in named_player.get_page("/game")


def test_the_speed_limit_is_20_3bv_per_second(named_player, clock):
    over_limit = named_player.win_timed_game(1, clock)
    assert "up to 20 3BV/s" in named_player.get_page("/game")
    named_player.win_timed_game((over_limit["bbbv"] * 50 - 1.5) / 1000, clock)
    assert list_leaderboard_ids(named_player) == []
    under_limit = named_player.win_timed_game((over_limit["bbbv"] * 50 + 1.5) / 1000, clock)
    assert list_leaderboard_ids(named_player) == [under_limit["id"]]


def test_each_level_has_its_own_leaderboard_and_the_default_is_medium(
    named_player, clock, monkeypatch
):
    ids = {}
    for seconds, level in enumerate(("", "medium", "hard"), start=30):
        monkeypatch.setattr("app.services.game_factory.rng", Random(2))
        assert named_player.post("/new", preset="intermediate", mode="no-guess", level=level)[
            "level"
        ] == (level or None)
        named_player.post("/dig/4/4")
        clock.seconds += seconds
        ids[level] = named_player.win_game()["id"]
    assert (
        list_leaderboard_ids(named_player, mode="no-guess")
        == list_leaderboard_ids(named_player, level="medium")
        == [ids[""]]
    )
    assert list_leaderboard_ids(named_player, mode="no-guess", level="hard") == [ids["hard"]]
    assert {game["id"] for game in named_player.get("/history", level="medium")["games"]} == {
        ids[""],
        ids["medium"],
    }
    assert [(group["level"], group["games"]) for group in named_player.get("/stats")["groups"]] == [
        ("medium", 2),
        ("hard", 1),
    ]
    assert named_player.post("/restart")["level"] == "hard"
    assert (
        "Only a no-guess board"
        in named_player.post("/new", 400, preset="expert", level="evil")["error"]
    )


@pytest.mark.parametrize(
    ("path", "seconds", "expected_text"),
    [
        ("/hint", 1, "a hint was used"),
        ("/odds", 1, "the odds were shown"),
        ("/pause", 1, "it was paused"),
        ("/chord/4/4", 301, "a break of over five minutes"),
        ("/chord/4/4", -3600, "clock was set back"),
    ],
)
def test_every_page_shows_why_a_game_is_unranked(named_player, clock, path, seconds, expected_text):
    named_player.start_game()
    clock.seconds += seconds
    assert not named_player.post(path)["ranked"]
    assert expected_text in named_player.get_page("/game")
    named_player.post("/resume")
    clock.seconds += 60
    game = named_player.win_game()
    assert all(
        expected_text in named_player.get_page(path)
        for path in ("/game", "/history", f"/games/{game['id']}")
    )
    assert list_leaderboard_ids(named_player) == []


def test_an_attempt_is_shown_as_unranked_once_its_challenge_closes(player, other, clock):
    link = "/c/" + player.post("/challenges", preset="expert", hours=1)["code"]
    clock.seconds += 3599
    player.post(link)
    clock.seconds += 1
    assert "the challenge closed" in player.get_page("/game")
    assert "Not finished" in other.get_page(link)
    assert player.win_game()["unranked_because"] == "challenge-closed"


@pytest.mark.parametrize(
    ("mode", "expected_text"), [("classic", "always safe"), ("original", "21%")]
)
def test_odds_before_the_first_dig_keep_the_game_ranked(player, mode, expected_text):
    player.post("/new", preset="expert", mode=mode)
    game = player.post("/odds")
    assert (game["ranked"], expected_text in game["message"]) == (True, True)
    assert "% chance of a mine" not in player.client.post("/dig/4/4").text


def test_restart_reuses_an_imported_layout_after_an_undo(player):
    lost = player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    player.post(f"/games/{lost['id']}/retry", at=1)
    assert not player.post("/restart")["ranked"]
    assert str(player.load_stored_game().layout).split() == SMALL_BOARD.split()


def test_restart_generates_a_new_ranked_layout_after_retrying_a_generated_one(player):
    player.start_game("expert", "original")
    player.post(f"/games/{player.lose_game()['id']}/retry")
    previous_layout = player.load_stored_game().layout
    assert player.post("/restart")["ranked"]
    assert player.load_stored_game().layout != previous_layout


def test_an_empty_leaderboard_offers_a_game_with_its_settings(player):
    page = player.get_page("/leaderboard?preset=expert&mode=no-guess&level=hard")
    game = player.post(re.search(r'action="(/new[^"]*)"', page)[1].replace("&amp;", "&"))
    assert (game["mines"], game["mode"], game["level"]) == (99, "no-guess", "hard")


def test_the_win_banner_shows_the_personal_best_gap_and_leaderboard_ranks(
    named_player, other, clock
):
    named_player.win_timed_game(20, clock)
    other.win_timed_game(30, clock)
    assert "Choose a nickname to be No. 2 this week" in other.get_page("/game")
    assert other.client.post("/player", data={"name": "second", "from": "game"}).location == "/game"
    other.win_timed_game(40, clock)
    assert all(
        text in other.get_page("/game") for text in ("10.000 s behind your best", "No. 2 this week")
    )
    clock.seconds += 7 * DAY_SECONDS
    other.win_timed_game(25, clock)
    expected_texts = ("5.000 s faster than before", "No. 1 this week", "No. 2 of all time", ">NF<")
    assert all(text in other.get_page("/game") for text in expected_texts)


def test_an_unplayed_past_daily_is_shown_as_closed(player, clock):
    link = "/c/" + player.get("/daily")["code"]
    clock.seconds += DAY_SECONDS
    assert player.get(link)["closed"]
    for response in (player.client.get(link), player.client.post(link)):
        assert "day is over" in response.text
        assert 'href="/daily">Go to today' in response.text
    for code in ("daily-2027-1-2", "daily-2027-02-30", "daily-0001-01-01"):
        player.get(f"/c/{code}", 404)
