"""Races in which hitting a mine adds a time penalty instead of losing the game."""

import pytest

from app.formats.boards import read_board_or_game_id
from app.solver import probabilities
from tests.web.races.helpers import create_race, start_race


def test_hitting_a_mine_adds_the_penalty_and_the_game_continues(owner, player, clock):
    link = start_race(create_race(owner, penalty=10), owner, clock, player)
    game_before = player.get("/game")
    x, y = player.load_stored_game().grid.list_cells(
        player.load_stored_game().required_layout.mines
    )[0]
    game_after = player.post(f"/dig/{x}/{y}", game=game_before["id"], move=game_before["moves"])
    assert (game_after["status"], game_after["elapsed_ms"], game_after["grid"][x][y]) == (
        "playing",
        10_000,
        "F",
    )
    assert "adds 10 s" in game_after["message"]
    assert [row.replace("F", ".") for row in game_after["grid"]] == game_before["grid"]
    player.post(f"/dig/{x}/{y}", 409, game=game_before["id"], move=game_before["moves"])
    won = player.win_game()
    (row,) = owner.get(link)["standings"]
    assert (row["elapsed_ms"], row["mines_hit"], row["ranked"]) == (10_000, 1, True)
    assert player.get(f"/games/{won['id']}")["log"][1] == ["flag", x, y, 10_000]
    player.post(f"/games/{won['id']}/retry")
    assert player.lose_game()["status"] == "lost"


@pytest.mark.parametrize("action", ["dig", "chord"])
def test_a_review_evaluates_the_penalized_move(owner, player, clock, action):
    start_race(create_race(owner, penalty=10, mode="no-guess"), owner, clock, player)
    game = player.load_stored_game()
    while not (blunder_moves := find_blunder_moves(game, action)):
        safe = game.grid.list_cells(probabilities(game.position).safe)
        player.play_moves([f"dig/{x}/{y}" for x, y in safe])
        game = player.load_stored_game()
    move_number = player.play_moves(blunder_moves)["moves"] - 1
    clicked_cell = [int(part) for part in blunder_moves[-1].split("/")[1:]]
    for wrong_flag in blunder_moves[:-1]:
        player.post(f"/{wrong_flag}")
    link = f"/games/{player.win_game()['id']}"
    (evaluation,) = (entry for entry in player.get(link)["review"] if entry["move"] == move_number)
    assert (evaluation["cell"], evaluation["verdict"]) == (clicked_cell, "blunder")
    page = player.get_page(f"{link}?move={move_number}")
    assert "It hit a mine." in page
    assert "This includes 10 s for hitting 1 mine" in page
    assert "No guesses and no mistakes" not in page
    assert "Pause of" not in page
    assert player.get("/history")["games"][0]["mistakes"] >= 1


def test_a_mine_that_a_penalty_revealed_is_known_to_the_coach(owner, player, clock, monkeypatch):
    fifty_fifty_layout = read_board_or_game_id("*.\n..\n..\n..").layout
    monkeypatch.setattr(
        "app.services.races.attempts.generate_layout", lambda *_: fifty_fifty_layout
    )
    monkeypatch.setattr("app.services.races.attempts.choose_first_dig", lambda *_: (3, 0))
    monkeypatch.setattr("app.engine.game_state.CHECKPOINT_INTERVAL", 2)
    start_race(
        create_race(owner, preset="custom", rows=4, cols=2, mines=1, penalty=5),
        owner,
        clock,
        player,
    )
    player.play_moves("dig/0/0 flag/0/0 dig/0/0")
    assert player.post("/hint", step=3)["hint"]["steps"][-1]["safe"] == [[0, 1]]
    link = f"/games/{player.post('/dig/0/1')['id']}"
    verdicts = [(entry["move"], entry["verdict"]) for entry in player.get(link)["review"]]
    assert verdicts == [(1, "forced-guess"), (3, "blunder"), (4, "safe")]
    assert "Chance to survive" in player.get_page(link)
    assert "row 1, column 2 is safe" in player.get_page(f"{link}?move=4&ask=why")
    assert "row 1, column 2 is safe" in player.get_page(f"{link}?move=3&ask=why")


def find_blunder_moves(game, action):
    """Return moves that hit a certain mine, if there is a 1 with such a mine and a safe cell."""
    odds, grid = probabilities(game.position), game.grid
    for x, y in grid.list_cells(game.opened):
        mines, safe = (
            grid.list_cells(grid.get_neighbours(x, y) & mask) for mask in (odds.mines, odds.safe)
        )
        if mines and safe and game.position.get_number(x, y) == 1:
            chord_moves = ["flag/{}/{}".format(*safe[0]), f"chord/{x}/{y}"]
            return chord_moves if action == "chord" else ["dig/{}/{}".format(*mines[0])]
    return None


def test_a_win_with_a_penalty_has_a_rank_but_is_not_a_personal_best(owner, player, clock):
    player.win_timed_game(90, clock, "classic")
    start_race(create_race(owner, penalty=10, mode="classic"), owner, clock, player)
    player.lose_game()
    won = player.win_game()
    banner = player.get_page("/game")
    assert "No. 1 on this board" in banner
    assert "Personal best" not in banner
    assert [group["best_ms"] for group in player.get("/stats")["groups"]] == [90_000]
    assert "Best: 90.000 s" in player.get_page("/")
    assert won["id"] not in player.get_page("/challenges")
