from concurrent.futures import ThreadPoolExecutor

import pytest

from app.services.matches.settlement import settle_match
from tests.web.matches.helpers import (
    dig_safe_cells,
    get_rating,
    get_result,
    pair_players,
    start_match,
)


def test_the_first_to_clear_the_board_wins_at_once(code, player, other, clock):
    assert get_result(player, code) == (None, None)
    clock.seconds += 40
    player.win_game()
    assert get_result(other, code) == ("lost", "finish")
    won, lost = get_rating(player), get_rating(other)
    assert won["rating"] - 1500 == 1500 - lost["rating"] > 0
    assert won["games"] == lost["games"] == 1
    other.win_game()
    assert (get_rating(player), get_rating(other)) == (won, lost)
    assert "You lost the match" in other.get_page("/game")


def test_a_late_settlement_compares_the_times(code, player, other, clock):
    for racer in (other, player):
        clock.seconds += 20
        racer.win_game()
    assert get_result(player, code) == ("lost", "finish")


def test_after_a_mine_the_match_ends_when_the_opponent_gets_further(code, player, other):
    dig_safe_cells(player, 2)
    player.lose_game()
    dig_safe_cells(other, 2)
    assert get_result(player, code) == (None, None)
    dig_safe_cells(other, 1)
    assert get_result(other, code) == ("won", "progress")
    other.post("/quit")
    assert get_result(other, code) == ("won", "progress")


@pytest.mark.parametrize(("cell_count", "expected"), [(1, "lost"), (2, "drawn"), (3, "won")])
def test_two_losses_compare_by_progress(code, player, other, cell_count, expected):
    for racer, count in ((player, cell_count), (other, 2)):
        dig_safe_cells(racer, count)
        racer.lose_game()
    assert get_result(player, code) == (expected, "progress")
    assert (get_rating(player)["rating"] == 1500) == (expected == "drawn")


@pytest.mark.parametrize(
    ("path", "reason"),
    [
        ("/quit", "left"),
        ("/restart", "left"),
        ("/save", "left"),
        ("/hint", "help"),
        ("/odds", "help"),
        ("/pause", "help"),
    ],
)
def test_leaving_or_help_loses_even_when_ahead(code, player, other, path, reason):
    dig_safe_cells(player, 3)
    player.post(path)
    assert get_result(other, code) == ("won", reason)
    assert "You lost the match" in player.get_page(f"/c/{code}")


@pytest.mark.parametrize("path", ["/quit", "/new", "/save", "/hint", "/odds", "/pause"])
def test_a_result_that_nobody_has_seen_survives_a_forfeit(code, player, other, path):
    other.lose_game()
    dig_safe_cells(player, 1)
    player.post(path, preset="beginner")
    assert get_result(player, code) == ("won", "progress")


def test_the_first_forfeit_decides(code, player, other):
    other.post("/quit")
    player.post("/quit")
    assert get_result(player, code) == ("won", "left")


@pytest.mark.parametrize(("break_count", "break_seconds"), [(0, 180), (0, 3600), (10, 170)])
def test_moves_after_a_timeout_do_not_reverse_the_result(
    code, player, other, clock, break_count, break_seconds
):
    dig_safe_cells(other, 1)
    other.lose_game()
    game = player.load_stored_game()
    mine = game.grid.list_cells(game.required_layout.mines)[0]
    for _ in range(break_count):
        clock.seconds += break_seconds
        player.post("/flag/{}/{}".format(*mine))
    clock.seconds += break_seconds
    player.win_game()
    assert get_result(player, code) == ("lost", "progress")


def test_a_win_after_a_hint_loses(code, player):
    player.post("/hint")
    player.win_game()
    assert get_result(player, code) == ("lost", "help")


def test_a_dropped_link_costs_only_time_until_the_idle_timeout(code, player, other, clock):
    dig_safe_cells(player, 1)
    dig_safe_cells(other, 2)
    other.lose_game()
    clock.seconds += 179
    assert get_result(other, code) == (None, None)
    clock.seconds += 1
    assert get_result(other, code) == ("won", "progress")


def test_a_player_who_never_starts_loses(player, other, clock):
    code = start_match(pair_players(player, other), clock, player)
    player.lose_game()
    clock.seconds += 29
    assert get_result(player, code) == (None, None)
    clock.seconds += 1
    other.post(f"/c/{code}")
    other.win_game()
    assert get_result(player, code) == ("won", "absent")


def test_a_match_that_nobody_starts_is_not_rated(player, other, clock):
    code = pair_players(player, other)
    clock.seconds += 35
    assert player.get("/matchmaking")["status"] == "idle"
    assert get_result(player, code) == ("unrated", "aborted")
    assert get_rating(player) is get_rating(other) is None


def test_deleting_ones_data_loses_the_match(code, player, other):
    other.post("/player/delete", confirm="yes")
    assert get_result(player, code) == ("won", "left")
    assert get_rating(player)["games"] == 1
    player.post(f"/matches/{code}/rematch", 409)


def test_concurrent_settlements_on_two_servers_rate_once(code, player, other, make_app):
    databases = [make_app().session_interface.database for _ in range(2)]
    player.win_game()
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda database: settle_match(database, code), databases * 4))
    assert sum(has_ended for _match, has_ended in results) == 1
    assert get_rating(player)["games"] == get_rating(other)["games"] == 1


def test_a_match_won_after_a_mine_is_not_shown_as_lost(code, player, other):
    for racer, cell_count in ((player, 3), (other, 2)):
        dig_safe_cells(racer, cell_count)
        racer.lose_game()
    page = player.get_page(f"/c/{code}")
    assert "You won the match" in page
    assert "<h2>You hit a mine</h2>" in page
    assert ">Lost<" not in page
