"""Automatic flags, against a rule that counts the neighbours of each number."""

from random import Random

from msgspec.structs import replace

from app.engine import Action, Game, Move, Setup
from app.engine.layout import generate_random_layout


def list_settled_mines(lines):
    cells = {(x, y): mark for x, line in enumerate(lines) for y, mark in enumerate(line)}
    mines = set()
    for (x, y), mark in cells.items():
        neighbours = [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]
        covered = [cell for cell in neighbours if cells.get(cell) in (".", "F")]
        if mark == str(len(covered)):
            mines.update(covered)
    return sorted(mines)


def test_exactly_the_mines_that_one_number_settles_are_flagged():
    rng, flag_count = Random(1), 0
    for _ in range(20):
        layout = generate_random_layout(Setup(7, 9, 14), rng)
        game = replace(Game.from_layout(layout), auto_flag=True)
        safe_cells = layout.grid.list_cells(layout.safe)
        for cell in rng.sample(safe_cells, len(safe_cells)):
            if (game := game.play(Move(Action.DIG, *cell))).over:
                break
            assert game.grid.list_cells(game.flags) == list_settled_mines(game.to_lines())
            flag_count += game.flags.bit_count()
    assert flag_count > 0
