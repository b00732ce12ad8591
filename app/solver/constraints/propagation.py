"""Single-constraint propagation, computed for the whole board at once with bitwise operations."""

from typing import NamedTuple

from app.engine.grid import CellMask, CountPlanes, iter_indices
from app.engine.position import Position
from app.solver.budget import Budget, estimate_mask_work
from app.solver.errors import ImpossibleNumber

# A chain of deductions can span the whole board. Layout counting decides what this limit leaves.
_MAX_ITERATIONS = 400


class KnownCells(NamedTuple):
    """Covered cells that are proved to be safe or to be mines."""

    safe: CellMask = 0
    mines: CellMask = 0

    def get_undecided(self, position: Position) -> CellMask:
        return position.covered & ~(self.safe | self.mines)


NO_KNOWN_CELLS = KnownCells()


def propagate_constraints(position: Position, known: KnownCells, budget: Budget) -> KnownCells:
    """Return `known` plus the cells that follow from repeating the full and satisfied rules."""
    grid, numbers, opened = position.grid, position.numbers, position.opened
    mines = known.mines | position.revealed
    possible_mines = position.covered & ~known.safe
    iteration_work = 6 * estimate_mask_work(grid)
    for _ in range(min(_MAX_ITERATIONS, budget.remaining_work // iteration_work)):
        budget.spend(iteration_work)
        full = select_equal_counts(opened, numbers, grid.count_neighbours(possible_mines))
        mines |= grid.dilate_mask(full) & possible_mines
        satisfied = select_equal_counts(opened, numbers, grid.count_neighbours(mines))
        safe = grid.dilate_mask(satisfied) & (possible_mines ^ mines)
        if not safe:
            break
        possible_mines ^= safe
    return KnownCells(position.covered ^ possible_mines, mines)


def get_violated_numbers(position: Position, known: KnownCells) -> CellMask:
    """Return the numbers with too many adjacent known mines, or too few possible mines."""
    grid, numbers = position.grid, position.numbers
    _, too_many = subtract_counts(numbers, grid.count_neighbours(known.mines))
    _, too_few = subtract_counts(grid.count_neighbours(position.covered ^ known.safe), numbers)
    return (too_many | too_few) & position.opened


def validate_numbers(position: Position, known: KnownCells) -> None:
    """Raise `ImpossibleNumber` if `known` violates a number."""
    if violated := get_violated_numbers(position, known):
        if known != NO_KNOWN_CELLS:
            # Prefer a number that is violated without any deduction: that error is clearer.
            validate_numbers(position, NO_KNOWN_CELLS)
        raise build_number_error(position, next(iter_indices(violated)))


def build_number_error(position: Position, index: int) -> ImpossibleNumber:
    cell = divmod(index, position.grid.stride)
    return ImpossibleNumber(cell, position.get_number(*cell))


def subtract_counts(a: CountPlanes, b: CountPlanes) -> tuple[list[CellMask], CellMask]:
    """Return the bit planes of `a - b` for every cell, and the cells where it is negative."""
    planes, borrow = [], 0
    for a_plane, b_plane in zip(a, b, strict=True):
        difference = a_plane ^ b_plane
        planes.append(difference ^ borrow)
        borrow ^= difference & (b_plane ^ borrow)
    return planes, borrow


def select_equal_counts(cells: CellMask, a: CountPlanes, b: CountPlanes) -> CellMask:
    """Return the subset of `cells` where the counts `a` and `b` are equal."""
    return cells ^ cells & (a[0] ^ b[0] | a[1] ^ b[1] | a[2] ^ b[2] | a[3] ^ b[3])


def build_count_planes(cells: CellMask, number: int) -> CountPlanes:
    """Return planes whose count is `number` on `cells` and 0 on all other cells."""
    ones, twos, fours, eights = (cells if number & bit else 0 for bit in (1, 2, 4, 8))
    return ones, twos, fours, eights
