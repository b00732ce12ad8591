"""Numbers as constraints on the undecided cells.

A cell is represented by its bit index rather than by a mask, so that the cost of an operation on a
constraint does not depend on the board size.
"""

from collections.abc import Iterable
from typing import NamedTuple

from app.engine.grid import CellMask, iter_indices
from app.engine.position import Position
from app.solver.budget import Budget, estimate_mask_work
from app.solver.constraints.propagation import KnownCells, subtract_counts

_WORK_PER_CONSTRAINT = 25
_ENTRIES_PER_CONSTRAINT = 4


class Constraint(NamedTuple):
    """Exactly `mine_count` of `cells` are mines, according to the number at `number_index`."""

    number_index: int
    mine_count: int
    cells: frozenset[int]

    @property
    def safe_count(self) -> int:
        return len(self.cells) - self.mine_count


def build_constraints(
    position: Position, known: KnownCells, budget: Budget, number_mask: CellMask | None = None
) -> list[Constraint]:
    """Return a constraint for each number adjacent to an undecided cell, in row-major order.

    If `number_mask` is given, only the numbers in it are used.
    """
    grid = position.grid
    undecided = known.get_undecided(position)
    numbered = grid.dilate_mask(undecided) & (
        position.opened if number_mask is None else number_mask
    )
    constraint_count = numbered.bit_count()
    budget.spend(
        _WORK_PER_CONSTRAINT * constraint_count + 15 * estimate_mask_work(grid),
        _ENTRIES_PER_CONSTRAINT * constraint_count,
    )
    frontier = frozenset(iter_indices(grid.dilate_mask(numbered) & undecided))
    mine_counts = dict.fromkeys(iter_indices(numbered), 0)
    planes, _ = subtract_counts(position.numbers, grid.count_neighbours(known.mines))
    for bit, plane in enumerate(planes):
        if plane := plane & numbered:
            for index in iter_indices(plane):
                mine_counts[index] += 1 << bit
    stride = grid.stride
    return [
        Constraint(index, mine_count, frontier.intersection(get_neighbour_indices(index, stride)))
        for index, mine_count in mine_counts.items()
    ]


def get_neighbour_indices(index: int, stride: int) -> tuple[int, ...]:
    """Return the eight indices around `index`. At an edge, some are outside the board."""
    above, below = index - stride, index + stride
    return above - 1, above, above + 1, index - 1, index + 1, below - 1, below, below + 1


def collect_cells(constraints: Iterable[Constraint]) -> set[int]:
    return set().union(*(constraint.cells for constraint in constraints))


def to_cell_mask(cell_indices: Iterable[int]) -> CellMask:
    return sum(1 << index for index in cell_indices)


def group_by_cell(constraints: Iterable[Constraint]) -> dict[int, list[Constraint]]:
    constraints_by_cell: dict[int, list[Constraint]] = {}
    for constraint in constraints:
        for cell in constraint.cells:
            if cell in constraints_by_cell:
                constraints_by_cell[cell].append(constraint)
            else:
                constraints_by_cell[cell] = [constraint]
    return constraints_by_cell


def split_frontiers(constraints: list[Constraint]) -> list[list[Constraint]]:
    """Split `constraints` into frontiers: connected components, which share no cell.

    Each frontier is in breadth-first order, so overlapping constraints are close together.
    """
    constraints_by_cell = group_by_cell(constraints)
    visited: set[int] = set()
    components = []
    for root in constraints:
        if root.number_index in visited:
            continue
        visited.add(root.number_index)
        frontier = [root]
        for constraint in frontier:
            for cell in constraint.cells:
                for other in constraints_by_cell.pop(cell, ()):
                    if other.number_index not in visited:
                        visited.add(other.number_index)
                        frontier.append(other)
        components.append(frontier)
    return components
