"""Repairs a random layout by adding or removing one mine wherever deduction stalls.

Adding mines as well as removing them keeps the density uniform. Only moving mines away from the
frontier would concentrate them far from the first dig.
"""

from random import Random

from app.engine.grid import CellMask, Grid
from app.engine.layout import sample_cells
from app.engine.setup import Setup
from app.solver.no_guess.solvability import SolvabilityCheck

MAX_PASSES = 2_000  # the worst case, 3 cells wide at maximum density, takes a few dozen


def generate_by_repair(
    setup: Setup, start: CellMask, candidates: CellMask, rng: Random, *, use_pairs: bool = True
) -> CellMask:
    """Return mines that pass a full `SolvabilityCheck`, with `use_pairs`, without any repair."""
    grid = setup.grid
    restart_interval = 2 * max(grid.rows, grid.cols)
    mines = 0
    for attempt in range(MAX_PASSES):
        if attempt % restart_interval == 0:  # repairs can cycle on a small board
            mines = 0
        missing_mine_count = setup.mines - mines.bit_count()
        mines ^= sample_cells(
            abs(missing_mine_count), candidates & ~mines if missing_mine_count > 0 else mines, rng
        )
        check = SolvabilityCheck(grid, mines, start)
        if check.solve(use_pairs=use_pairs):
            return mines
        mines = _repair_until_solved(grid, check, mines, rng, use_pairs)
    raise RuntimeError(f"no layout for {setup} after {MAX_PASSES} passes")


def _repair_until_solved(
    grid: Grid, check: SolvabilityCheck, mines: CellMask, rng: Random, use_pairs: bool
) -> CellMask:
    """Toggle mines until the stalled `check` is solved, and return the new mines.

    The result may have fewer mines, or invalidate an earlier deduction, so it must be rechecked.
    """
    target_mine_count = mines.bit_count()
    while True:
        missing_mine_count = target_mine_count - mines.bit_count()
        constrained = grid.dilate_mask(check.opened)
        # Adding mines in sparse areas and removing them in dense areas prevents clustering.
        dense_cells = _find_dense_cells(grid, mines)
        if missing_mine_count > 0 and (
            choices := _find_sole_neighbours(grid, check.opened, check.hidden_safe)
        ):
            toggled = sample_cells(1, choices & ~dense_cells or choices, rng)
        else:
            choices = _find_blocking_mines(grid, check, mines, constrained)
            toggled = sample_cells(1, choices & dense_cells or choices, rng)
        # If `missing_mine_count > 0`, also add a mine outside the frontier, because a narrow board
        # has few frontier cells.
        if missing_mine_count > 0 and (unconstrained := check.hidden_safe & ~constrained):
            toggled |= sample_cells(1, unconstrained, rng)
        mines ^= toggled
        check.update_layout(toggled, mines)
        # Toggling another cell is cheaper than searching for distant pairs.
        if check.solve(use_pairs=use_pairs, use_distant_pairs=False):
            return mines


def _find_blocking_mines(
    grid: Grid, check: SolvabilityCheck, mines: CellMask, constrained: CellMask
) -> CellMask:
    """Return the best mines to remove: sole neighbours, else hidden mines on the frontier.

    If there are neither, return the known mines that separate open cells from hidden cells.
    """
    return (
        _find_sole_neighbours(grid, check.opened, check.hidden_mines)
        or constrained & check.hidden_mines
        or constrained & mines & grid.dilate_mask(check.hidden_safe | check.hidden_mines)
    )


def _find_sole_neighbours(grid: Grid, opened: CellMask, hidden: CellMask) -> CellMask:
    """Return each cell that is the only neighbour in `hidden` of some open number.

    Toggling such a cell makes that number's hidden neighbours all safe, or all mines.
    """
    ones, twos, fours, _ = grid.count_neighbours(hidden)
    return hidden & grid.dilate_mask(opened & ones & ~(twos | fours))


def _find_dense_cells(grid: Grid, mines: CellMask) -> CellMask:
    ones, twos, fours, eights = grid.count_neighbours(mines)
    return ones & twos | fours | eights
