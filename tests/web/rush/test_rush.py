from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from app.storage.tables import players
from app.storage.tables.puzzle_results import rush_bests, rush_runs
from tests.game_client import GameClient
from tests.web.learning.test_puzzles import compute_risks

WEEK_SECONDS = 7 * 24 * 3600


def find_cell(run, *, is_safe):
    risks = compute_risks(run["puzzle"])
    grid = run["puzzle"]["grid"]
    return next(
        (x, y) for (x, y), risk in risks.items() if (risk == 0) == is_safe and grid[x][y] == "."
    )


def answer_rounds(player, run, *outcomes):
    for is_correct in outcomes:
        x, y = find_cell(run, is_safe=is_correct)
        run = player.post(f"/rush/{run['id']}", number=run["puzzle"]["number"], x=x, y=y)
    return run


def play_run(player, score):
    run = answer_rounds(player, player.post("/rush"), *[True] * score)
    return player.post(f"/rush/{run['id']}/end")


def list_leaders(player, period="all_time", **query):
    return [(row["name"], row["score"]) for row in player.get("/rush/leaderboard", **query)[period]]


def test_the_difficulty_rises_and_three_strikes_end_the_run(player):
    first = player.post("/rush")
    run = answer_rounds(player, first, *[True] * 10, False, True, False)
    assert run["puzzle"]["difficulty"] > first["puzzle"]["difficulty"] + 400
    assert (run["score"], run["strikes"], run["finished"], run["misses"]) == (11, 2, False, [])
    run = answer_rounds(player, run, False)
    assert (run["finished"], run["puzzle"], run["remaining_ms"]) == (True, None, 0)
    assert [miss["number"] for miss in run["misses"]] == [11, 13, 14]
    assert "Three strikes" in player.get_page(f"/rush/{run['id']}")


def test_the_server_keeps_the_time(player, clock):
    run = player.post("/rush")
    clock.seconds += 179
    run = answer_rounds(player, run, True)
    assert run["remaining_ms"] == 1000
    clock.seconds += 1
    run = answer_rounds(player, run, True)
    assert (run["finished"], run["score"], player.get("/rush")["best"]) == (True, 1, 1)
    assert "Time is up" in player.get_page(f"/rush/{run['id']}")


def test_a_repeated_start_or_answer_changes_nothing(player, clock):
    first = player.post("/rush")
    assert player.post("/rush") == first
    second = answer_rounds(player, first, True)
    assert answer_rounds(player, first, False) == second == player.post("/rush")
    assert player.get("/stats")["puzzles"]["rush_runs"] == 1


def test_concurrent_answers_count_once(app, player):
    player.create_account("Ann")
    devices = [GameClient(app) for _ in range(3)]
    for device in devices:
        device.sign_in("Ann")
    run = player.post("/rush")
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda device: answer_rounds(device, run, False), devices))
    assert player.get(f"/rush/{run['id']}")["answers"] == [False]


def test_misses_are_explained_only_after_the_run(player, other):
    run = answer_rounds(player, player.post("/rush"), False, True, False)
    player.get(f"/puzzles/rush_{run['id']}-4", 404)
    first, second = player.post(f"/rush/{run['id']}/end")["misses"]
    assert first["answer"] not in first["safe"]
    path = f"/puzzles/{first['puzzle_id']}"
    assert player.post(f"{path}/solution")["proof"]["steps"][-1]["safe"][0] in first["safe"]
    page = player.get_page("{}?x={}&y={}".format(path, *first["answer"]))
    assert first["text"] in page
    assert second["puzzle_id"] in page
    assert "Next miss" not in player.get_page(f"/puzzles/{second['puzzle_id']}")
    player.get(f"/puzzles/rush_{run['id']}-5", 404)
    other.get(path, 404)


def test_a_run_is_private_and_invalid_answers_cost_nothing(player, other, clock):
    run = player.post("/rush")
    path = f"/rush/{run['id']}"
    other.get(path, 404)
    other.post(path, 404, number=1, x=0, y=0)
    other.post(f"{path}/end", 404)
    player.post("/rush/dig/0/0", 404, run="\0", number=1)
    x, y = next((x, y) for x in range(7) for y in range(7) if run["puzzle"]["grid"][x][y].isdigit())
    for fields in {"x": x, "y": y}, {"x": 7, "y": 0}, {"x": "a"}, {}:
        player.post(path, 400, number=1, **fields)
    assert "number" in player.post(path, 400, x=0, y=0)["error"]
    assert player.post(f"/rush/chord/{x}/{y}", run=run["id"], number=1) == run


def test_a_run_leaves_the_game_in_progress_alone(player):
    game = player.start_game()
    play_run(player, 2)
    after = player.get("/game")
    assert (after["grid"], after["ranked"], after["status"]) == (game["grid"], True, "playing")


def test_the_leaderboard_lists_named_visible_people_and_bots_apart(app, player, clock):
    for name, score in ("Bob", 2), ("Ann", 2), ("Cy", 3), ("Bot", 4), ("Hidden", 4), ("Zero", 0):
        client = GameClient(app)
        client.post("/player", name=name)
        play_run(client, score)
        clock.seconds += 1
        play_run(client, min(score, 1))
        if name == "Bot":
            client.post("/player/bot", confirm="yes")
    play_run(player, 4)
    with player.database.write() as connection:
        connection.execute(update(players).filter_by(name="Hidden").values(unlisted=True))
    assert list_leaders(player) == [("Cy", 3), ("Bob", 2), ("Ann", 2)]
    assert list_leaders(player, bots="yes") == [("Bot", 4)]
    assert "Bob" in player.get_page("/rush/leaderboard")


def test_a_new_week_starts_a_new_list(player, clock):
    player.post("/player", name="Ann")
    play_run(player, 2)
    clock.seconds += WEEK_SECONDS
    assert list_leaders(player, "this_week") == []
    play_run(player, 1)
    assert (list_leaders(player, "this_week"), list_leaders(player)) == ([("Ann", 1)], [("Ann", 2)])
    assert len(player.get("/player/data")["puzzles"]["rush_bests"]) == 2


def test_runs_and_rounds_are_bounded(player, clock, monkeypatch):
    monkeypatch.setattr("app.storage.puzzles.rush_runs.MAX_STORED_RUNS", 2)
    monkeypatch.setattr("app.services.learning.rush.MAX_ROUNDS", 3)
    assert answer_rounds(player, player.post("/rush"), True, True, True)["finished"]
    for score in 1, 2:
        clock.seconds += 1
        play_run(player, score)
    lobby = player.get("/rush")
    assert (lobby["best"], [run["score"] for run in lobby["runs"]]) == (3, [2, 1])


def test_runs_are_merged_exported_and_deleted(player, other):
    player.post("/player", name="Ann")
    play_run(player, 1)
    play_run(other, 2)
    other.post("/recover", key=player.create_recovery_key())
    assert list_leaders(player) == list_leaders(player, "this_week") == [("Ann", 2)]
    assert [run["score"] for run in player.get("/player/data")["puzzles"]["rush_runs"]] == [2, 1]
    assert player.get("/stats")["puzzles"]["rush_runs"] == 2
    player.post("/player/delete", confirm="yes")
    with player.database.read() as connection:
        assert not any(connection.execute(select(table)).all() for table in (rush_runs, rush_bests))


@pytest.mark.parametrize("path", ["/leaderboards", "/leaderboard?preset=expert"])
def test_the_leaderboards_link_to_the_rush(player, path):
    assert 'href="/rush/leaderboard"' in player.get_page(path)


def test_speed_in_the_statistics_leads_to_the_rush(player):
    player.start_game()
    player.win_game()
    assert 'class="button primary" href="/rush"' in player.get_page("/stats")
