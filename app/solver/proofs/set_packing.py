"""Weighted set packing: selects disjoint constraints, whose sum is compared with the mine count."""

from collections.abc import Callable, Iterable
from heapq import nlargest
from typing import TypeAlias

from app.solver.budget import Budget
from app.solver.constraints.constraint import Constraint, split_frontiers
from app.solver.constraints.deductions import NO_CELLS

Measure: TypeAlias = Callable[[Constraint], int]

_BEAM_WIDTH = 24
_CANDIDATE_WORK = 15
_MEASURE_WEIGHT = 100_000  # exceeds any board's cell count, so cell counts only break ties


def get_mine_count(constraint: Constraint) -> int:
    return constraint.mine_count


def get_safe_count(constraint: Constraint) -> int:
    return constraint.safe_count


def pack_constraints(
    constraints: Iterable[Constraint], measure: Measure, budget: Budget
) -> tuple[Constraint, ...]:
    """Select disjoint constraints with the largest total `measure` that a beam search finds."""
    nonzero = [constraint for constraint in constraints if measure(constraint)]
    return tuple(
        sorted(
            constraint
            for frontier in split_frontiers(nonzero)
            for constraint in _pack_frontier(frontier, measure, budget)
        )
    )


def _pack_frontier(
    constraints: list[Constraint], measure: Measure, budget: Budget
) -> tuple[Constraint, ...]:
    last_constraint_by_cell = {
        cell: constraint.number_index for constraint in constraints for cell in constraint.cells
    }
    # The best packing so far, keyed by its cells that also occur in later constraints.
    beam: dict[frozenset[int], tuple[int, tuple[Constraint, ...]]] = {NO_CELLS: (0, ())}
    for constraint in constraints:
        budget.spend(_CANDIDATE_WORK * (5 + 2 * len(beam)))
        weight = measure(constraint) * _MEASURE_WEIGHT - len(constraint.cells)
        expired_cells = {
            cell
            for cell in constraint.cells
            if last_constraint_by_cell[cell] == constraint.number_index
        }
        candidates = [(used_cells, *packing) for used_cells, packing in beam.items()]
        candidates += [
            (used_cells | constraint.cells, score + weight, (*selected, constraint))
            for used_cells, score, selected in candidates
            if used_cells.isdisjoint(constraint.cells)
        ]
        beam = {}
        for used_cells, score, selected in nlargest(
            _BEAM_WIDTH, candidates, key=lambda candidate: candidate[1]
        ):
            beam.setdefault(used_cells - expired_cells, (score, selected))
    return beam[NO_CELLS][1]
