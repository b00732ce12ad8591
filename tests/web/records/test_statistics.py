"""Quick restarts, periods, rolling figures and the top ten."""

from datetime import datetime

import pytest

from tests.web.records.stored_results import insert_results


def parse_timestamp_ms(iso_text):
    return int(datetime.fromisoformat(iso_text).timestamp() * 1000)


def get_group(player, **query):
    (group,) = player.get("/stats", **query)["groups"]
    return group


@pytest.mark.parametrize(("click_count", "is_quick"), [(1, True), (3, True), (4, False)])
def test_a_quick_restart_keeps_the_win_rate_but_ends_the_streak(
    player, win_in, clock, click_count, is_quick
):
    win_in(player, 30)
    player.start_game()
    for _ in range(click_count - 1):
        player.post("/chord/4/4")
    clock.seconds += 1
    player.post("/restart")
    group = get_group(player)
    expected = (1, 1, 1) if is_quick else (2, 0.5, 0)
    for figures in (group, group["today"], group["this_week"], group["last_100"]):
        assert (figures["games"], figures["win_rate"], figures["quick_restarts"]) == expected
        assert (figures["streak"], figures["best_streak"]) == (0, 1)
    assert group["progress"][-1]["win_rate"] == group["rolling"][-1]["win_rate"] == expected[1]
    assert player.get("/history")["games"][0]["quick_restart"] is is_quick
    assert ("Quick restart" in player.get_page("/history")) is is_quick
    assert ("1 quick restart is not counted" in player.get_page("/stats")) is is_quick


def test_an_early_loss_and_an_abandoned_attempt_are_counted(player):
    player.start_game("expert")
    player.lose_game()
    player.post("/c/" + player.post("/challenges", preset="expert", mode="classic")["code"])
    player.post("/quit")
    assert get_group(player)["games"] == 2


def test_quick_restarts_alone_make_no_group(player):
    player.start_game()
    player.post("/restart")
    assert player.get("/stats")["groups"] == []
    assert "at most 3 clicks is a quick restart" in player.get_page("/stats")


@pytest.mark.parametrize(
    ("time_zone", "now", "day_start", "week_start"),
    [
        ("UTC", "2027-01-20T12:00Z", "2027-01-20T00:00Z", "2027-01-18T00:00Z"),
        ("Asia/Shanghai", "2027-01-19T17:00Z", "2027-01-19T16:00Z", "2027-01-17T16:00Z"),
        # It is still Sunday there, on which daylight saving time began.
        ("America/New_York", "2027-03-15T02:00Z", "2027-03-14T05:00Z", "2027-03-08T05:00Z"),
    ],
)
def test_periods_start_at_midnight_in_the_time_zone(
    player, clock, time_zone, now, day_start, week_start
):
    clock.seconds = parse_timestamp_ms(now) // 1000
    starts = map(parse_timestamp_ms, (week_start, day_start))
    insert_results(
        player, [{"finished_at": start + offset} for start in starts for offset in (-1, 0)]
    )
    group = get_group(player, time_zone=time_zone)
    assert (group["today"]["games"], group["this_week"]["games"], group["games"]) == (1, 3, 4)
    player.client.set_cookie("time_zone", time_zone)
    assert get_group(player) == group
    assert f"in the time zone {time_zone}." in player.get_page("/stats")


@pytest.mark.parametrize("name", ["Mars/Olympus", "../UTC", "Asia"])
def test_an_unknown_time_zone_is_rejected_in_a_field_and_ignored_in_a_cookie(player, name):
    assert "must name a time zone" in player.get("/stats", 400, time_zone=name)["error"]
    player.client.set_cookie("time_zone", name)
    assert player.get("/stats")["time_zone"] == "UTC"


def test_recent_figures_show_an_improvement_that_lifetime_ones_hide(player, clock):
    old_games = [{"outcome": "lost"}, {"elapsed_ms": 60_000}] * 200
    recent_games = [{"elapsed_ms": 20_000}, {"outcome": "abandoned", "clicks": 1}] * 100
    insert_results(
        player,
        [game | {"finished_at": index} for index, game in enumerate(old_games + recent_games)],
    )
    group = get_group(player)
    assert (group["games"], group["win_rate"], group["median_ms"]) == (500, 0.6, 60_000)
    assert (group["today"], group["this_week"]) == (None, None)
    recent = group["last_100"]
    assert (recent["games"], recent["win_rate"], recent["median_ms"]) == (100, 1, 20_000)
    assert group["rolling_window"] == 100
    assert group["rolling"][-1] == {
        "games": 500,
        "win_rate": 1,
        "median_ms": 20_000,
        "median_speed": 3,
    }
    early_points = [point for point in group["rolling"] if point["games"] <= 400]
    assert {(point["win_rate"], point["median_ms"]) for point in early_points} == {(0.5, 60_000)}
    assert "covers the last 100 games at that time" in player.get_page("/stats")


def test_the_top_ten_has_the_fastest_ranked_wins(player):
    excluded = [{"elapsed_ms": 500, "ranked": False}, {"elapsed_ms": 500, "outcome": "lost"}]
    wins = [{"elapsed_ms": seconds * 1000} for seconds in range(22, 10, -1)]
    game_ids = insert_results(
        player, [game | {"finished_at": index} for index, game in enumerate(excluded + wins)]
    )
    assert [win["game_id"] for win in get_group(player)["top_ten"]] == game_ids[:-11:-1]
    page = player.get_page("/stats")
    assert [game_id for game_id in game_ids if f"/games/{game_id}" in page] == game_ids[-10:]
