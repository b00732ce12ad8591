"""Proof by contradiction: assume the opposite, propagate, and split into cases if that stalls."""

from collections.abc import Iterator

from app.solver.budget import BudgetExceededError
from app.solver.constraints.constraint import Constraint, group_by_cell, split_frontiers
from app.solver.constraints.deductions import (
    Contradiction,
    Deduction,
    build_assumption,
    deduce_from_contradiction,
    find_mine_count_contradiction,
)
from app.solver.constraints.solver_state import SolverState
from app.solver.odds.counting import count_layouts
from app.solver.proofs.minimization import DependencyGraph
from app.solver.proofs.set_packing import get_mine_count, get_safe_count, pack_constraints

MAX_CASE_DEPTH = 8


def refute_assumption(
    state: SolverState, cell: int, is_mine: bool, use_mine_count: bool, depth: int = 1
) -> Deduction:
    """Derive a contradiction from assuming `is_mine` for `cell`. The assumption must be false.

    The total mine count is used only if `use_mine_count` is true.
    """
    if depth > MAX_CASE_DEPTH:
        raise BudgetExceededError
    branch = state.create_branch()
    branch.assign_cells(*build_assumption(cell, is_mine))
    while not (contradiction := _propagate_constraints(branch, use_mine_count)):
        split = _choose_split(branch, use_mine_count)
        branch.apply_deduction(refute_assumption(branch, *split, use_mine_count, depth + 1))
    cited_cells = [constraint.number_index for constraint in contradiction.constraints]
    chain = DependencyGraph(branch.deductions, branch.stride).list_dependencies(
        cited_cells, contradiction.remaining is not None
    )
    return deduce_from_contradiction(cell, is_mine, chain, contradiction)


def _propagate_constraints(state: SolverState, use_mine_count: bool) -> Contradiction | None:
    """Apply single-constraint and pair deductions, and return the first contradiction, if any."""
    while not state.contradiction:
        if use_mine_count and (contradiction := _find_count_contradiction(state)):
            return contradiction
        if not (deductions := state.list_simple_deductions()):
            break
        state.apply_simple_deductions(deductions)
    return state.contradiction


def _find_count_contradiction(state: SolverState) -> Contradiction | None:
    if contradiction := find_mine_count_contradiction((), state.remaining):
        return contradiction
    constraints = state.constraints.values()
    for measure, available in (
        (get_mine_count, state.remaining.mine_count),
        (get_safe_count, state.remaining.safe_count),
    ):
        if sum(map(measure, constraints)) <= available:
            continue
        packing = pack_constraints(constraints, measure, state.budget)
        if contradiction := find_mine_count_contradiction(packing, state.remaining):
            return contradiction
    return None


def _choose_split(state: SolverState, use_mine_count: bool) -> tuple[int, bool]:
    """Choose the next assumption in an unsatisfiable `state` where propagation has stalled."""
    _score, cell, is_mine = min(_iter_scored_splits(state, use_mine_count))
    return cell, is_mine


def _iter_scored_splits(
    state: SolverState, use_mine_count: bool
) -> Iterator[tuple[tuple[int, int], int, bool]]:
    """Yield `(score, cell, is_mine)` for each candidate split. A lower score is better.

    The score is the number of cases that propagation does not refute, and then their total size.
    """
    # Cells in the same constraints are interchangeable, so only one of them is tried.
    representatives = {
        tuple(constraints): cell
        for cell, constraints in group_by_cell(_find_contradictory_frontier(state)).items()
    }
    for cell in representatives.values():
        remaining_cells = {}
        for is_mine in True, False:
            branch = state.create_branch()
            branch.assign_cells(*build_assumption(cell, is_mine))
            remaining_cells[is_mine] = (
                0
                if _propagate_constraints(branch, use_mine_count)
                else 1 + branch.remaining.cell_count
            )
        open_case_count = sum(map(bool, remaining_cells.values()))
        assume_mine = remaining_cells[True] <= remaining_cells[False]
        yield (open_case_count, sum(remaining_cells.values())), cell, assume_mine
        if not open_case_count:
            return


def _find_contradictory_frontier(state: SolverState) -> list[Constraint]:
    """Return a frontier that causes the contradiction, so that splits are limited to its cells."""
    frontier_list = split_frontiers(list(state.constraints.values()))
    tables = [count_layouts(frontier, state.budget) for frontier in frontier_list]
    for frontier, table in zip(frontier_list, tables, strict=True):
        if not table.layout_counts:
            return frontier
    min_mine_counts = [min(table.layout_counts) for table in tables]
    min_safe_counts = [table.max_key - max(table.layout_counts) for table in tables]
    for measure, minimums, available in (
        (get_mine_count, min_mine_counts, state.remaining.mine_count),
        (get_safe_count, min_safe_counts, state.remaining.safe_count),
    ):
        if sum(minimums) > available:
            for frontier, minimum in zip(frontier_list, minimums, strict=True):
                if sum(map(measure, pack_constraints(frontier, measure, state.budget))) < minimum:
                    return frontier
    # The remaining mine count lies in a gap between the totals that the frontiers allow.
    return max(
        zip(frontier_list, tables, strict=True), key=lambda pair: len(pair[1].layout_counts)
    )[0]
