"""The page's batches: each move keeps its time, and a batch can be sent again with more moves."""

import pytest

from tests.game_client import JSON_HEADERS, SMALL_BOARD, list_winning_moves

WIN = "dig/0/0 dig/1/3 dig/0/4 dig/1/4 dig/2/4"


def send_batch(player, game_id, move_count, script, ages=None, status=200):
    first, *rest = moves = script.split()
    ages = " ".join(["0"] * len(moves)) if ages is None else ages
    fields = {"game": game_id, "move": move_count, "then": " ".join(rest), "ages": ages}
    response = player.client.post(f"/{first}", data=fields, headers=JSON_HEADERS | {"X-Seen": ""})
    assert response.status_code == status
    return response.json


def get_move_times(player, game_id):
    return [entry[-1] for entry in player.get(f"/games/{game_id}")["log"]]


@pytest.fixture
def game_id(player, clock):
    return player.post("/import", board=SMALL_BOARD)["id"]


def test_each_move_keeps_its_time_but_the_first_and_last_count_from_arrival(player, game_id, clock):
    clock.seconds += 60
    send_batch(player, game_id, 0, "dig/0/0", ages="30000")
    clock.seconds += 10
    send_batch(player, game_id, 1, WIN.partition(" ")[2], ages="9000 7500 5000 4000")
    assert get_move_times(player, game_id) == [0, 1000, 2500, 5000, 10_000]


def test_claimed_times_stay_in_order_and_within_what_the_server_saw(player, game_id, clock):
    send_batch(player, game_id, 0, "dig/0/0")
    clock.seconds += 10
    send_batch(player, game_id, 1, WIN.partition(" ")[2], ages="999999 2000 8000 0")
    assert get_move_times(player, game_id) == [0, 0, 8000, 8000, 10_000]


def test_claimed_times_cannot_hide_a_break(player, clock):
    game = player.start_game()
    first, second, *_ = list_winning_moves(player.load_stored_game())
    clock.seconds += 400
    patch = send_batch(player, game["id"], 1, f"{first} {second}", ages="200000 100000")
    assert (patch["state"]["ranked"], patch["state"]["elapsed"]) == (False, 400_000)


@pytest.mark.parametrize("earlier_count", [0, 250, 256])  # The log may have left the session.
def test_a_longer_batch_skips_the_moves_that_are_stored(player, game_id, earlier_count):
    for index in range(0, earlier_count, 2):
        send_batch(player, game_id, index, "flag/2/4 flag/2/4")
    flags = " ".join(["flag/0/3"] * 9)
    send_batch(player, game_id, earlier_count, flags)
    patch = send_batch(player, game_id, earlier_count, f"{flags} dig/0/0")
    assert patch["state"]["moves"] == earlier_count + 10
    assert player.get("/game")["grid"][0] == "001F."


def test_a_repeated_winning_batch_stores_one_result(player, game_id):
    for script in (WIN, WIN, f"{WIN} flag/0/3"):
        patch = send_batch(player, game_id, 0, script)
        assert (patch["state"]["status"], patch["state"]["moves"]) == ("won", 5)
    assert len(player.get("/history")["games"]) == 1


@pytest.mark.parametrize("other_tab", ["/flag/2/3", "/pause"])
def test_a_conflict_says_how_many_moves_were_stored(player, game_id, other_tab):
    send_batch(player, game_id, 0, "dig/0/0 flag/0/3")
    move_count = player.post(other_tab)["moves"]
    patch = send_batch(player, game_id, 0, "dig/0/0 flag/0/3 dig/1/3", status=409)
    assert (patch["appliedCount"], patch["state"]["moves"]) == (2, move_count)


@pytest.mark.parametrize("ages", ["0", "0 0 0", "0 -1", "0 x"])
def test_invalid_ages_are_rejected(player, game_id, ages):
    patch = send_batch(player, game_id, 0, "dig/0/0 flag/0/3", ages, status=400)
    assert patch["state"]["moves"] == 0
