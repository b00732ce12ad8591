"""Proof minimization: removes the steps that the conclusion does not depend on."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget, BudgetExceededError
from app.solver.constraints.constraint import Constraint, get_neighbour_indices
from app.solver.constraints.deductions import (
    NO_CELLS,
    Contradiction,
    Deduction,
    RemainingCounts,
    Rule,
    deduce_from_mine_count,
    deduce_from_pair,
    deduce_from_single,
    find_mine_count_contradiction,
    find_pair_contradiction,
    find_single_contradiction,
)
from app.solver.proofs.comparisons import (
    GroupDeduction,
    LineDeduction,
    deduce_from_groups,
    deduce_from_line,
)

_REDERIVE_WORK = 35


class DependencyGraph:
    """Records which of `deductions` decided each cell."""

    def __init__(self, deductions: Sequence[Deduction], stride: int) -> None:
        self._deductions, self._stride = deductions, stride
        self._step_index_by_cell = {
            cell: step_index for step_index, step in enumerate(deductions) for cell in step.cells
        }

    def list_dependencies(
        self, number_cells: Iterable[int], uses_mine_count: bool
    ) -> list[Deduction]:
        """List, in order, the deductions that the constraints at `number_cells` depend on.

        Dependencies are transitive. A step that uses the mine count depends on all earlier steps.
        """
        required: set[int] = set()
        pending = [(number_cells, uses_mine_count, len(self._deductions))]
        while pending:
            cited_cells, needs_all_steps, end = pending.pop()
            neighbours = (
                cell
                for number_cell in cited_cells
                for cell in get_neighbour_indices(number_cell, self._stride)
            )
            step_indices = (
                range(end)
                if needs_all_steps
                else [self._step_index_by_cell.get(cell, end) for cell in neighbours]
            )
            for step_index in step_indices:
                if step_index < end and step_index not in required:
                    required.add(step_index)
                    step = self._deductions[step_index]
                    pending.append((step.cited_indices, step.uses_mine_count, step_index))
        return [self._deductions[step_index] for step_index in sorted(required)]


@dataclass(slots=True)
class ProofMinimizer:
    """Re-derives a proof with one step omitted, to test whether that step is redundant."""

    constraints: Mapping[int, Constraint]  # this and the next two fields hold the initial state
    remaining: RemainingCounts
    undecided: CellMask
    budget: Budget
    mines: frozenset[int] = NO_CELLS
    safe: frozenset[int] = NO_CELLS

    def minimize(self, proof: list[Deduction], targets: frozenset[int]) -> list[Deduction]:
        """Remove each step without which the last step still decides a cell in `targets`."""
        with suppress(BudgetExceededError):
            for step_index in reversed(range(len(proof) - 1)):
                self.budget.spend(step_index)
                head, tail = proof[:step_index], proof[step_index + 1 :]
                new_tail = self._with_steps(head)._rederive_steps(tail) if tail else None
                if new_tail and not targets.isdisjoint(new_tail[-1].cells):
                    proof = head + new_tail
        return proof

    def _with_steps(self, steps: Sequence[Deduction]) -> "ProofMinimizer":
        mines = self.mines.union(*(step.mines for step in steps))
        return replace(self, mines=mines, safe=self.safe.union(*(step.safe for step in steps)))

    def _rederive_steps(self, steps: Sequence[Deduction]) -> list[Deduction] | None:
        """Re-derive `steps` in order. Return None if one of them no longer follows."""
        rederived = []
        for step in steps:
            self.budget.spend(_REDERIVE_WORK * (1 + len(step.constraints)) + len(self.mines) // 8)
            if not (current := self._rederive_step(step)):
                return None
            self.mines |= current.mines
            self.safe |= current.safe
            rederived.append(current)
        return rederived

    def _rederive_step(self, step: Deduction) -> Deduction | None:
        constraints = self._reduce_constraints(step.constraints)
        if step.contradiction:
            return self._rederive_case(step, step.contradiction)
        if step.remaining:
            return deduce_from_mine_count(
                constraints, self._compute_remaining(), self._iter_undecided()
            )
        if isinstance(step, LineDeduction):
            return deduce_from_line(constraints)
        if isinstance(step, GroupDeduction):
            return deduce_from_groups(
                constraints[: step.minuend_count], constraints[step.minuend_count :]
            )
        return (
            deduce_from_pair(*constraints)
            if step.rule is Rule.PAIR
            else deduce_from_single(*constraints)
        )

    def _rederive_case(self, case: Deduction, original: Contradiction) -> Deduction | None:
        if case.cells <= self.mines or case.cells <= self.safe:
            return None
        branch = replace(self, mines=self.mines | case.safe, safe=self.safe | case.mines)
        chain = branch._rederive_steps(case.chain)
        if chain is None:
            return None
        constraints = branch._reduce_constraints(original.constraints)
        if original.remaining:
            contradiction = find_mine_count_contradiction(constraints, branch._compute_remaining())
        elif len(constraints) == 1:
            contradiction = find_single_contradiction(*constraints)
        else:
            contradiction = find_pair_contradiction(*constraints)
        return (
            replace(case, chain=tuple(chain), contradiction=contradiction)
            if contradiction
            else None
        )

    def _reduce_constraints(self, constraints: tuple[Constraint, ...]) -> tuple[Constraint, ...]:
        return tuple(
            Constraint(
                number_cell, mine_count - len(cells & self.mines), cells - self.mines - self.safe
            )
            for number_cell, mine_count, cells in (
                self.constraints[constraint.number_index] for constraint in constraints
            )
        )

    def _compute_remaining(self) -> RemainingCounts:
        return self.remaining.subtract_cells(len(self.mines), len(self.safe))

    def _iter_undecided(self) -> Iterator[int]:
        self.budget.spend(3 * self.remaining.cell_count)
        for cell in iter_indices(self.undecided):
            if cell not in self.mines and cell not in self.safe:
                yield cell
