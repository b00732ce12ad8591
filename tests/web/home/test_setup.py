import pytest
from markupsafe import escape


@pytest.mark.parametrize(
    ("fields", "expected_setup"),
    [
        ({"preset": "beginner"}, (9, 9, 10, "classic")),
        ({"preset": " Expert", "mode": "NO-GUESS", "rows": "x"}, (16, 30, 99, "no-guess")),
        (
            {"rows": " ９ ", "cols": "１２", "mines": "\u300026", "mode": "original"},
            (9, 12, 26, "original"),
        ),
    ],
)
def test_a_new_game_has_the_requested_setup_and_is_ready(player, fields, expected_setup):
    game = player.post("/new", **fields)
    assert (game["rows"], game["cols"], game["mines"], game["mode"]) == expected_setup
    assert (game["status"], set("".join(game["grid"]))) == ("ready", {"."})


def test_the_form_redirects_to_the_game(player):
    assert "34%" in player.get_page("/")
    response = player.client.post("/new", data={"preset": "beginner"})
    assert (response.status_code, response.location) == (303, "/game")
    assert player.get_page("/game").count('role="gridcell"') == 81


def test_a_json_body_works_like_a_form(player):
    assert player.client.post("/new", json={"rows": 5, "cols": 6, "mines": 3}).status_code == 303
    assert player.get("/game")["cols"] == 6


@pytest.mark.parametrize("mines", ["27", "0", "ten", "", "1.5", "9" * 5000, '"><b>'])
def test_an_invalid_mine_count_is_kept_in_the_form_with_the_valid_range(player, mines):
    game = player.start_game()
    response = player.client.post("/new", data={"rows": "9", "cols": "9", "mines": mines})
    assert response.status_code == 400
    assert "takes 1 to 26 mines" in response.text
    assert f'name="mines" value="{escape(mines)}"' in response.text
    assert player.get("/game")["id"] == game["id"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"rows": 256, "cols": 9, "mines": 1}, "height"),
        ({"rows": 9, "cols": -1, "mines": 1}, "width"),
        ({"rows": 2, "cols": 2, "mines": 1}, "too small"),
        ({"preset": "huge"}, "beginner, portrait, intermediate, expert"),
        ({"preset": "expert", "mode": "easy"}, "classic, no-guess, tournament, original"),
        ({"rows": 101, "cols": 100, "mines": 9, "mode": "no-guess"}, "at most 10000 cells"),
    ],
)
def test_an_invalid_setup_is_rejected_with_a_reason(player, fields, reason):
    assert reason in player.post("/new", 400, **fields)["error"]


def test_only_the_original_mode_can_lose_on_the_first_dig(player):
    def iter_first_dig_results(mode):
        for _ in range(60):
            player.post("/new", rows=9, cols=9, mines=26, mode=mode)
            yield player.post("/dig/4/4")["grid"][4][4]

    assert set(iter_first_dig_results("classic")) == {"0"}
    tournament_results = set(iter_first_dig_results("tournament"))
    assert {"2", "3"} & tournament_results
    assert "X" not in tournament_results
    assert "X" in iter_first_dig_results("original")


def test_a_first_dig_with_no_solvable_layout_leaves_the_game_ready(player):
    player.post("/new", rows=3, cols=3, mines=2, mode="no-guess")
    assert "Dig somewhere else" in player.post("/dig/1/1", 400)["error"]
    assert player.get("/game")["status"] == "ready"
    assert player.post("/dig/0/0")["status"] in ("playing", "won")
