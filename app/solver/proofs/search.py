"""The search for the simplest proof of a target cell."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from app.engine.grid import CellMask, iter_indices
from app.engine.position import Position
from app.solver.budget import Budget, BudgetExceededError
from app.solver.constraints.constraint import (
    Constraint,
    collect_cells,
    group_by_cell,
    split_frontiers,
    to_cell_mask,
)
from app.solver.constraints.deductions import Deduction, deduce_from_mine_count
from app.solver.constraints.propagation import KnownCells, select_equal_counts
from app.solver.constraints.solver_state import SolverState
from app.solver.proofs.comparisons import LineDeduction, find_group_deduction, iter_line_deductions
from app.solver.proofs.contradiction import refute_assumption
from app.solver.proofs.minimal_core import compute_certain_cells, find_minimal_core
from app.solver.proofs.minimization import DependencyGraph, ProofMinimizer
from app.solver.proofs.set_packing import get_mine_count, get_safe_count, pack_constraints

CellValues: TypeAlias = dict[int, bool]  # maps a cell index to whether the cell is a mine

_MAX_FINAL_STEPS = 40
_MAX_MINIMIZED_PROOFS = 3
_MINIMIZATION_WORK = 150_000
_MAX_FRONTIERS = 3
_MAX_CASES = 6
_SHORT_CASE_LENGTH = 3  # a case of at most this many steps ends the search for a shorter one


def find_proof(
    position: Position, known: KnownCells, goal: KnownCells, budget: Budget
) -> list[Deduction]:
    """Prove one of the cells in `goal`. Every cell in `goal` must be provable."""
    targets = dict.fromkeys(iter_indices(goal.safe), False) | dict.fromkeys(
        iter_indices(goal.mines), True
    )
    undecided = known.get_undecided(position)
    relevant_numbers = _find_relevant_numbers(position, known, goal.safe | goal.mines)
    proof = _search_proof(
        SolverState.from_position(position, known, budget, relevant_numbers),
        targets,
        undecided,
        use_mine_count=False,
    )
    return proof or _search_proof(
        SolverState.from_position(position, known, budget), targets, undecided, use_mine_count=True
    )


def _find_relevant_numbers(position: Position, known: KnownCells, goal: CellMask) -> CellMask:
    """Return the numbers that a proof of `goal` can use, unless it needs the mine count.

    These are the numbers connected to `goal` through undecided cells, and those that prove their
    trivial mines. A trivial mine is one that a single number proves. Such mines do not connect
    numbers, because a player who sets no flags leaves them throughout the solved area.
    """
    grid, opened = position.grid, position.opened
    undecided = known.get_undecided(position)
    full = select_equal_counts(
        opened, position.numbers, grid.count_neighbours(undecided | known.mines)
    )
    trivial_mines = grid.dilate_mask(full) & undecided & ~goal
    unresolved = undecided ^ trivial_mines
    numbers = grid.dilate_mask(unresolved) & opened
    connected = (
        grid.flood_fill(goal, within=numbers | grid.dilate_mask(numbers) & unresolved) & numbers
    )
    return connected | grid.dilate_mask(grid.dilate_mask(connected) & trivial_mines) & full


def _search_proof(
    state: SolverState, targets: CellValues, undecided: CellMask, use_mine_count: bool
) -> list[Deduction]:
    """Return a proof, or [] if it needs the mine count and `use_mine_count` is false."""
    minimizer = ProofMinimizer(
        dict(state.constraints), state.remaining, undecided, Budget(_MINIMIZATION_WORK)
    )
    while True:
        simple_steps = state.list_simple_deductions()
        next_steps = [*iter_line_deductions(state, simple_steps), *simple_steps]
        next_steps = next_steps or _find_advanced_steps(state, targets, undecided, use_mine_count)
        if not next_steps:
            return []
        if final_steps := [step for step in next_steps if _contains_target(targets, step.cells)]:
            break
        if simple_steps:
            state.apply_simple_deductions(simple_steps)
        else:
            state.apply_deduction(next_steps[0])
    graph = DependencyGraph(state.deductions, state.stride)
    proofs = [
        [*graph.list_dependencies(final_step.cited_indices, final_step.uses_mine_count), final_step]
        for final_step in final_steps[:_MAX_FINAL_STEPS]
    ]
    shortest = sorted(proofs, key=_compute_proof_cost)[:_MAX_MINIMIZED_PROOFS]
    minimized = (minimizer.minimize(proof, frozenset(targets)) for proof in shortest)
    return min(minimized, key=_compute_proof_cost)


def _contains_target(targets: CellValues, cells: Iterable[int]) -> bool:
    return not targets.keys().isdisjoint(cells)


def _compute_proof_cost(proof: list[Deduction]) -> tuple[int, int]:
    """Return a sort key: the count of numbers that `proof` cites, then the count of their cells."""
    number_count = sum(
        # A player recognizes a line pattern as a unit, so it counts as one number.
        1 if isinstance(step, LineDeduction) else max(step.step_count, len(step.constraints))
        for step in proof
    )
    return number_count, sum(
        len(constraint.cells) for step in proof for constraint in step.constraints
    )


def _find_advanced_steps(
    state: SolverState, targets: CellValues, undecided: CellMask, use_mine_count: bool
) -> list[Deduction]:
    """Find the next step when no single constraint or pair yields a deduction."""
    frontier_list = sorted(split_frontiers(list(state.constraints.values())), key=len)
    target_frontiers = [
        frontier for frontier in frontier_list if _contains_target(targets, collect_cells(frontier))
    ]
    if (steps := _deduce_from_core(state, target_frontiers, targets)) or not use_mine_count:
        return steps
    return (
        _deduce_from_mine_count(state, undecided)
        or _deduce_from_core(state, frontier_list, None)
        or _deduce_from_count_cases(state, targets)
    )


def _deduce_from_core(
    state: SolverState, frontier_list: list[list[Constraint]], targets: CellValues | None
) -> list[Deduction]:
    """Decide a cell from the smallest core of a frontier that decides one of `targets`.

    If `targets` is None, use any frontier that decides a cell.
    """
    certain_by_frontier = (
        certain
        for frontier in frontier_list
        if (certain := compute_certain_cells(frontier, state))
        and (targets is None or _contains_target(targets, certain))
    )
    cores = [
        find_minimal_core(state, certain) for certain in islice(certain_by_frontier, _MAX_FRONTIERS)
    ]
    if not cores:
        return []
    core = min(cores, key=len)
    if comparison := find_group_deduction(core):
        return [comparison]
    certain = compute_certain_cells(core, state)
    if targets and _contains_target(targets, certain):
        certain = {cell: is_mine for cell, is_mine in certain.items() if cell in targets}
    return _find_shortest_case(state.create_branch(core), certain, use_mine_count=False)


def _deduce_from_mine_count(state: SolverState, undecided: CellMask) -> list[Deduction]:
    undecided ^= to_cell_mask(cell for step in state.deductions for cell in step.cells)
    for measure in get_mine_count, get_safe_count:
        constraints = pack_constraints(state.constraints.values(), measure, state.budget)
        if step := deduce_from_mine_count(constraints, state.remaining, iter_indices(undecided)):
            return [step]
    return []


def _deduce_from_count_cases(state: SolverState, targets: CellValues) -> list[Deduction]:
    constraints_by_cell = group_by_cell(state.constraints.values())
    # Cells in the same constraints are interchangeable, so only one of them is tried.
    representatives = {tuple(constraints_by_cell.get(cell, ())): cell for cell in sorted(targets)}
    certain = {cell: targets[cell] for cell in representatives.values()}
    return _find_shortest_case(state, certain, use_mine_count=True)


def _find_shortest_case(
    state: SolverState, certain: CellValues, use_mine_count: bool
) -> list[Deduction]:
    cases = []
    for cell, is_mine in islice(certain.items(), _MAX_CASES):
        with suppress(BudgetExceededError):
            cases.append(refute_assumption(state, cell, not is_mine, use_mine_count))
            if cases[-1].step_count <= _SHORT_CASE_LENGTH:
                break
    if not cases:
        raise BudgetExceededError
    return [min(cases, key=lambda case: case.step_count)]
