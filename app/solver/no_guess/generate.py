"""Selects the algorithm: rejection sampling if it is cheap, else repair or a local search."""

from collections.abc import Callable
from random import Random

from app.engine.grid import Cell, CellMask, Grid
from app.engine.layout import Layout, get_mine_candidates, sample_cells
from app.engine.setup import PRESETS, Level, Setup
from app.solver.no_guess.errors import (
    LevelNotFound,
    LevelNotOffered,
    NoGuessImpossible,
    NoLayoutFromHere,
    TooLargeForNoGuessError,
)
from app.solver.no_guess.evil_seeds import choose_seed
from app.solver.no_guess.grading import Grader
from app.solver.no_guess.hill_climbing import generate_by_hill_climbing, randomize_layout
from app.solver.no_guess.narrow_boards import is_narrow, list_narrow_layouts
from app.solver.no_guess.repair import generate_by_repair
from app.solver.no_guess.solvability import SolvabilityCheck, has_fifty_fifty
from app.solver.no_guess.supported_levels import list_supported_levels

MAX_NO_GUESS_CELLS = 10_000
MAX_SAMPLES = 2_000  # Expert needs about 10 with no level, and about 600 for `Level.EASY`
_MAX_SAMPLED_SETUP = PRESETS["expert"]


def no_guess_layout(
    setup: Setup, first: Cell, rng: Random, level: Level | str | None = None
) -> Layout:
    """Generate a layout that needs no guess after digging `first`, at exactly `level` if given."""
    grid = _get_validated_grid(setup)
    start = grid.get_mask(*first)
    if not _has_layout(setup, grid, first):
        workable_start(setup)  # raises the more useful `NoGuessImpossible` if no first dig works
        raise NoLayoutFromHere(first)
    if level is None:
        return Layout(grid, _generate_any_level(setup, first, rng))
    level = Level(level)
    workable_start(setup, level)
    if mines := _generate_at_level(setup, first, Grader(grid, start, level), rng):
        return Layout(grid, mines)
    raise LevelNotFound(level)


def workable_start(setup: Setup, level: Level | None = None) -> Cell:
    """Return a first dig that has a no-guess layout: the centre, or else a corner.

    Raise `NoGuessImpossible` if there is none, and `LevelNotOffered` if `setup` does not support
    `level`.
    """
    grid = _get_validated_grid(setup)
    for first_dig in (grid.rows // 2, grid.cols // 2), (0, 0):
        if _has_layout(setup, grid, first_dig):
            if level and level not in (supported_levels := list_supported_levels(setup, first_dig)):
                raise LevelNotOffered(level, supported_levels)
            return first_dig
    raise NoGuessImpossible


def _get_validated_grid(setup: Setup) -> Grid:
    if setup.rows * setup.cols > MAX_NO_GUESS_CELLS:
        raise TooLargeForNoGuessError(MAX_NO_GUESS_CELLS)
    return setup.grid


def _has_layout(setup: Setup, grid: Grid, first_dig: Cell) -> bool:
    if is_narrow(grid):
        return bool(list_narrow_layouts(setup, first_dig))
    # The only other unsolvable case: the centre of 3x3 touches every cell, so its number only
    # repeats the mine count.
    return (grid.rows, grid.cols, *first_dig) != (3, 3, 1, 1)


def _generate_any_level(setup: Setup, first_dig: Cell, rng: Random) -> CellMask:
    """Return mines solvable by single numbers and pairs, or on a narrow board the mine count."""
    grid = setup.grid
    if is_narrow(grid):
        return rng.choice(list_narrow_layouts(setup, first_dig))
    start, candidates = grid.get_mask(*first_dig), get_mine_candidates(setup, first_dig)

    def is_accepted(mines: CellMask) -> bool:
        return not has_fifty_fifty(grid, mines) and SolvabilityCheck(grid, mines, start).solve()

    mines = _sample_layout(setup, candidates, is_accepted, rng)
    return mines or generate_by_repair(setup, start, candidates, rng)


def _generate_at_level(
    setup: Setup, first_dig: Cell, grader: Grader, rng: Random
) -> CellMask | None:
    if is_narrow(setup.grid):
        narrow_mines = _generate_any_level(setup, first_dig, rng)
        return narrow_mines if grader.matches_level(narrow_mines) else None
    start, candidates = setup.grid.get_mask(*first_dig), get_mine_candidates(setup, first_dig)
    # At most about 1 sample in 1,000 is evil, and grading that many is too slow.
    if grader.level is Level.EVIL:
        if seed := choose_seed(setup, grader, candidates, rng):
            return randomize_layout(grader, seed, candidates, rng)
    elif mines := _sample_layout(setup, candidates, grader.matches_level, rng):
        return mines
    if grader.level is Level.EASY:
        return generate_by_repair(setup, start, candidates, rng, use_pairs=False)
    return generate_by_hill_climbing(
        grader, lambda: _generate_any_level(setup, first_dig, rng), candidates, rng
    )


def _sample_layout(
    setup: Setup, candidates: CellMask, is_accepted: Callable[[CellMask], bool], rng: Random
) -> CellMask | None:
    """Return a uniform sample that satisfies `is_accepted`, or None after `MAX_SAMPLES` tries.

    Boards larger or denser than Expert are not sampled, because their acceptance rate is too low.
    """
    size, max_setup = setup.grid.size, _MAX_SAMPLED_SETUP
    max_size = max_setup.rows * max_setup.cols
    if size <= max_size and setup.mines * max_size <= max_setup.mines * size:
        for _ in range(MAX_SAMPLES):
            mines = sample_cells(setup.mines, candidates, rng)
            if is_accepted(mines):
                return mines
    return None
