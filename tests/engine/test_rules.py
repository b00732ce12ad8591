import pytest

from app.engine import Grid, Layout
from app.engine.errors import GameOverError, OutsideBoardError
from app.engine.metrics import compute_bbbv, compute_bbbv_solved
from tests.boards import parse_layout, play_game

CORNER = "..... ....* ....."
TWO_MINES = "*.. ... ..*"


def test_a_zero_opens_its_area_and_the_border():
    assert play_game(CORNER, "dig/0/0").to_lines() == ["0001.", "0001.", "0001."]


def test_flood_never_opens_a_flag():
    assert play_game(CORNER, "flag/0/0 dig/2/0").to_lines() == ["F001.", "0001.", "0001."]


def test_flood_does_not_pass_through_a_zero_that_was_already_open():
    game = play_game("......*", "flag/0/1 flag/0/3 dig/0/2 flag/0/1 flag/0/3 dig/0/1")
    assert game.to_lines() == ["000...."]


@pytest.mark.parametrize("script", ["dig/1/1 dig/1/1", "dig/1/1 flag/1/1", "dig/1/1 chord/1/1"])
def test_no_op_moves_leave_the_board_unchanged(script):
    assert play_game(TWO_MINES, script).to_lines() == ["...", ".2.", "..."]


def test_a_flag_protects_its_cell_and_toggles():
    assert play_game(TWO_MINES, "flag/0/0 dig/0/0").to_lines()[0] == "F.."
    assert play_game(TWO_MINES, "flag/0/0 flag/0/0").to_lines()[0] == "..."


def test_mines_left_may_go_negative():
    assert play_game(CORNER, "flag/0/0 flag/0/1").mines_left == -1


def test_a_win_shows_the_mines_flagged():
    game = play_game(TWO_MINES, "dig/0/2 dig/2/0")
    assert (game.won, game.mines_left, game.to_lines()) == (True, 0, ["F10", "121", "01F"])


def test_a_chord_on_a_zero_opens_a_cell_that_was_flagged_during_the_flood():
    assert play_game(CORNER, "flag/0/0 dig/2/0 flag/0/0 chord/1/0").to_lines()[0] == "0001."


def test_a_chord_with_a_wrong_flag_explodes():
    game = play_game("*..* .... ..*.", "dig/1/1 flag/0/0 flag/0/1 chord/1/1")
    assert (game.lost, game.to_lines()) == (True, ["Fx1*", "122.", "01X."])


def test_a_move_after_the_game_is_over_is_rejected():
    with pytest.raises(GameOverError):
        play_game(TWO_MINES, "dig/0/0 flag/1/1")


@pytest.mark.parametrize("move", ["dig/-1/0", "flag/0/3", "chord/3/0"])
def test_a_cell_outside_the_board_is_rejected(move):
    with pytest.raises(OutsideBoardError):
        play_game(TWO_MINES, move)


def test_the_largest_board_floods():
    grid = Grid.from_size(255, 255)
    layout = Layout(grid, grid.get_mask(0, 0))
    assert layout.compute_flood(grid.get_mask(254, 254), layout.safe) == layout.safe


def test_bbbv_counts_openings_and_the_cells_outside_them():
    layout = parse_layout("...*... ....... ...*...")
    assert compute_bbbv(layout) == 3
    assert compute_bbbv_solved(layout, play_game(str(layout), "dig/0/0 dig/0/4").opened) == 1
