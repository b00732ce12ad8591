"""Hill climbing: moves one mine at a time, and keeps each move that does not lower the score."""

from collections.abc import Callable
from random import Random

from app.engine.grid import CellMask, Grid
from app.engine.layout import sample_cells
from app.solver.no_guess.grading import Grade, Grader

# The cost of a move is proportional to the cell count, so large boards get fewer moves.
_MAX_MOVES = 40_000
_MAX_MOVES_TIMES_CELLS = 20_000_000
_MAX_STALLED_MOVES = 600  # restart after this many moves without improvement
_WALK_MOVES_TIMES_MINES = 2_500  # with more mines, a move costs more and is kept more often
_MAX_SCORED_PAIR_ROUNDS = 4  # a few pairs lead to global rounds; more only cluster the mines


def generate_by_hill_climbing(
    grader: Grader, generate_initial: Callable[[], CellMask], candidates: CellMask, rng: Random
) -> CellMask | None:
    """Return mines at `grader.level`, or None if the move limit is reached.

    Each restart begins with a layout from `generate_initial`.
    """
    grid = grader.grid
    moves_left = min(_MAX_MOVES, _MAX_MOVES_TIMES_CELLS // grid.size)
    while moves_left:
        mines, stalled_moves = generate_initial(), 0
        grade = grader.grade(mines)
        assert grade, "generate_initial must return a layout that needs no guess"
        # On a sparse board, the first pair pattern is most likely to form in a corner.
        corner = grid.get_mask(rng.choice((0, grid.rows - 1)), rng.choice((0, grid.cols - 1)))
        while stalled_moves < _MAX_STALLED_MOVES and moves_left:
            if grade.level is grader.level:
                return mines
            moves_left, stalled_moves = moves_left - 1, stalled_moves + 1
            focus = grade.nontrivial_cells or grid.dilate_mask(corner)
            new_mines = _move_random_mine(grid, mines, candidates, focus, rng)
            new_grade = grader.grade(new_mines)
            if new_grade and _score_grade(new_grade) >= _score_grade(grade):
                if _score_grade(new_grade) > _score_grade(grade):
                    stalled_moves = 0
                mines, grade = new_mines, new_grade
    return None


def randomize_layout(
    grader: Grader, mines: CellMask, candidates: CellMask, rng: Random
) -> CellMask:
    """Take a random walk from `mines`, keeping each move whose result is at `grader.level`."""
    for _ in range(_WALK_MOVES_TIMES_MINES // mines.bit_count()):
        new_mines = _move_random_mine(grader.grid, mines, candidates, mines, rng)
        if grader.matches_level(new_mines):
            mines = new_mines
    return mines


def _score_grade(grade: Grade) -> tuple[int, int]:
    return grade.global_round_count, min(grade.pair_round_count, _MAX_SCORED_PAIR_ROUNDS)


def _move_random_mine(
    grid: Grid, mines: CellMask, candidates: CellMask, focus: CellMask, rng: Random
) -> CellMask:
    """Move one mine to an adjacent cell, a cell near `focus`, or any free cell."""
    near_focus, free_cells = grid.dilate_mask(grid.dilate_mask(focus)), candidates ^ mines
    mine = sample_cells(1, rng.choice((near_focus, mines)) & mines or mines, rng)
    destinations = rng.choice((grid.dilate_mask(mine), near_focus, free_cells))
    return mines ^ mine ^ sample_cells(1, destinations & free_cells or free_cells, rng)
