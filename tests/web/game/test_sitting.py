"""The game page's best time and sitting, and the progress that it reports after a loss."""

from random import Random
from unittest import mock

import pytest
from sqlalchemy import event

from app.engine.metrics import compute_bbbv
from tests.game_client import JSON_HEADERS, SMALL_BOARD, list_winning_moves
from tests.markup import extract_links, extract_text

MINUTE_SECONDS = 60


def get_panel_figures(player):
    page = player.get_page("/game")
    return extract_text(page, "best-time", "strong"), extract_text(page, "tally", "strong")


def start_seeded_game(player):
    """Start a ranked Intermediate game, and return the digs that would win it."""
    player.post("/new", preset="intermediate", mode="classic")
    with mock.patch("app.services.game_factory.rng", Random(1)):
        player.post("/dig/4/4")
    return list_winning_moves(player.load_stored_game())


def lose_timed_game(player, clock, seconds, remaining_dig_count):
    player.play_moves(start_seeded_game(player)[:-remaining_dig_count])
    clock.seconds += seconds
    return player.lose_game()


def get_progress_text(player):
    player.show_speed_figures()
    return extract_text(player.get_page("/game"), "progress-made", "p")


def test_the_panel_follows_wins_losses_and_restarts(player, clock):
    start_seeded_game(player)
    assert get_panel_figures(player) == ("–", "No games yet")
    clock.seconds += 40
    won_id = player.win_game()["id"]
    assert get_panel_figures(player) == ("40.000 s", "Won 1 of 1")
    lost_id = lose_timed_game(player, clock, 10, remaining_dig_count=2)["id"]
    player.play_moves(start_seeded_game(player)[:-2])
    clock.seconds += 20
    player.post("/restart")
    assert get_panel_figures(player) == ("40.000 s", "Won 1 of 3")
    page = player.get_page("/game")
    assert extract_links(page, "Won") == [f"/games/{won_id}"]
    assert extract_links(page, "Lost") == [f"/games/{lost_id}"]
    player.win_timed_game(50, clock)
    assert get_panel_figures(player) == ("40.000 s", "Won 2 of 4")
    player.win_timed_game(30, clock)
    assert get_panel_figures(player) == ("30.000 s", "Won 3 of 5")


@pytest.mark.parametrize(
    ("gap_seconds", "expected_tally"),
    [(30 * MINUTE_SECONDS, "Won 2 of 2"), (30 * MINUTE_SECONDS + 1, "Won 1 of 1")],
)
def test_a_long_break_ends_the_sitting_and_keeps_the_best(
    player, clock, gap_seconds, expected_tally
):
    player.win_timed_game(40, clock)
    clock.seconds += gap_seconds
    player.win_timed_game(200, clock)
    assert get_panel_figures(player) == ("40.000 s", expected_tally)


def test_other_boards_extend_the_sitting_without_counting(player, clock):
    player.win_timed_game(40, clock)
    clock.seconds += 20 * MINUTE_SECONDS
    player.win_timed_game(30, clock, mode="no-guess")
    player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    assert get_panel_figures(player) == ("–", "Won 0 of 1")
    clock.seconds += 20 * MINUTE_SECONDS
    start_seeded_game(player)
    assert get_panel_figures(player) == ("40.000 s", "Won 1 of 1")


def test_a_retry_does_not_count_and_an_unranked_win_sets_no_best(player, clock):
    game = lose_timed_game(player, clock, 10, remaining_dig_count=2)
    player.post(f"/games/{game['id']}/retry", at=game["moves"] - 1)
    player.win_game()
    assert get_panel_figures(player) == ("–", "Won 0 of 1")
    start_seeded_game(player)
    player.post("/hint")
    clock.seconds += 5
    player.win_game()
    assert get_panel_figures(player) == ("–", "Won 1 of 2")


def test_a_quick_restart_does_not_count(player):
    start_seeded_game(player)
    player.post("/restart")
    assert get_panel_figures(player) == ("–", "No games yet")


def test_the_panel_has_only_the_players_own_games(player, other, clock):
    other.win_timed_game(40, clock)
    start_seeded_game(player)
    assert get_panel_figures(player) == ("–", "No games yet")


def test_the_list_is_bounded_and_the_tally_is_not(player):
    for _ in range(22):
        player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    assert get_panel_figures(player)[1] == "Won 0 of 22"
    assert len(extract_links(player.get_page("/game"), "Lost")) == 20


def test_a_whole_page_move_reuses_the_panel_until_the_game_ends(player, database, clock):
    player.win_timed_game(40, clock)
    first_move, *middle_moves, last_move = start_seeded_game(player)
    player.client.post(f"/{first_move}")
    statement_listener = mock.Mock()
    event.listen(database.engine, "before_cursor_execute", statement_listener)
    page = player.client.post(f"/{middle_moves[0]}").text
    assert (extract_text(page, "tally", "strong"), statement_listener.call_count) == (
        "Won 1 of 1",
        0,
    )
    player.client.post("/settings", data={"language": "zh-Hans"})
    assert "40.000 秒" in player.client.post(f"/{middle_moves[1]}").text
    player.client.post("/settings", data={"language": "en"})
    player.play_moves(middle_moves[2:])
    assert extract_text(player.client.post(f"/{last_move}").text, "tally", "strong") == "Won 2 of 2"
    assert statement_listener.called


def test_a_patch_has_the_panel_only_when_the_game_ends(player, clock):
    *moves, last_move = start_seeded_game(player)
    patch = player.client.get("/game", headers=JSON_HEADERS | {"X-Seen": ""}).json
    for move in [*moves, last_move]:
        headers = JSON_HEADERS | {"X-Seen": patch["state"]["seen"]}
        patch = player.client.post(f"/{move}", headers=headers).json
        assert ("standing" in patch["regions"]) == (move == last_move)
    assert "Won 1 of 1" in patch["regions"]["standing"]


@pytest.mark.parametrize(
    ("best_seconds", "expected_comparison"),
    [(100, "Record pace: {gap:.3f} s ahead."), (20, "{gap:.3f} s behind your best.")],
)
def test_a_late_loss_reports_progress_estimate_and_pace(
    player, clock, best_seconds, expected_comparison
):
    player.win_timed_game(best_seconds, clock)
    lose_timed_game(player, clock, 45, remaining_dig_count=1)
    total = compute_bbbv(player.load_stored_game().required_layout)
    estimated_seconds = 45 * total / (total - 1)
    assert get_progress_text(player) == (
        f"Cleared {total - 1} of {total} 3BV ({(total - 1) / total:.0%}). "
        f"Estimated time: {estimated_seconds:.3f} s. "
        + expected_comparison.format(gap=abs(best_seconds - estimated_seconds))
    )


def test_an_early_or_unranked_loss_claims_no_record_pace(player, clock):
    player.win_timed_game(200, clock)
    player.play_moves(start_seeded_game(player)[:3])
    clock.seconds += 1
    player.lose_game()
    assert get_progress_text(player).endswith(" s.")
    player.play_moves(start_seeded_game(player)[:-1])
    player.post("/hint")
    clock.seconds += 10
    player.lose_game()
    assert get_progress_text(player).endswith(" s.")


def test_a_loss_at_the_first_dig_has_no_estimate(player):
    player.import_board(SMALL_BOARD, "dig/0/3")
    assert get_progress_text(player) == "Cleared 0 of 5 3BV (0%)."
