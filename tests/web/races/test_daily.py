"""The daily board. The `clock` fixture starts on Wednesday, 20 January 2027."""

import re

import pytest

from app.clock import now_ms
from app.engine.metrics import compute_bbbv, compute_bbbv_solved
from app.storage import maintenance
from tests.game_client import GameClient, list_winning_moves

DAY_SECONDS = 24 * 3600
YESTERDAY_LINK = "/c/daily-2027-01-19"


def get_solved_percent(game):
    return round(
        100
        * compute_bbbv_solved(game.required_layout, game.opened)
        / compute_bbbv(game.required_layout)
    )


def list_archive_marks(player):
    days = player.get("/daily/archive")["days"]
    return {day["day"]: (day["outcome"], day["late"]) for day in days if day["outcome"]}


def test_the_daily_board_is_shared_between_servers_and_new_each_day(make_app, player, clock):
    second_server_player = GameClient(make_app())
    assert player.get("/daily")["day"] == "2027-01-20"
    game = player.post("/daily")
    assert (game["mines"], game["mode"]) == (40, "no-guess")
    second_server_player.post("/daily")
    assert second_server_player.load_stored_game().layout == player.load_stored_game().layout
    player.post("/c/daily-2027-01-21", 404)
    clock.seconds += DAY_SECONDS / 2
    second_server_player.post("/daily")
    assert second_server_player.load_stored_game().layout != player.load_stored_game().layout


def test_the_level_rises_through_the_week(player, clock):
    clock.seconds -= 2 * DAY_SECONDS
    levels = []
    for _ in range(8):
        announced_level, game = player.get("/daily")["level"], player.post("/daily")
        assert (game["level"], game["rows"], game["mines"]) == (announced_level, 16, 40)
        levels.append(announced_level)
        clock.seconds += DAY_SECONDS
    assert levels == ["easy", "easy", "medium", "medium", "hard", "hard", "evil", "easy"]


def test_a_streak_counts_days_with_a_finished_game(player, clock):
    streaks = []
    for finish in (
        player.win_game,
        player.lose_game,
        lambda: player.post("/quit"),
        player.win_game,
    ):
        previous_streak = player.get("/daily")["streak"]
        player.post("/daily")
        finish()
        streaks.append((previous_streak, player.get("/daily")["streak"]))
        clock.seconds += DAY_SECONDS
    assert streaks == [(0, 1), (1, 2), (2, 2), (0, 1)]
    assert "1 day in a row<br>New board in 12 h 0 min" in player.get_page("/")


def test_a_merge_joins_the_days_of_two_devices(player, other, clock):
    for device in (player, other):
        clock.seconds += DAY_SECONDS
        device.post("/daily")
        device.lose_game()
    other.post("/recover", key=player.create_recovery_key())
    assert player.get("/daily")["streak"] == 2


def test_yesterdays_best_are_shown_with_their_replays(player, other, clock):
    other.post("/player", name="Bo")
    other.post("/daily")
    game_id = other.win_game()["id"]
    assert game_id not in player.get_page("/daily")
    clock.seconds += DAY_SECONDS
    assert f'href="/games/{game_id}"' in player.get_page("/daily")
    assert player.get(f"/games/{game_id}")["name"] == "Bo"


def test_an_archived_daily_is_unranked_and_keeps_its_layout(player, other, clock):
    game = player.post(f"{YESTERDAY_LINK}/practice")
    assert (game["level"], game["unranked_because"]) == ("easy", "archive")
    layout = player.load_stored_game().layout
    assert not player.win_game()["ranked"]
    assert (player.get(YESTERDAY_LINK)["standings"], player.get("/daily")["streak"]) == ([], 0)
    for _ in range(20):
        clock.seconds += 2 * DAY_SECONDS
        maintenance.run_cleanup(player.database, now_ms())
    other.post(f"{YESTERDAY_LINK}/practice")
    assert other.load_stored_game().layout == layout


def test_only_archived_dailies_can_be_practised(player, clock):
    challenge_code = player.post("/challenges", preset="beginner")["code"]
    for code in ("daily-2027-01-20", "daily-2026-01-19", challenge_code):
        player.post(f"/c/{code}/practice", 409)
    player.post("/c/daily-2027-01-21/practice", 404)


def test_the_archive_lists_each_day_of_a_year_once(player, clock):
    player.post("/daily")
    player.lose_game()
    pages = [player.get("/daily/archive", page=page_number) for page_number in range(1, 13)]
    days = [day["day"] for page in pages for day in page["days"]]
    assert days == sorted(set(days), reverse=True)
    assert (len(days), days[-1], pages[0]["days"][0]["outcome"]) == (366, "2026-01-20", "lost")
    assert [page["more"] for page in pages] == [True] * 10 + [False] * 2


def test_the_share_text_shows_the_time_per_tenth_and_the_losing_tenth(player, other, clock):
    def dig_until(game_client, percent):
        while (solved_percent := get_solved_percent(game_client.load_stored_game())) < percent:
            game_client.play_moves(list_winning_moves(game_client.load_stored_game())[:1])
        return solved_percent // 10

    player.post("/daily")
    tenths = dig_until(player, 30)
    clock.seconds += 60
    player.win_game()
    squares = "🟩" * tenths + "🟧" + "🟩" * (9 - tenths)
    assert f"2027-01-20 · {squares} · cleared in 60.000 s" in player.get("/daily")["share"]

    other.post("/daily")
    dig_until(other, 30)
    assert other.get("/daily")["share"] is None
    other.lose_game()
    assert "🟩" * tenths + "💥" + "⬜" * (9 - tenths) in other.get("/daily")["share"]


def test_the_daily_does_not_change_the_default_level_on_the_home_page(player):
    player.post("/daily")
    assert 'name="no_guess_level" value="" checked' in player.get_page("/")


def test_the_mine_in_the_share_text_matches_the_solved_percentage(app, player, clock):
    player.post("/daily")
    moves = list_winning_moves(player.load_stored_game())
    for move_count in range(1, len(moves), len(moves) // 10):
        loser = GameClient(app)
        loser.post("/daily")
        loser.play_moves(moves[:move_count])
        loser.lose_game()
        squares, percent = re.search(r" (\S+) · (\d+)% ", loser.get("/daily")["share"]).groups()
        assert squares.index("💥") == int(percent) // 10
        assert f"{percent}% of the digs needed to win" in loser.get_page("/daily")


def test_joining_an_unplayed_daily_generates_its_layout(player, other, clock):
    (row,) = player.post("/c/daily-2027-01-20/join")["standings"]
    assert (row["you"], row["started"]) == (True, False)
    assert player.post("/daily")["grid"] == other.post("/daily")["grid"]
    player.post(f"{YESTERDAY_LINK}/join", 409)


def test_finishing_on_the_next_day_does_not_repair_a_streak(player, clock):
    player.post("/daily")
    player.lose_game()
    clock.seconds += DAY_SECONDS
    player.post("/daily")
    clock.seconds += DAY_SECONDS / 2
    player.win_game()
    assert player.get("/daily")["streak"] == 0
    assert list_archive_marks(player) == {
        "2027-01-20": ("lost", False),
        "2027-01-21": ("won", True),
    }


def test_a_game_from_the_archive_marks_its_day_with_the_best_outcome(player, clock):
    for finish, expected in (
        (player.lose_game, "lost"),
        (player.win_game, "won"),
        (player.lose_game, "won"),
    ):
        player.post(f"{YESTERDAY_LINK}/practice")
        finish()
        assert list_archive_marks(player) == {"2027-01-19": (expected, True)}
    for path in ("/", "/daily/archive"):
        assert player.get_page(path).count('class="mark won late"') == 1
    clock.seconds += 20 * DAY_SECONDS
    assert list_archive_marks(player) == {"2027-01-19": ("won", True)}


def test_a_game_from_the_archive_does_not_replace_a_win_on_the_day(player, clock):
    player.post("/daily")
    player.win_game()
    clock.seconds += DAY_SECONDS
    player.post("/c/daily-2027-01-20/practice")
    player.win_game()
    assert list_archive_marks(player) == {"2027-01-20": ("won", False)}


@pytest.mark.parametrize(("margin_ms", "expected_ranks"), [(2, [1, 2]), (-2, [1, None])])
def test_a_result_over_the_speed_limit_has_no_rank(player, other, clock, margin_ms, expected_ranks):
    for participant in (player, other):
        participant.post("/daily")
    clock.seconds += (
        compute_bbbv(player.load_stored_game().required_layout) * 1000 / 20 + margin_ms
    ) / 1000
    player.win_game()
    clock.seconds += 60
    other.win_game()
    has_rank = None not in expected_ranks
    assert [row["place"] for row in player.get("/daily")["standings"]] == expected_ranks
    for path in ("/daily", "/game"):
        assert ("No place: the daily board" in player.get_page(path)) != has_rank
    assert ("on this board so far" in player.get_page("/game")) == has_rank
    assert f"You are No. {1 + has_rank} on this board" in other.get_page("/game")


def test_the_daily_page_has_no_jargon_until_the_viewer_asks_for_it(player, other, clock):
    for racer in (player, other):
        racer.post("/daily")
    clock.seconds += 300
    player.win_game()
    other.lose_game()
    assert "3BV" not in other.get_page("/daily")
    other.show_speed_figures()
    assert "3BV/s" in other.get_page("/daily")
