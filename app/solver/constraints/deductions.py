"""Inference rules. Each returns a deduction or a contradiction, or None if it does not apply."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from app.engine.position import Position
from app.solver.constraints.constraint import Constraint, collect_cells
from app.solver.constraints.propagation import KnownCells

NO_CELLS: frozenset[int] = frozenset()


class Rule(StrEnum):
    SATISFIED = "satisfied"  # a constraint requires no more mines, so its cells are safe
    FULL = "full"  # a constraint requires as many mines as it has cells
    PAIR = "pair"  # the difference of two constraints: see `deduce_from_pair`
    CASE = "case"  # an assumption violates a constraint or the mine count: see `ContradictionProof`
    COUNT_SAFE = "count-safe"  # the constraints contain all remaining mines; other cells are safe
    COUNT_MINES = "count-mines"  # they contain all remaining safe cells; other cells are mines


class RemainingCounts(NamedTuple):
    """The number of undecided cells on the whole board, and of the mines among them."""

    mine_count: int
    cell_count: int

    @staticmethod
    def from_position(position: Position, known: KnownCells) -> "RemainingCounts":
        mine_count = position.mines - known.mines.bit_count()
        return RemainingCounts(mine_count, known.get_undecided(position).bit_count())

    @property
    def safe_count(self) -> int:
        return self.cell_count - self.mine_count

    def subtract_cells(self, mine_count: int, safe_count: int) -> "RemainingCounts":
        return RemainingCounts(
            self.mine_count - mine_count, self.cell_count - mine_count - safe_count
        )


class Contradiction(NamedTuple):
    """One constraint, a (minuend, subtrahend) pair, or disjoint constraints against `remaining`."""

    constraints: tuple[Constraint, ...]
    too_many_mines: bool
    remaining: RemainingCounts | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Deduction:
    rule: Rule
    # For `Rule.PAIR`, the minuend and then the subtrahend. Empty for `Rule.CASE`.
    constraints: tuple[Constraint, ...]
    mines: frozenset[int] = NO_CELLS
    safe: frozenset[int] = NO_CELLS
    remaining: RemainingCounts | None = None  # only for the two mine count rules
    chain: "tuple[Deduction, ...]" = ()  # only for `Rule.CASE`: what follows from the assumption
    contradiction: Contradiction | None = None  # only for `Rule.CASE`

    @property
    def cells(self) -> frozenset[int]:
        return self.mines | self.safe

    @property
    def cited_indices(self) -> set[int]:
        """The indices of all numbers that this deduction depends on, including those of `chain`."""
        constraints = self.contradiction.constraints if self.contradiction else self.constraints
        return {constraint.number_index for constraint in constraints}.union(
            *(step.cited_indices for step in self.chain)
        )

    @property
    def uses_mine_count(self) -> bool:
        remaining = self.contradiction.remaining if self.contradiction else self.remaining
        return remaining is not None or any(step.uses_mine_count for step in self.chain)

    @property
    def step_count(self) -> int:
        return 1 + sum(step.step_count for step in self.chain)


def deduce_from_single(constraint: Constraint) -> Deduction | None:
    if constraint.cells and constraint.mine_count == 0:
        return Deduction(Rule.SATISFIED, (constraint,), safe=constraint.cells)
    if constraint.cells and constraint.mine_count == len(constraint.cells):
        return Deduction(Rule.FULL, (constraint,), mines=constraint.cells)
    return None


def deduce_from_pair(minuend: Constraint, subtrahend: Constraint) -> Deduction | None:
    """Subtract two overlapping constraints.

    If their mine counts differ by the number of cells that only `minuend` has, those cells are
    mines, and the cells that only `subtrahend` has are safe.
    """
    if (
        _count_excess_mines(minuend, subtrahend)
        or minuend.cells == subtrahend.cells
        or minuend.cells.isdisjoint(subtrahend.cells)
    ):
        return None
    return Deduction(
        Rule.PAIR,
        (minuend, subtrahend),
        minuend.cells - subtrahend.cells,
        subtrahend.cells - minuend.cells,
    )


def _count_excess_mines(minuend: Constraint, subtrahend: Constraint) -> int:
    """Return the mines that `minuend` forces into the shared cells, minus `subtrahend`'s count."""
    return minuend.mine_count - len(minuend.cells - subtrahend.cells) - subtrahend.mine_count


def deduce_from_mine_count(
    constraints: tuple[Constraint, ...], remaining: RemainingCounts, undecided: Iterable[int]
) -> Deduction | None:
    """Decide all other cells if disjoint `constraints` contain every mine or every safe cell."""
    constrained = collect_cells(constraints)
    if not _are_disjoint(constraints) or len(constrained) == remaining.cell_count:
        return None
    if sum(constraint.mine_count for constraint in constraints) == remaining.mine_count:
        safe = frozenset(undecided) - constrained
        return Deduction(Rule.COUNT_SAFE, constraints, safe=safe, remaining=remaining)
    if sum(constraint.safe_count for constraint in constraints) == remaining.safe_count:
        mines = frozenset(undecided) - constrained
        return Deduction(Rule.COUNT_MINES, constraints, mines=mines, remaining=remaining)
    return None


def deduce_from_contradiction(
    cell: int, assumes_mine: bool, chain: list[Deduction], contradiction: Contradiction
) -> Deduction:
    """Conclude the opposite of the assumption about `cell` that led to `contradiction`."""
    safe, mines = build_assumption(cell, assumes_mine)
    return Deduction(Rule.CASE, (), mines, safe, chain=tuple(chain), contradiction=contradiction)


def build_assumption(cell: int, is_mine: bool) -> tuple[frozenset[int], frozenset[int]]:
    """Return `(mines, safe)`, with `cell` in one set and the other empty."""
    return (frozenset([cell]), NO_CELLS) if is_mine else (NO_CELLS, frozenset([cell]))


def find_single_contradiction(constraint: Constraint) -> Contradiction | None:
    if 0 <= constraint.mine_count <= len(constraint.cells):
        return None
    return Contradiction((constraint,), too_many_mines=constraint.mine_count < 0)


def find_pair_contradiction(minuend: Constraint, subtrahend: Constraint) -> Contradiction | None:
    if _count_excess_mines(minuend, subtrahend) > 0:
        return Contradiction((minuend, subtrahend), too_many_mines=True)
    return None


def find_mine_count_contradiction(
    constraints: tuple[Constraint, ...], remaining: RemainingCounts
) -> Contradiction | None:
    too_many_mines = sum(constraint.mine_count for constraint in constraints) > remaining.mine_count
    too_few_mines = sum(constraint.safe_count for constraint in constraints) > remaining.safe_count
    if (too_many_mines or too_few_mines) and _are_disjoint(constraints):
        return Contradiction(constraints, too_many_mines, remaining)
    return None


def _are_disjoint(constraints: tuple[Constraint, ...]) -> bool:
    return len(collect_cells(constraints)) == sum(
        len(constraint.cells) for constraint in constraints
    )
