"""The smallest set of constraints that decides a cell when single constraints and pairs do not."""

from collections.abc import Iterator
from itertools import islice

from app.engine.grid import iter_indices
from app.solver.constraints.constraint import Constraint, split_frontiers
from app.solver.constraints.deductions import build_assumption
from app.solver.constraints.solver_state import SolverState
from app.solver.odds.counting import compute_known_cells, count_layouts

_MAX_CANDIDATE_SETS = 120  # after this many, fall back to an irreducible core
_MAX_CANDIDATE_CELLS = 4


def compute_certain_cells(constraints: list[Constraint], state: SolverState) -> dict[int, bool]:
    """Map each cell that the connected `constraints` decide to `is_mine`, safe cells first."""
    state.budget.reset_entries()
    safe, mines = compute_known_cells([count_layouts(constraints, state.budget)])
    return dict.fromkeys(iter_indices(safe), False) | dict.fromkeys(iter_indices(mines), True)


def find_minimal_core(state: SolverState, certain: dict[int, bool]) -> list[Constraint]:
    """Find a small set of constraints that decides at least one cell in `certain`."""
    smallest_core = min(
        (
            _find_irreducible_core(state, cell, is_mine)
            for cell, is_mine in islice(certain.items(), _MAX_CANDIDATE_CELLS)
        ),
        key=len,
    )
    for constraints in islice(
        _iter_connected_sets(state, state.list_adjacent_constraints(certain), len(smallest_core)),
        _MAX_CANDIDATE_SETS,
    ):
        if compute_certain_cells(constraints, state):
            return constraints
    return smallest_core


def _find_irreducible_core(state: SolverState, cell: int, is_mine: bool) -> list[Constraint]:
    """Add constraints outward from `cell` until they decide it, then remove the redundant ones."""
    core = state.list_adjacent_constraints([cell])
    while not _is_implied(state, core, cell, is_mine):
        adjacent = state.list_adjacent_constraints(
            {cell for constraint in core for cell in constraint.cells}
        )
        core = list(dict.fromkeys(core + adjacent))
    for constraint in core[::-1]:
        others = [other for other in core if other is not constraint]
        if _is_implied(state, others, cell, is_mine):
            core = others
    return core


def _is_implied(
    state: SolverState, constraints: list[Constraint], cell: int, is_mine: bool
) -> bool:
    branch = state.create_branch(constraints)
    branch.assign_cells(*build_assumption(cell, not is_mine))
    frontier_list = split_frontiers(list(branch.constraints.values()))
    return bool(branch.contradiction) or not all(
        count_layouts(frontier, state.budget).layout_counts for frontier in frontier_list
    )


def _iter_connected_sets(
    state: SolverState, seeds: list[Constraint], size_limit: int
) -> Iterator[list[Constraint]]:
    """Yield the connected sets of constraints that contain one of `seeds`, smallest first.

    Each set has at least 3 constraints, and fewer than `size_limit`.
    """
    sets = [[seed] for seed in seeds]
    seen: set[frozenset[Constraint]] = set()
    for constraints in sets:
        if len(constraints) + 1 >= size_limit:
            return
        for other in state.list_adjacent_constraints(
            {cell for constraint in constraints for cell in constraint.cells}
        ):
            extended = frozenset((*constraints, other))
            if len(extended) > len(constraints) and extended not in seen:
                seen.add(extended)
                sets.append([*constraints, other])
                if len(extended) > 2:
                    yield sets[-1]
