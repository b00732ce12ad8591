"""Finds a minimal unsatisfiable subset of the numbers in an impossible position."""

from app.engine import Cell, Position
from app.solver.budget import MAX_POSITION_WORK, Budget, BudgetExceededError
from app.solver.constraints.constraint import (
    Constraint,
    build_constraints,
    collect_cells,
    split_frontiers,
)
from app.solver.constraints.propagation import (
    NO_KNOWN_CELLS,
    get_violated_numbers,
    propagate_constraints,
)
from app.solver.odds.counting import count_layouts

_MAX_SEARCH_WORK = MAX_POSITION_WORK // 5


def has_simple_conflict(position: Position) -> bool:
    """Return whether propagating single numbers violates one. The mine count is not used."""
    known = propagate_constraints(position, NO_KNOWN_CELLS, Budget(MAX_POSITION_WORK))
    return bool(get_violated_numbers(position, known))


def find_conflicting_numbers(position: Position, start: Cell) -> list[Cell]:
    """Return the cells of numbers that are unsatisfiable, though every proper subset is not.

    `start` is the cell of the `ImpossibleNumber`. If the budget runs out, return `[start]`.
    """
    stride, budget = position.grid.stride, Budget(_MAX_SEARCH_WORK)
    try:
        constraints = build_constraints(position, NO_KNOWN_CELLS, budget)
        conflict = _expand_until_unsatisfiable(constraints, start[0] * stride + start[1], budget)
        for constraint in conflict[::-1]:
            others = [other for other in conflict if other is not constraint]
            if not _is_satisfiable(others, budget):
                conflict = others
    except BudgetExceededError:
        return [start]
    return sorted(divmod(constraint.number_index, stride) for constraint in conflict) or [start]


def _expand_until_unsatisfiable(
    constraints: list[Constraint], start_index: int, budget: Budget
) -> list[Constraint]:
    """Select constraints breadth-first from `start_index` until they are unsatisfiable.

    Return an empty list if that whole frontier is satisfiable.
    """
    selected = [constraint for constraint in constraints if constraint.number_index == start_index]
    while _is_satisfiable(selected, budget):
        budget.spend(len(constraints))
        cells, visited = collect_cells(selected), set(selected)
        adjacent = [
            constraint
            for constraint in constraints
            if constraint not in visited and not cells.isdisjoint(constraint.cells)
        ]
        if not adjacent:
            return []
        selected += adjacent
    return selected


def _is_satisfiable(constraints: list[Constraint], budget: Budget) -> bool:
    budget.reset_entries()
    has_enough_cells = all(constraint.safe_count >= 0 for constraint in constraints)
    return has_enough_cells and all(
        count_layouts(frontier, budget).layout_counts for frontier in split_frontiers(constraints)
    )
