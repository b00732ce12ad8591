"""A challenge on a board that its maker supplies."""

from io import BytesIO

import pytest

from app.engine.setup import compute_max_mines
from tests.game_client import SMALL_BOARD

sqlite_only = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def test_guests_are_ranked_on_it_but_set_no_record_and_its_maker_gets_no_place(
    player, other, clock
):
    challenge = player.post("/challenges", board=SMALL_BOARD)
    assert (challenge["own_board"], challenge["rows"], challenge["mines"]) == (True, 3, 2)
    for client, seconds in ((player, 1), (other, 5)):
        assert client.post(f"/c/{challenge['code']}")["grid"][0].startswith("001")
        clock.seconds += seconds
        client.win_game()
    standings = other.get(f"/c/{challenge['code']}")["standings"]
    assert [(row["you"], row["place"]) for row in standings] == [(True, 1), (False, None)]
    assert "Personal best" not in other.get_page("/game")
    assert other.get("/stats")["groups"] == []
    assert "Win a game to make your first ghost" in other.get_page("/challenges")


@sqlite_only
def test_a_file_of_the_largest_size_works_and_its_rematch_is_generated(player):
    board = "\n".join(["*.*" * 85] * 255).encode()
    code = player.post("/challenges", file=(BytesIO(board), "board.txt"))["code"]
    rematch = player.post(f"/c/{code}/rematch")
    assert (rematch["own_board"], rematch["rows"]) == (False, 255)
    assert rematch["mines"] == compute_max_mines(255, 255)


@sqlite_only
@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"board": "*..\n...\n..."}, "would clear"),
        ({"board": "...\n..."}, "mine"),
        ({"board": SMALL_BOARD, "preset": "expert"}, "not both"),
        ({"board": " ", "own": "yes"}, "Paste a board"),
    ],
)
def test_a_rejected_board_names_the_cause_and_stays_in_the_form(player, fields, expected):
    assert expected in player.post("/challenges", 400, **fields)["error"]
    assert f"{fields['board']}</textarea>" in player.client.post("/challenges", data=fields).text
