import gzip
import re

import pytest

from tests.game_client import JSON_HEADERS, SMALL_BOARD

GRID_AFTER_FIRST_DIG = ["001..", "002..", "001.."]


def test_a_post_without_fields_digs_and_renders_the_grid(player):
    player.import_board(SMALL_BOARD)
    response = player.client.post("/dig/0/0")
    assert response.status_code == 200
    assert re.search(r'id="c1-2"[^>]*formaction="/chord/1/2"[^>]*>2<', response.text)
    assert "9 cells opened" in response.text
    assert 'id="banner"' not in response.text


def test_a_win_shows_the_banner_with_a_link_that_keeps_the_settings(player, clock):
    player.post("/new", rows=12, cols=13, mines=40, mode="no-guess")
    player.post("/dig/5/5")
    clock.seconds += 12.5
    assert player.win_game()["elapsed_ms"] == 12_500
    banner = player.get_page("/game").partition('id="banner"')[2]
    assert all(text in banner for text in ("You won!", "12.500 s", "Personal best", "3BV/s"))
    setup_page = player.get_page(
        re.search(r'href="([^"]+)">Play again<', banner)[1].replace("&amp;", "&")
    )
    assert 'name="cols" value="13"' in setup_page
    assert 'value="no-guess" checked' in setup_page
    assert 'action="/restart"' in setup_page


def test_a_loss_shows_every_mine(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0 flag/1/4 dig/2/3")
    assert (game["status"], game["grid"]) == ("lost", ["001*.", "002.x", "001X."])
    assert (game["bbbv_solved"], game["bbbv"]) == (1, 5)
    assert "Play again" in player.get_page("/game")
    player.post("/dig/0/4", 409)


@pytest.mark.parametrize(
    ("move", "message"),
    [
        ("dig/0/0", "already open"),
        ("flag/0/0", "already open"),
        ("dig/0/3", "is flagged"),
        ("flag/0/3", "Removed the flag from row 1, column 4"),
        ("flag/1/4", "Flagged row 2, column 5."),
        ("dig/1/3", "Dug row 2, column 4. It shows 2."),
        ("chord/0/2", "Chorded row 1, column 3. 1 cell opened."),
        ("chord/1/2", "do not match"),
        ("chord/0/0", "Nothing is left"),
        ("chord/2/4", "is not open"),
    ],
)
def test_the_status_message_describes_the_move(player, move, message):
    player.import_board(SMALL_BOARD, "dig/0/0 flag/0/3")
    game = player.post(f"/{move}")
    assert message in game["message"]
    assert (game["moves"], game["status"]) == (3, "playing")


@pytest.mark.parametrize("raw_cell", ["2 4", "2,4", " 2，4 ", "２　４", "(2, 4)"])
def test_typed_coordinates_are_one_based(player, raw_cell):
    player.import_board(SMALL_BOARD)
    assert player.post("/move", cell=raw_cell)["grid"][1] == "...2."


def test_an_invalid_typed_move_is_kept_in_the_form(player):
    player.import_board(SMALL_BOARD)
    response = player.client.post("/move", data={"cell": "2x4"})
    assert response.status_code == 400
    assert 'value="2x4"' in response.text


def test_the_flag_tool_turns_digs_into_flags_and_stays_selected(player):
    player.import_board(SMALL_BOARD)
    assert 'value="flag" checked' in player.client.post("/dig/0/3", data={"tool": "flag"}).text
    assert player.post("/move", cell="3 4", tool="flag")["grid"] == ["...F.", ".....", "...F."]


@pytest.mark.parametrize(
    ("path", "fields", "status"),
    [
        ("/dig/-1/0", {}, 400),
        ("/flag/0/5", {}, 400),
        ("/dig/a/b", {}, 400),
        (f"/dig/{'9' * 5000}/0", {}, 400),
        ("/move", {"cell": "0 1"}, 400),
        ("/flag/0/3", {"then": "dig/9/9"}, 400),
        ("/flag/0/3", {"then": "poke/1/1"}, 400),
        ("/flag/0/3", {"then": "flag/0/3 " * 101}, 400),
        ("/flag/0/3", {"move": "x"}, 400),
        ("/flag/0/3", {"move": "0"}, 409),
        ("/flag/0/3", {"game": "another"}, 409),
        ("/quit", {"game": "another"}, 409),
        ("/restart", {"move": "0"}, 409),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_rejected_request_changes_nothing_and_shows_the_board(player, path, fields, status):
    player.import_board(SMALL_BOARD, "dig/0/0")
    assert player.post(path, status, **fields)["error"]
    response = player.client.post(path, data=fields)
    assert (response.status_code, response.text.count('role="gridcell"')) == (status, 15)
    game = player.get("/game")
    assert (game["moves"], game["grid"]) == (1, GRID_AFTER_FIRST_DIG)


def test_a_repeated_move_is_applied_once(player):
    fields = {"game": player.import_board(SMALL_BOARD)["id"], "move": 0}
    player.post("/flag/0/3", **fields)
    player.post("/flag/0/3", 409, **fields)
    assert player.get("/game")["grid"][0] == "...F."


def test_batched_moves_stop_when_the_game_ends(player):
    game = player.import_board(SMALL_BOARD, "dig/0/0 dig/0/3 flag/2/3 dig/99/99")
    assert (game["status"], game["moves"]) == ("lost", 2)


def test_a_pause_hides_the_board_and_stops_the_clock(player, clock):
    grid = player.start_game()["grid"]
    clock.seconds += 2
    assert set("".join(player.post("/pause")["grid"])) == {"."}
    assert "/chord/" not in player.get_page("/game")
    clock.seconds += 60
    player.post("/dig/0/0", 409)
    player.post("/hint", 409)
    game = player.post("/resume")
    assert (game["grid"], game["elapsed_ms"], game["ranked"]) == (grid, 2000, False)


def test_quitting_leaves_no_game(player):
    player.start_game()
    assert player.client.post("/quit").location == "/"
    for response in (player.client.get("/game"), player.client.post("/dig/0/0")):
        assert (response.status_code, response.location) == (303, "/")
    player.post("/dig/0/0", 404)


def test_no_response_leaks_the_layout(player, other, clock):
    def collect_responses(game_client, board):
        game_id = game_client.import_board(board, "dig/0/0")["id"]
        responses = [
            game_client.client.get(path, headers=headers)
            for path in ("/", "/game", "/player/data", f"/games/{game_id}", f"/games/{game_id}.txt")
            for headers in ({}, JSON_HEADERS, JSON_HEADERS | {"X-Seen": ""})
        ]
        contents = (
            f"{response.headers}{response.text}".replace(game_id, "") for response in responses
        )
        return [re.sub(r'name="token" value=".*?"', "", text) for text in contents]

    assert collect_responses(player, "..*..*..") == collect_responses(other, "..*....*")


def test_a_patch_contains_only_the_changed_cells(player):
    player.post("/new", rows=255, cols=255, mines=20_000, mode="original")
    game = player.load_stored_game()
    x, y = game.grid.list_cells(game.required_layout.safe & ~game.required_layout.zeros)[-1]
    seen = player.client.get("/game", headers=JSON_HEADERS | {"X-Seen": ""}).json["state"]["seen"]
    response = player.client.post(f"/dig/{x}/{y}", headers=JSON_HEADERS | {"X-Seen": seen})
    assert response.json["cells"]["runs"] == [[x, y, 0]]
    assert len(response.data) < 2000


def test_a_large_board_is_sent_in_full_and_compressed(player):
    player.post("/new", rows=60, cols=70, mines=900)
    page = player.client.post("/dig/30/30", headers={"Accept-Encoding": "gzip"})
    patch = player.client.post("/odds", headers=JSON_HEADERS | {"X-Seen": ""})
    assert gzip.decompress(page.data).decode().count('role="gridcell"') == 60 * 70
    assert [len(state[2:]) for state in patch.json["cells"]["runs"]] == [70] * 60
