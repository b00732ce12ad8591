"""The leaderboards for speed, efficiency and win streak, and the overview."""

import html
import re
from random import Random

import pytest
from sqlalchemy import delete, insert, select

from app.storage import maintenance
from app.storage.records import leaderboard
from app.storage.tables import games, players, sessions
from tests.web.records.stored_results import build_result_row, insert_results

DAY_SECONDS = 24 * 3600
METRICS = ("time", "speed", "efficiency", "streak")


@pytest.fixture
def ann(player):
    player.post("/player", name="Ann")
    return player


def list_values(player, metric, period="all_time"):
    rows = player.get("/leaderboard", preset="intermediate", metric=metric)[period]
    return [(row["name"], row["value"]) for row in rows]


def rebuild_by_renaming(player):
    name = player.get("/player")["name"]
    player.post("/player", anonymous="yes")
    assert all(
        row_name != name for metric in METRICS for row_name, _ in list_values(player, metric)
    )
    player.post("/player", name=name)


def set_listed(database, game_id, *, listed, whole_player=False):
    with database.write() as connection:
        player_id = connection.scalar(select(games.c.player_id).filter_by(id=game_id))
        leaderboard.set_listed(connection, player_id, None if whole_player else game_id, listed)


def test_each_metric_ranks_its_own_best_game(player, other, clock):
    now = clock.seconds * 1000
    fastest, largest, fewest_clicks = insert_results(
        player,
        [
            {"finished_at": now - 3, "elapsed_ms": 10_000, "bbbv": 30},
            {"finished_at": now - 2, "elapsed_ms": 20_000, "bbbv": 90},
            {"finished_at": now - 1, "clicks": 40},
        ],
    )
    insert_results(other, [{"finished_at": now, "elapsed_ms": 12_000, "clicks": 50}])
    player.post("/player", name="Ann")
    other.post("/player", name="Bob")
    assert {metric: list_values(player, metric) for metric in METRICS} == {
        "time": [("Ann", 10_000), ("Bob", 12_000)],
        "speed": [("Bob", 5), ("Ann", 4.5)],
        "efficiency": [("Ann", 1.5), ("Bob", 1.2)],
        "streak": [("Ann", 3), ("Bob", 1)],
    }
    for metric, game_id, text in (
        ("time", fastest, "10.000 s"),
        ("speed", largest, "4.50"),
        ("efficiency", fewest_clicks, "150%"),
        ("streak", fewest_clicks, "3 wins"),
    ):
        page = player.get_page(f"/leaderboard?preset=intermediate&metric={metric}")
        assert f'/games/{game_id}">{text}<' in page


def lose_game(player, clock):
    player.start_game()
    player.lose_game()


def restart_quickly(player, clock):
    player.start_game()
    player.post("/restart")


def win_with_hint(player, clock):
    player.start_game()
    player.post("/hint")
    player.win_game()


def save_started_game(player, clock):
    player.start_game()
    player.post("/save")


def save_unstarted_game(player, clock):
    player.post("/new", preset="intermediate")
    player.post("/save")


def win_too_fast(player, clock):
    player.win_timed_game(1, clock)


def lose_on_another_board(player, clock):
    player.start_game("expert")
    player.lose_game()


def lose_challenge(player, clock):
    player.post("/c/" + player.post("/challenges", preset="intermediate", mode="classic")["code"])
    player.lose_game()


STREAK_ENDING_ACTIONS = (lose_game, restart_quickly, win_with_hint, save_started_game)
NEUTRAL_ACTIONS = (save_unstarted_game, win_too_fast, lose_on_another_board, lose_challenge)


@pytest.mark.parametrize("action", STREAK_ENDING_ACTIONS + NEUTRAL_ACTIONS)
def test_which_actions_end_a_streak(ann, win_in, clock, action):
    win_in(ann, 30)
    clock.seconds += 1
    action(ann, clock)
    win_in(ann, 30)
    expected = [("Ann", 1 if action in STREAK_ENDING_ACTIONS else 2)]
    assert list_values(ann, "streak") == expected
    rebuild_by_renaming(ann)
    assert list_values(ann, "streak") == expected


def test_resuming_a_saved_game_does_not_rejoin_the_streak(ann, win_in, clock):
    win_in(ann, 30)
    save_started_game(ann, clock)
    win_in(ann, 30)
    ann.post(f"/games/{ann.get('/')['saved'][0]['id']}/resume")
    rebuild_by_renaming(ann)
    assert list_values(ann, "streak") == [("Ann", 1)]


def test_restoring_a_deleted_save_rejoins_the_streak_that_the_deletion_ended(ann, win_in, clock):
    save_started_game(ann, clock)
    game_id = ann.get("/")["saved"][0]["id"]
    win_in(ann, 30)
    clock.seconds += 1
    ann.post(f"/games/{game_id}/delete")
    win_in(ann, 30)
    assert list_values(ann, "streak") == [("Ann", 1)]
    ann.post(f"/games/{game_id}/restore")
    assert list_values(ann, "streak") == [("Ann", 2)]


def test_restoring_a_deleted_save_does_not_undo_the_end_that_a_later_save_made(ann, win_in, clock):
    save_started_game(ann, clock)
    game_id = ann.get("/")["saved"][0]["id"]
    win_in(ann, 30)
    clock.seconds += 1
    ann.post(f"/games/{game_id}/delete")
    save_started_game(ann, clock)
    ann.post(f"/games/{game_id}/restore")
    win_in(ann, 30)
    assert list_values(ann, "streak") == [("Ann", 1)]


@pytest.mark.slow
def test_streaks_match_a_model_over_a_random_history(ann, win_in, clock):
    rng, all_time, this_week = Random(3), "", ""
    for index in range(45):
        clock.seconds += 1
        if index == 30:
            clock.seconds += 7 * DAY_SECONDS
            this_week = ""
        if rng.random() < 0.7:
            win_in(ann, rng.randrange(20, 60))
            symbol = "w"
        else:
            action = rng.choice(STREAK_ENDING_ACTIONS + NEUTRAL_ACTIONS)
            action(ann, clock)
            symbol = " " if action in STREAK_ENDING_ACTIONS else ""
        all_time, this_week = all_time + symbol, this_week + symbol
        for period, history in (("all_time", all_time), ("this_week", this_week)):
            expected = [("Ann", len(max(history.split())))] if "w" in history else []
            assert list_values(ann, "streak", period) == expected
    boards = [ann.get("/leaderboard", preset="intermediate", metric=metric) for metric in METRICS]
    rebuild_by_renaming(ann)
    assert boards == [
        ann.get("/leaderboard", preset="intermediate", metric=metric) for metric in METRICS
    ]


def test_a_weekly_streak_counts_only_the_wins_since_monday(ann, win_in, clock):
    win_in(ann, 30)
    clock.seconds += 7 * DAY_SECONDS
    win_in(ann, 30)
    assert list_values(ann, "streak") == [("Ann", 2)]
    assert list_values(ann, "streak", "this_week") == [("Ann", 1)]


def test_unlisting_applies_to_every_metric(ann, win_in, database):
    game_ids = [win_in(ann, seconds) for seconds in (40, 10, 20)]
    best_speed = list_values(ann, "speed")[0][1]
    set_listed(database, game_ids[1], listed=False)
    assert list_values(ann, "streak") == [("Ann", 2)]
    assert list_values(ann, "speed") == [("Ann", best_speed / 2)]
    set_listed(database, game_ids[0], listed=False, whole_player=True)
    win_in(ann, 30)
    assert ann.get("/leaderboards")["leaderboards"] == []
    set_listed(database, game_ids[0], listed=True, whole_player=True)
    assert list_values(ann, "streak") == [("Ann", 3)]


def test_a_merge_interleaves_the_histories_and_deletion_removes_every_row(
    ann, other, win_in, clock
):
    for device in (ann, other, ann):
        win_in(device, 30)
    clock.seconds += 1
    lose_game(other, clock)
    for _ in range(2):
        win_in(ann, 30)
    assert list_values(ann, "streak") == [("Ann", 4)]
    other.post("/recover", key=ann.create_recovery_key())
    assert list_values(ann, "streak") == [("Ann", 3)]
    ann.post("/player/delete", confirm="yes")
    assert other.get("/leaderboards")["leaderboards"] == []


def test_cleanup_keeps_the_abandoned_games_that_delimit_a_listed_streak(
    ann, other, win_in, clock, database
):
    game_id = win_in(ann, 30)
    clock.seconds += 1
    restart_quickly(ann, clock)
    win_in(ann, 30)
    with database.write() as connection:
        connection.execute(delete(sessions))
    maintenance.run_cleanup(database, clock.seconds * 1000)
    set_listed(database, game_id, listed=True)
    assert list_values(other, "streak") == [("Ann", 1)]


def test_a_new_visitor_lands_on_the_overview_and_its_links_have_players(ann, other, clock):
    ann.win_timed_game(40, clock, "no-guess")
    header_link = re.search(r'href="(/leaderboard.*?)"', other.get_page("/"))[1]
    overview = html.unescape(other.get_page(header_link))
    links = re.findall(r'href="(/leaderboard\?[^"]*metric=[^"]*)"', overview)
    assert [other.get(link)["metric"] for link in links] == list(METRICS)
    assert all(other.get(link)["all_time"][0]["name"] == "Ann" for link in links)


def test_a_json_request_without_fields_is_for_beginner_classic_times(player):
    board = player.get("/leaderboard")
    assert (board["preset"], board["mode"], board["metric"]) == ("beginner", "classic", "time")


def test_an_empty_overview_offers_a_no_guess_game(player):
    action = re.search(r'action="(/new[^"]*)"', player.get_page("/leaderboards"))[1]
    assert player.post(html.unescape(action))["mode"] == "no-guess"


@pytest.mark.parametrize(("faster_count", "expected_place"), [(99, 100), (100, None)])
def test_the_overview_has_the_leaders_and_the_viewers_visible_places(
    player, database, clock, faster_count, expected_place
):
    now = clock.seconds * 1000
    with database.write() as connection:
        for index in range(faster_count):
            player_id = f"rival {index}"
            connection.execute(insert(players), {"id": player_id, "name": player_id})
            connection.execute(
                insert(games), build_result_row(player_id, 1, elapsed_ms=9000 + index)
            )
            leaderboard.rebuild_bests(connection, player_id)
    insert_results(player, [{"finished_at": now - 1}, {"finished_at": now}])
    player.post("/player", name="Ann")

    def list_entries(**query):
        entries = player.get("/leaderboards", **query)["leaderboards"]
        return [(entry["leader"], entry["value"], entry["your_place"]) for entry in entries]

    assert list_entries() == [
        ("rival 0", 9000, expected_place),
        ("rival 0", 60 / 9, expected_place),
        ("rival 0", 0.6, expected_place),
        ("Ann", 2, 1),
    ]
    assert list_entries(period="this-week") == [("Ann", value, 1) for value in (30_000, 2, 0.6, 2)]
