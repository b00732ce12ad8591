import html
import re
from random import Random
from unittest import mock

import pytest

DAY_SECONDS = 24 * 3600


def get_leaderboard(player, period="all_time"):
    entries = player.get("/leaderboard", preset="intermediate")[period]
    return [(entry["name"], entry["elapsed_ms"] // 1000) for entry in entries]


def test_an_abandoned_game_ends_a_streak_and_an_unstarted_one_does_not(player, win_in, clock):
    win_in(player, 30)
    player.post("/new", preset="intermediate")
    win_in(player, 10)
    player.start_game()
    player.play_moves("chord/4/4 chord/4/4 chord/4/4")
    clock.seconds += 1
    player.post("/quit")
    win_in(player, 20)
    (group,) = player.get("/stats", preset="intermediate", mode="classic")["groups"]
    assert (group["games"], group["win_rate"]) == (4, 0.75)
    assert (group["streak"], group["best_streak"]) == (1, 2)
    assert (group["best_ms"], group["median_ms"]) == (10_000, 20_000)
    assert "after game 3, 67%" in player.get_page("/stats")
    assert player.get("/stats", preset="expert")["groups"] == []


def test_only_a_faster_win_is_a_personal_best(player, win_in):
    for seconds, is_best in ((20, True), (30, False), (10, True)):
        win_in(player, seconds)
        assert ("Personal best" in player.get_page("/game")) == is_best


def test_history_is_paginated_newest_first_and_private(player, other, clock):
    game_ids = []
    for _ in range(52):
        clock.seconds += 1
        game_ids.append(player.import_board("*.", "dig/0/1")["id"])
    pages = [player.get("/history", page=page) for page in (1, 2)]
    assert [game["id"] for page in pages for game in page["games"]] == game_ids[::-1]
    assert [page["more"] for page in pages] == [True, False]
    assert "page=2" in player.get_page("/history")
    assert other.get("/history")["games"] == player.get("/history", mode="classic")["games"] == []


def test_the_leaderboard_has_each_named_players_best_ranked_win(player, other, win_in):
    player.post("/player", name="first")
    for seconds in (40, 20, 30):
        win_in(player, seconds)
    player.start_game()
    player.post("/hint")
    player.win_game()
    win_in(other, 10)
    assert get_leaderboard(player) == [("first", 20)]
    other.post("/player", name="second")
    assert get_leaderboard(player) == [("second", 10), ("first", 20)]
    other.post("/player", anonymous="yes")
    assert get_leaderboard(player) == [("first", 20)]


def test_leaderboard_links_open_the_category_of_the_win(player, clock):
    player.post("/player", name="Ann")
    player.win_timed_game(40, clock, "no-guess")
    links = re.findall(r'href="(/leaderboard.*?)"', player.get_page("/game"))
    assert len(links) == 2
    assert all("40.000" in player.get_page(html.unescape(link)) for link in links)


def test_the_weekly_leaderboard_resets_on_monday(player, win_in, clock):
    player.post("/player", name="first")
    win_in(player, 10)
    clock.seconds += 4 * DAY_SECONDS
    assert get_leaderboard(player, "this_week") == [("first", 10)]
    clock.seconds += DAY_SECONDS
    win_in(player, 50)
    assert (get_leaderboard(player), get_leaderboard(player, "this_week")) == (
        [("first", 10)],
        [("first", 50)],
    )


def test_a_nickname_is_html_escaped(player, win_in):
    assert player.post("/player", name="  <b>扫雷  %s</b> ")["name"] == "<b>扫雷 %s</b>"
    game_id = win_in(player, 5)
    link = player.post("/player/recovery")["link"]
    paths = ["/leaderboard?preset=intermediate", f"/games/{game_id}", "/player"]
    for page in [
        *map(player.get_page, paths),
        player.client.application.test_client().get(link).text,
    ]:
        assert "&lt;b&gt;扫雷 %s&lt;/b&gt;" in page


@pytest.mark.parametrize(
    "name", ["", " ", "x" * 33, "a\0b", "a\u202eb", "\u200d", "\u3164"], ids=ascii
)
def test_an_empty_overlong_or_invisible_nickname_is_rejected(player, name):
    assert "1 to 32 characters" in player.post("/player", 400, name=name)["error"]


def test_a_win_at_the_first_dig_sets_no_best_time(player, clock):
    player.post("/new", preset="custom", rows=9, cols=9, mines=1)
    with mock.patch("app.services.game_factory.rng", Random(1)):
        assert player.post("/dig/4/4")["status"] == "won"
    assert "Personal best" not in player.get_page("/game")
    (group,) = player.get("/stats")["groups"]
    assert (group["wins"], group["best_ms"], group["median_ms"]) == (1, None, None)
