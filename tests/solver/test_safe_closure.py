"""The cells that provably safe digs can reach, against enumeration of all layouts."""

from itertools import combinations
from random import Random

import pytest

from app.engine import PRESETS, Action, Game, Layout, Level, Move, Setup
from app.engine.layout import generate_random_layout
from app.solver import no_guess_layout, safe_closure
from app.solver.safe_closure import compute_safe_closure


def dig_by_enumeration(game):
    """Return the covered cells that digs reach if each is safe in every consistent layout."""
    grid = game.grid
    cells = [grid.get_mask(*cell) for cell in grid.list_cells(game.position.covered)]
    layouts = [Layout(grid, sum(mines)) for mines in combinations(cells, game.mines)]
    opened = game.opened
    while True:
        numbers = [plane & opened for plane in game.required_layout.counts]
        possible_mines = 0
        for layout in layouts:
            if not layout.mines & opened and [p & opened for p in layout.counts] == numbers:
                possible_mines |= layout.mines
        if opened == grid.all_cells ^ possible_mines:
            return opened ^ game.opened
        opened = grid.all_cells ^ possible_mines


def start_game(layout, first_dig):
    return Game.from_layout(layout).play(Move(Action.DIG, *first_dig))


def test_the_closure_is_what_enumeration_reaches():
    rng, sizes = Random(1), set()
    for _ in range(150):
        first_dig = rng.randrange(4), rng.randrange(5)
        game = start_game(generate_random_layout(Setup(4, 5, 4), rng, first_dig), first_dig)
        closure = compute_safe_closure(game)
        assert closure == (dig_by_enumeration(game), True)
        sizes.add(closure.cells.bit_count())
    assert {0, 1, 5} <= sizes


@pytest.mark.parametrize("level", Level)
def test_the_closure_of_a_no_guess_board_is_the_whole_board(level):
    rng = Random(2)
    for _ in range(5):
        layout = no_guess_layout(PRESETS["expert"], (8, 15), rng, level)
        game = start_game(layout, (8, 15))
        assert compute_safe_closure(game) == (layout.safe ^ game.opened, True)


@pytest.mark.parametrize(("limit", "value"), [("_MAX_CELL_ROUNDS", 480), ("_MAX_COUNTING_WORK", 0)])
def test_a_limit_gives_a_part_of_the_closure(monkeypatch, limit, value):
    layout = no_guess_layout(PRESETS["expert"], (8, 15), Random(3), Level.EVIL)
    monkeypatch.setattr(safe_closure, limit, value)
    closure = compute_safe_closure(start_game(layout, (8, 15)))
    assert (closure.is_complete, closure.cells & layout.mines) == (False, 0)
