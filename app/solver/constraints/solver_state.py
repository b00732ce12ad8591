"""The mutable state of a proof search: the current constraints and the deductions so far."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from app.engine.grid import CellMask
from app.engine.position import Position
from app.solver.budget import Budget
from app.solver.constraints.constraint import (
    Constraint,
    build_constraints,
    get_neighbour_indices,
    to_cell_mask,
)
from app.solver.constraints.deductions import (
    Contradiction,
    Deduction,
    RemainingCounts,
    Rule,
    deduce_from_pair,
    deduce_from_single,
    find_pair_contradiction,
    find_single_contradiction,
)
from app.solver.constraints.propagation import KnownCells

_CHECK_WORK = 15
_ASSIGNMENT_WORK = 25


@dataclass(slots=True)
class SolverState:
    """A *simple* deduction is one that follows from a single constraint or from a pair."""

    stride: int
    budget: Budget
    constraints: dict[int, Constraint]  # keyed by `number_index`
    remaining: RemainingCounts
    deductions: list[Deduction] = field(default_factory=list)
    contradiction: Contradiction | None = None
    # Worklists: the keys of the constraints that have changed since each rule last checked them.
    pending_singles: set[int] = field(default_factory=set)
    pending_pairs: set[int] = field(default_factory=set)

    @staticmethod
    def from_position(
        position: Position, known: KnownCells, budget: Budget, number_mask: CellMask | None = None
    ) -> "SolverState":
        constraints = {
            constraint.number_index: constraint
            for constraint in build_constraints(position, known, budget, number_mask)
        }
        state = SolverState(
            position.grid.stride,
            budget,
            constraints,
            RemainingCounts.from_position(position, known),
        )
        state.pending_singles.update(constraints)
        state.pending_pairs.update(constraints)
        return state

    def create_branch(self, constraints: Iterable[Constraint] | None = None) -> "SolverState":
        """Copy a state that has no simple deduction left, keeping only `constraints` if given."""
        copied = (
            dict(self.constraints)
            if constraints is None
            else {constraint.number_index: constraint for constraint in constraints}
        )
        self.budget.spend(_CHECK_WORK + len(copied))
        return SolverState(self.stride, self.budget, copied, self.remaining)

    def get_deduced_cells(self) -> KnownCells:
        """Return the cells that `self.deductions` decide."""
        safe = to_cell_mask(cell for deduction in self.deductions for cell in deduction.safe)
        mines = to_cell_mask(cell for deduction in self.deductions for cell in deduction.mines)
        return KnownCells(safe, mines)

    def list_adjacent_constraints(self, cells: Iterable[int]) -> list[Constraint]:
        """List the constraints that contain any of the undecided `cells`, in row-major order."""
        neighbours = {index for cell in cells for index in get_neighbour_indices(cell, self.stride)}
        return [self.constraints[index] for index in sorted(self.constraints.keys() & neighbours)]

    def assign_cells(self, mines: frozenset[int], safe: frozenset[int]) -> None:
        """Remove `mines` and `safe` from the constraints, and record the first contradiction."""
        cells = mines | safe
        affected = self.list_adjacent_constraints(cells)
        self.budget.spend(_ASSIGNMENT_WORK * (len(cells) + len(affected)))
        self.remaining = self.remaining.subtract_cells(len(mines), len(safe))
        for index, mine_count, old_cells in affected:
            constraint = Constraint(index, mine_count - len(old_cells & mines), old_cells - cells)
            self.constraints[index] = constraint
            self.contradiction = self.contradiction or find_single_contradiction(constraint)
            if not constraint.cells:
                del self.constraints[index]
            self.pending_singles.add(index)
            self.pending_pairs.add(index)

    def apply_deduction(self, deduction: Deduction) -> None:
        self.assign_cells(deduction.mines, deduction.safe)
        self.deductions.append(deduction)

    def list_simple_deductions(self) -> list[Deduction]:
        """List the new deductions from single constraints or, if there are none, from pairs."""
        return list(self._deduce_from_singles()) or list(self._deduce_from_pairs())

    def apply_simple_deductions(self, deductions: list[Deduction]) -> None:
        """Apply `deductions`, largest first, re-deriving each from the updated constraints."""
        for deduction in sorted(deductions, key=lambda deduction: -len(deduction.cells)):
            constraints = [
                self.constraints[old.number_index]
                for old in deduction.constraints
                if old.number_index in self.constraints
            ]
            if len(constraints) == len(deduction.constraints) and not self.contradiction:
                is_pair = deduction.rule is Rule.PAIR
                updated = (
                    deduce_from_pair(*constraints) if is_pair else deduce_from_single(*constraints)
                )
                if updated:
                    self.apply_deduction(updated)

    def deduce_to_fixpoint(self) -> None:
        """Apply simple deductions until none is left or there is a contradiction."""
        while not self.contradiction and (deductions := self.list_simple_deductions()):
            self.apply_simple_deductions(deductions)

    def _deduce_from_singles(self) -> Iterator[Deduction]:
        pending, self.pending_singles = self.pending_singles, set()
        self.budget.spend(_CHECK_WORK * len(pending))
        for index in sorted(pending):
            if index in self.constraints and (
                deduction := deduce_from_single(self.constraints[index])
            ):
                yield deduction

    def _deduce_from_pairs(self) -> Iterator[Deduction]:
        pending, self.pending_pairs = self.pending_pairs, set()
        for index in sorted(self.constraints.keys() & pending):
            constraint = self.constraints[index]
            others = [
                other
                for other in self.list_adjacent_constraints(constraint.cells)
                if other.number_index > index or other.number_index not in pending
            ]
            self.budget.spend(_CHECK_WORK * (len(constraint.cells) + 2 * len(others) + 2))
            for other in others:
                for minuend, subtrahend in (constraint, other), (other, constraint):
                    self.contradiction = self.contradiction or find_pair_contradiction(
                        minuend, subtrahend
                    )
                    if deduction := deduce_from_pair(minuend, subtrahend):
                        yield deduction
