"""The charts of the statistics page, compared with independently calculated values."""

import re


def test_the_last_chart_point_matches_the_summary(player, clock):
    for seconds_or_outcome in (10, 20, 60, "lose", 30, "quit", "lose", 90):
        clock.seconds += 1
        if isinstance(seconds_or_outcome, int):
            player.win_timed_game(seconds_or_outcome, clock)
        else:
            player.start_game()
            player.play_moves("chord/4/4 chord/4/4 chord/4/4")
            player.lose_game() if seconds_or_outcome == "lose" else player.post("/quit")
    (group,) = player.get("/stats")["groups"]
    win_rates = [point["win_rate"] for point in group["progress"]]
    assert win_rates == [1, 1, 1, 3 / 4, 4 / 5, 4 / 6, 4 / 7, 5 / 8]
    assert [point["median_ms"] // 1000 for point in group["progress"]] == [
        10,
        15,
        20,
        20,
        25,
        25,
        25,
        30,
    ]
    assert (group["win_rate"], group["median_ms"]) == (5 / 8, 30_000)
    median_speed = group["top_ten"][0]["bbbv"] / 30
    last_points = re.findall(r"after game 8, (.*?);", player.get_page("/stats"))
    assert last_points == ["62%", "30.000 s", f"{median_speed:.2f}"]


def test_the_last_chart_point_matches_the_summary_for_a_long_history(player, clock):
    for index in range(43):
        clock.seconds += 1
        player.start_game()
        clock.seconds += index
        player.win_game() if index % 3 else player.lose_game()
    (group,) = player.get("/stats")["groups"]
    assert group["progress"][-1] == {
        name: group[name] for name in ("games", "win_rate", "median_ms")
    }


def test_custom_boards_are_grouped_by_size(player, clock):
    for side_length, mine_count in ((30, 200), (12, 40)):
        player.post("/new", rows=side_length, cols=side_length, mines=mine_count)
        player.post("/dig/2/2")
        clock.seconds += side_length
        player.win_game()
    groups = player.get("/stats", preset="custom")["groups"]
    assert [(group["rows"], group["best_ms"]) for group in groups] == [(12, 12_000), (30, 30_000)]
