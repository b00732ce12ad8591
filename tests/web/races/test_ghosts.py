import html
import json
import re

from tests.game_client import SMALL_BOARD, list_winning_moves


def parse_ghost_data(player):
    return json.loads(html.unescape(re.search(r"data-ghost='(.*?)'", player.get_page("/game"))[1]))


def test_a_ghost_follows_the_timing_of_its_game(player, other, clock):
    first = player.start_game()
    start, moves = player.load_stored_game(), list_winning_moves(player.load_stored_game())
    clock.seconds += 10
    player.play_moves(moves[:20])
    initial_count, midgame_count = (
        start.opened.bit_count(),
        player.load_stored_game().opened.bit_count(),
    )
    clock.seconds += 20
    won = player.win_game()

    game = other.post(f"/games/{won['id']}/ghost")
    assert (game["grid"], game["ranked"], game["elapsed_ms"]) == (first["grid"], False, 10_000)
    player.post("/player/delete", confirm="yes")
    other.play_moves(moves[:1])
    ghost = parse_ghost_data(other)
    midgame_percent = (midgame_count - initial_count) / (216 - initial_count) * 100
    assert set(ghost["times"][1 : int(midgame_percent)]) == {10_000}
    assert set(ghost["times"][int(midgame_percent) + 2 :]) == {30_000}
    assert (len(ghost["times"]), ghost["result"]) == (101, "30.000 s")
    other.post("/restart")
    assert "data-ghost" not in other.get_page("/game")


def test_the_clock_of_a_ghost_race_starts_at_the_first_move(player, clock):
    player.import_board(SMALL_BOARD, "dig/0/0")
    clock.seconds += 3
    ghost = player.post(f"/games/{player.win_game()['id']}/ghost")
    clock.seconds += 60
    assert player.post("/flag/0/3")["elapsed_ms"] == ghost["elapsed_ms"] == 3000
    clock.seconds += 1
    assert player.get("/game")["elapsed_ms"] == 4000


def test_a_ghost_stops_where_its_game_was_lost(player):
    lost = player.import_board(SMALL_BOARD, "dig/0/0 dig/1/4 dig/0/3")
    assert player.post(f"/games/{lost['id']}/ghost")["moves"] == 1
    ghost = parse_ghost_data(player)
    assert (len(ghost["times"]) - 1, ghost["won"]) == (25, False)  # one of four cells


def test_a_one_move_game_has_a_ghost(player):
    lost = player.import_board(SMALL_BOARD, "dig/0/3")
    assert player.post(f"/games/{lost['id']}/ghost")["status"] == "ready"


def test_a_hidden_replay_has_no_ghost(player, other):
    player.post("/daily")
    other.post(f"/games/{player.win_game()['id']}/ghost", 404)


def test_the_race_page_offers_the_best_game_on_each_board(player, clock):
    slow_id, best_id, no_guess_id = (
        player.win_timed_game(seconds, clock, mode)["id"]
        for seconds, mode in ((50, "classic"), (40, "classic"), (60, "no-guess"))
    )
    offered_ids = re.findall(r"/games/(\w+)/ghost", player.get_page("/challenges"))
    assert sorted(offered_ids) == sorted([best_id, no_guess_id])
    assert f"/games/{slow_id}/ghost" in player.get_page(f"/games/{slow_id}")
