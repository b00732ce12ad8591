import io

import pytest

from tests.game_client import SMALL_BOARD


def test_a_replay_is_public_only_after_the_game_ends(player, other):
    game_id = player.import_board(SMALL_BOARD, "dig/0/0 flag/0/3 dig/0/4")["id"]
    for game_client in (player, other):
        game_client.get(f"/games/{game_id}", 404)
        game_client.post(f"/games/{game_id}/retry", 404)
    player.post("/dig/2/3")
    assert other.get(f"/games/{game_id}")["review"] == [
        {"move": 2, "cell": [0, 4], "risk": 0, "verdict": "safe"},
        {"move": 3, "cell": [2, 3], "risk": 1, "verdict": "blunder"},
    ]
    assert player.get("/history")["games"][0]["mistakes"] == 1


def test_a_replay_steps_and_shows_odds_without_javascript(player):
    game_id = player.import_board("*..\n...", "dig/0/2 dig/0/0")["id"]
    page = player.get_page(f"/games/{game_id}?move=2&step=-1&odds=1")
    assert "Next is move 2 of 2" in page
    assert "50% chance of a mine" in page


@pytest.mark.parametrize(
    ("board", "moves", "expected_text"),
    [
        ("*..\n...", "dig/0/0", "Bad luck: the very first dig"),
        ("*..\n...", "dig/0/2 dig/0/0", "Bad luck: you had to guess, and the risk was 50%"),
        (SMALL_BOARD, "dig/0/0 dig/0/3", "A mistake: the numbers showed"),
        ("..*.*.\n......\n..*...", "dig/1/0 dig/0/4", "A mistake: you took a risk of 11%"),
    ],
)
def test_a_loss_is_explained_with_a_proof_if_it_was_a_mistake(player, board, moves, expected_text):
    player.import_board(board, moves)
    page = player.get_page("/game")
    assert expected_text in page
    assert ('id="coach"' in page) == ("mistake" in expected_text)


def test_undo_creates_an_unranked_game_and_keeps_the_original_result(player):
    start = player.start_game()
    lost = player.lose_game()
    undone = player.post(f"/games/{lost['id']}/retry", at=lost["moves"] - 1)
    assert (undone["grid"], undone["ranked"]) == (start["grid"], False)
    player.win_game()
    assert player.get(f"/games/{lost['id']}")["status"] == "lost"
    assert [group["wins"] for group in player.get("/stats")["groups"]] == [0]


def test_a_retry_starts_from_the_first_dig_of_a_generated_layout(player):
    start = player.start_game(mode="no-guess")
    assert player.post(f"/games/{player.win_game()['id']}/retry")["grid"] == start["grid"]
    imported = player.import_board(SMALL_BOARD, "dig/0/3")
    assert player.post(f"/games/{imported['id']}/retry")["status"] == "ready"


@pytest.mark.parametrize("extension", ["txt", "mbf"])
def test_an_exported_board_imports_as_the_same_board(player, other, extension):
    player.start_game()
    data = player.client.get(f"/games/{player.lose_game()['id']}.{extension}").data
    assert not other.post("/import", file=(io.BytesIO(data), "board"))["ranked"]
    assert other.load_stored_game().layout == player.load_stored_game().layout


@pytest.mark.parametrize(
    ("board", "reason"),
    [
        ("*..\n...\n..", "Ragged row 3"),
        ("*....\n....q", 'Unknown mark "q" in row 2, column 5'),
        ("03 03 00 02 00 00", "promises 2 mines and 1 follow"),
        ("...\n...", "no mines"),
        ("*" + "." * 255, "larger than 255x255"),
        ("", "no grid"),
    ],
)
def test_an_invalid_board_is_rejected_and_keeps_the_input_and_current_game(player, board, reason):
    game = player.start_game()
    assert reason in player.post("/import", 400, board=board)["error"]
    assert f"{board}</textarea>" in player.client.post("/import", data={"board": board}).text
    assert player.get("/game")["id"] == game["id"]


def test_undo_in_a_stale_tab_does_not_replace_the_current_game(player):
    lost = player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3")
    current_game = player.start_game()
    player.post(f"/games/{lost['id']}/retry", 409, at=1, game=lost["id"], move=2)
    assert player.get("/game")["id"] == current_game["id"]


def test_a_retry_keeps_the_first_dig_that_opened_a_cell(player):
    player.post("/new", preset="expert", mode="no-guess")
    start = player.play_moves("flag/0/0 dig/0/0 flag/0/0 dig/4/4")
    assert player.post(f"/games/{player.lose_game()['id']}/retry", at=0)["grid"] == start["grid"]


def test_a_board_over_the_mine_limit_restarts_after_an_undo(player):
    lost = player.import_board("**.\n*..\n.**", "dig/0/0")
    player.post(f"/games/{lost['id']}/retry")
    assert player.post("/restart")["mines"] == 5
