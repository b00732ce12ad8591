"""Grades a layout by solving it, always with the simplest rule that decides a cell.

A global round uses all the numbers and the mine count. It is needed when a cell is provably safe,
but no single number or pair decides any cell.
"""

from typing import NamedTuple

from app.engine.grid import CellMask, CountPlanes, Grid
from app.engine.position import Position
from app.engine.setup import Level
from app.solver.budget import Budget
from app.solver.constraints.propagation import KnownCells
from app.solver.errors import TooTangled
from app.solver.no_guess.solvability import SolvabilityCheck, has_fifty_fifty
from app.solver.odds import compute_odds

MIN_EVIL_GLOBAL_ROUNDS = 3
# A global round that exceeds this budget is too hard for a player, so its layout is rejected.
_GLOBAL_ROUND_WORK = 200_000


class Grade(NamedTuple):
    global_round_count: int
    pair_round_count: int
    nontrivial_cells: CellMask

    @property
    def level(self) -> Level:
        if self.global_round_count:
            return Level.EVIL if self.global_round_count >= MIN_EVIL_GLOBAL_ROUNDS else Level.HARD
        return Level.MEDIUM if self.pair_round_count else Level.EASY


class Grader:
    """Grades layouts with the first dig `start`, and rejects those harder than `level`."""

    def __init__(self, grid: Grid, start: CellMask, level: Level) -> None:
        self.grid, self._start, self.level = grid, start, level
        # Layouts that differ by one mine usually stall in the same position.
        self._cache: dict[tuple[CellMask, int, CellMask, CountPlanes], CellMask] = {}

    def grade(self, mines: CellMask) -> Grade | None:
        """Return None if the layout needs a guess or is too hard."""
        # A mine adjacent to the first dig can match the 50/50 pattern, but that dig decides it.
        if has_fifty_fifty(self.grid, mines) and not mines & self.grid.dilate_mask(self._start):
            return None
        check, global_round_count = SolvabilityCheck(self.grid, mines, self._start), 0
        while not check.solve(use_pairs=self.level is not Level.EASY):
            global_round_count += 1
            if not self._is_within_level(global_round_count):
                return None
            if not (decided := self._solve_global_round(check, mines)):
                return None
            check.apply_decided(decided)
        return Grade(global_round_count, check.pair_round_count, check.nontrivial_cells)

    def matches_level(self, mines: CellMask) -> bool:
        """Return whether the grade of `mines` is exactly `self.level`."""
        grade = self.grade(mines)
        return grade is not None and grade.level is self.level

    def _is_within_level(self, global_round_count: int) -> bool:
        return self.level is Level.EVIL or (
            self.level is Level.HARD and global_round_count < MIN_EVIL_GLOBAL_ROUNDS
        )

    def _solve_global_round(self, check: SolvabilityCheck, mines: CellMask) -> CellMask:
        """Return the cells that the numbers and the mine count decide, or 0 if none is safe."""
        grid, hidden = self.grid, check.hidden_safe | check.hidden_mines
        boundary_numbers = grid.dilate_mask(hidden) & check.opened
        remaining_counts = _count_adjacent_mines(boundary_numbers, grid, check.hidden_mines)
        cache_key = hidden, check.hidden_mines.bit_count(), boundary_numbers, remaining_counts
        if cache_key not in self._cache:
            numbers = _count_adjacent_mines(check.opened, grid, mines)
            position = Position(grid, mines.bit_count(), check.opened, numbers)
            known = KnownCells(mines=mines ^ check.hidden_mines)
            try:
                odds = compute_odds(position, known, Budget(_GLOBAL_ROUND_WORK))
            except TooTangled:
                self._cache[cache_key] = 0
            else:
                self._cache[cache_key] = (odds.safe | odds.mines) & hidden if odds.safe else 0
        return self._cache[cache_key]


def _count_adjacent_mines(cells: CellMask, grid: Grid, mines: CellMask) -> CountPlanes:
    ones, twos, fours, eights = grid.count_neighbours(mines)
    return ones & cells, twos & cells, fours & cells, eights & cells
