from random import Random

import pytest
from msgspec.structs import replace

from app.engine import Game, Setup
from app.engine.layout import generate_random_layout
from tests.game_client import SMALL_BOARD


def test_a_hint_has_three_levels_of_detail(player):
    player.import_board(SMALL_BOARD, "dig/0/0")
    first, second, third = (player.post("/hint", step=step)["hint"] for step in (1, 2, 3))
    assert first == {"safe_exists": True, "text": "There is a cell that is certainly safe."}
    assert second.keys() == {"safe_exists", "text", "clues"}
    assert second["clues"] == [[0, 2], [1, 2], [2, 2]]
    assert "1-2-1 pattern" in third["steps"][0]["text"]
    x, y = third["steps"][-1]["safe"][0]
    assert SMALL_BOARD.split()[x][y] == "."


@pytest.mark.parametrize("path", ["/hint", "/odds"])
def test_hints_and_odds_unrank_the_game_after_a_warning(player, path):
    player.start_game()
    assert "Ranked, unless you use a hint, the odds" in player.get_page("/game")
    assert not player.post(path)["ranked"]


def test_a_hint_reports_wrong_flags(player):
    player.import_board(SMALL_BOARD, "dig/0/0 flag/1/3")
    assert "1 of your flags is wrong" in player.post("/hint")["hint"]["text"]
    assert player.post("/hint", step=3)["hint"]["wrong_flags"] == [[1, 3]]


def test_digging_a_certain_mine_shows_the_proof_of_that_mine(player):
    player.import_board(SMALL_BOARD, "dig/0/0 dig/2/3")
    assert "The cell at row 3, column 4 is a mine." in player.get_page("/game")


def test_a_hint_offers_the_best_guess_if_no_cell_is_safe(player):
    player.import_board("*..\n...", "dig/0/2")
    assert not player.post("/hint")["hint"]["safe_exists"]
    hint = player.post("/hint", step=3)["hint"]
    assert (hint["steps"], hint["guess"][1], hint["risk"]) == ([], 0, 0.5)
    assert hint["win_chance"] == 0.5
    assert "Perfect play wins 50%" in hint["text"]


@pytest.mark.slow
def test_following_hints_wins_a_no_guess_game_from_the_start(player):
    game = player.post("/new", preset="intermediate", mode="no-guess")
    while game["status"] in ("ready", "playing"):
        x, y = player.post("/hint", step=3)["hint"]["steps"][-1]["safe"][0]
        game = player.post(f"/dig/{x}/{y}")
    assert game["status"] == "won"


def test_the_odds_stay_on_until_turned_off(player):
    player.import_board("*..\n...", "dig/0/2")
    player.post("/odds")
    assert "flagged, 50% chance of a mine" in player.client.post("/flag/0/0").text
    assert "% chance" not in player.client.post("/odds", data={"odds": "off"}).text


@pytest.mark.parametrize(
    "fields",
    [
        {"position": "1..\n1..", "mines": " ２ "},
        {"position": "3x2x2\r\n1, F, ?\r\n1, H, ■\r\n"},
    ],
)
def test_the_analyzer_gives_exact_odds(player, fields):
    assert player.post("/analyze", **fields)["probabilities"] == [[None, 0.5, 0.5]] * 2
    assert "50% chance of a mine" in player.client.get("/analyze", query_string=fields).text


@pytest.mark.parametrize(
    ("position", "mines", "reason"),
    [
        ("4.\n..", 3, "The 4 at row 1, column 1 cannot hold"),
        ("1..\n1..", 0, "need at least 1"),
        ("1..\n1..", 4, "at most 3"),
        ("1..\n1q.", 1, "row 2, column 2"),
        ("1..\n1..", "", "how many mines"),
    ],
)
def test_an_impossible_position_is_rejected_and_kept_in_the_form(player, position, mines, reason):
    response = player.client.post("/analyze", data={"position": position, "mines": mines})
    assert response.status_code == 400
    assert reason in response.text
    assert f"{position}</textarea>" in response.text


@pytest.mark.slow
def test_an_over_budget_position_returns_the_known_cells(player):
    layout = generate_random_layout(Setup(60, 60, 1100), Random(1))
    grid = layout.grid
    lattice_mask = sum(grid.get_mask(x, y) for x in range(0, 60, 2) for y in range(0, 60, 2))
    lines = replace(Game.from_layout(layout), opened=lattice_mask & layout.safe).to_lines()
    body = player.post("/analyze", 422, position="\n".join(lines), mines=1100)
    assert "too tangled" in body["error"]
    assert body["safe"]
    assert all(grid.get_mask(x, y) & layout.safe for x, y in body["safe"])


def test_a_hint_with_an_over_budget_proof_returns_the_known_cells(player, monkeypatch):
    monkeypatch.setattr("app.solver.coach.PROOF_WORK", 0)
    player.import_board(SMALL_BOARD, "dig/0/0")
    body = player.post("/hint", 422)
    assert "too tangled" in body["error"]
    assert (body["safe"], body["mines"]) == ([[0, 4], [1, 3], [1, 4], [2, 4]], [[0, 3], [2, 3]])
    response = player.client.post("/hint")
    assert (response.status_code, "mark-safe" in response.text) == (422, True)


def test_an_analysis_returns_odds_when_the_proof_search_fails(player, monkeypatch):
    monkeypatch.setattr("app.solver.proofs.contradiction.MAX_CASE_DEPTH", 0)
    body = player.post("/analyze", position="...\n3..\n.3.", mines=4)
    ((x, y),) = body["hint"]["safe"]
    assert body["probabilities"][x][y] == 0
    assert not body["hint"].get("steps")
