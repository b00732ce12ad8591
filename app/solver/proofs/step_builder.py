"""Converts the solver's deductions to the proof steps that are shown to a player."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from app.engine.grid import Cell
from app.engine.position import Position
from app.solver.constraints.constraint import Constraint, collect_cells
from app.solver.constraints.deductions import Contradiction, Deduction, RemainingCounts, Rule
from app.solver.proofs.comparisons import GroupDeduction, LineDeduction
from app.solver.proofs.steps import (
    CitedNumber,
    ContradictionProof,
    FullNumbers,
    Justification,
    LinePattern,
    MineCountComparison,
    PairComparison,
    Pattern,
    Step,
)

_PATTERNS = {tuple(map(int, pattern.split("-"))): pattern for pattern in Pattern}


class StepBuilder:
    """Converts cell indices to `(row, column)` cells, and constraints to the displayed numbers."""

    def __init__(self, position: Position, wrong_flags: Iterable[Cell]) -> None:
        self._position, self._wrong_flags = position, set(wrong_flags)

    def build_steps(self, deductions: Sequence[Deduction]) -> tuple[Step, ...]:
        """Convert `deductions` to steps. Consecutive `Rule.FULL` deductions become one step."""
        steps: list[Step] = []
        for rule, group in groupby(deductions, key=lambda deduction: deduction.rule):
            deduction_group = list(group)
            if rule is Rule.FULL and len(deduction_group) > 1:
                steps.append(
                    self._build_full_numbers_step([full.constraints[0] for full in deduction_group])
                )
            else:
                steps += map(self._build_step, deduction_group)
        return tuple(steps)

    def _build_full_numbers_step(self, constraints: list[Constraint]) -> Step:
        cited_cells, mines = (
            self._to_cells(constraint.number_index for constraint in constraints),
            self._to_cells(collect_cells(constraints)),
        )
        return Step(
            Rule.FULL,
            cited_cells,
            False,
            mines,
            (),
            FullNumbers(self._build_numbers(sorted(constraints))),
        )

    def _build_step(self, deduction: Deduction) -> Step:
        return Step(
            deduction.rule,
            self._to_cells(deduction.cited_indices),
            deduction.uses_mine_count,
            self._to_cells(deduction.mines),
            tuple(sorted(self._to_cells(deduction.safe), key=self._wrong_flags.__contains__)),
            self._build_justification(deduction),
        )

    def _build_justification(self, deduction: Deduction) -> Justification:
        constraints = deduction.constraints
        if deduction.contradiction:
            return self._build_contradiction_proof(deduction, deduction.contradiction)
        if isinstance(deduction, LineDeduction):
            return LinePattern(
                self._build_numbers(constraints),
                _PATTERNS[tuple(constraint.mine_count for constraint in constraints)],
            )
        if isinstance(deduction, GroupDeduction):
            return self._build_pair(
                constraints[: deduction.minuend_count], constraints[deduction.minuend_count :]
            )
        return self._describe_constraints(constraints, deduction.remaining)

    def _build_contradiction_proof(
        self, deduction: Deduction, contradiction: Contradiction
    ) -> ContradictionProof:
        (cell,) = self._to_cells(deduction.cells)
        violated = self._describe_constraints(contradiction.constraints, contradiction.remaining)
        return ContradictionProof(
            cell,
            bool(deduction.safe),
            self.build_steps(deduction.chain),
            violated,
            contradiction.too_many_mines,
        )

    def _describe_constraints(
        self, constraints: tuple[Constraint, ...], remaining: RemainingCounts | None
    ) -> CitedNumber | PairComparison | MineCountComparison:
        if remaining:
            other_cell_count = remaining.cell_count - sum(
                len(constraint.cells) for constraint in constraints
            )
            cited_mine_count = sum(constraint.mine_count for constraint in constraints)
            return MineCountComparison(
                remaining.mine_count,
                self._build_numbers(constraints),
                cited_mine_count,
                other_cell_count,
            )
        return (
            self._build_number(*constraints)
            if len(constraints) == 1
            else self._build_pair(constraints[:1], constraints[1:])
        )

    def _build_pair(
        self, minuends: tuple[Constraint, ...], subtrahends: tuple[Constraint, ...]
    ) -> PairComparison:
        minuend_cells, subtrahend_cells = collect_cells(minuends), collect_cells(subtrahends)
        mine_counts = tuple(constraint.mine_count for constraint in subtrahends + minuends)
        return PairComparison(
            self._build_numbers(minuends),
            self._build_numbers(subtrahends),
            self._to_cells(minuend_cells & subtrahend_cells),
            self._to_cells(minuend_cells - subtrahend_cells),
            self._to_cells(subtrahend_cells - minuend_cells),
            _PATTERNS.get(mine_counts) if len(mine_counts) == 2 else None,
        )

    def _build_numbers(self, constraints: Iterable[Constraint]) -> tuple[CitedNumber, ...]:
        return tuple(map(self._build_number, constraints))

    def _build_number(self, constraint: Constraint) -> CitedNumber:
        cell = divmod(constraint.number_index, self._position.grid.stride)
        return CitedNumber(
            cell,
            self._position.get_number(*cell),
            constraint.mine_count,
            self._to_cells(constraint.cells),
        )

    def _to_cells(self, cell_indices: Iterable[int]) -> tuple[Cell, ...]:
        return tuple(divmod(index, self._position.grid.stride) for index in sorted(cell_indices))
