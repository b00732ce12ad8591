"""Comparisons of more than two constraints that are presented as a single proof step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from app.solver.constraints.constraint import Constraint, collect_cells
from app.solver.constraints.deductions import Deduction, Rule, deduce_from_pair
from app.solver.constraints.solver_state import SolverState

_LINE_PATTERNS = (1, 2, 1), (1, 2, 2, 1)
_MAX_GROUPED_CONSTRAINTS = 5  # a player cannot easily sum more numbers than this


@dataclass(frozen=True, slots=True, eq=False)
class LineDeduction(Deduction):
    """The 1-2-1 or 1-2-2-1 pattern: a 1-2 pair from each end of a line of numbers."""


@dataclass(frozen=True, slots=True, eq=False)
class GroupDeduction(Deduction):
    """A pair deduction whose minuend or subtrahend is a sum of disjoint constraints."""

    minuend_count: int = 1  # this many constraints come first; the rest are the subtrahends


def iter_line_deductions(
    state: SolverState, simple_deductions: list[Deduction]
) -> Iterator[Deduction]:
    """Yield the line patterns that start with a pair in `simple_deductions`."""
    for pair in simple_deductions:
        if pair.rule is not Rule.PAIR:
            continue
        two, one = pair.constraints
        offset = two.number_index - one.number_index
        if offset in (1, state.stride):
            for pattern in _LINE_PATTERNS:
                line = [
                    state.constraints.get(one.number_index + offset * index)
                    for index in range(len(pattern))
                ]
                if all(line) and (deduction := deduce_from_line(tuple(filter(None, line)))):
                    yield deduction


def deduce_from_line(constraints: tuple[Constraint, ...]) -> Deduction | None:
    """Apply the 1-2-1 or 1-2-2-1 pattern, or return None if `constraints` match neither.

    The 1-2 pair at each end proves a mine, which satisfies the 1 at the opposite end.
    """
    if tuple(constraint.mine_count for constraint in constraints) not in _LINE_PATTERNS:
        return None
    first, last = constraints[0], constraints[-1]
    from_first, from_last = (
        deduce_from_pair(constraints[1], first),
        deduce_from_pair(constraints[-2], last),
    )
    if not (from_first and from_last):
        return None
    if not (from_first.mines <= last.cells and from_last.mines <= first.cells):
        return None
    mines = from_first.mines | from_last.mines
    return LineDeduction(Rule.PAIR, constraints, mines, (first.cells | last.cells) - mines)


def find_group_deduction(constraints: Sequence[Constraint]) -> Deduction | None:
    """Return the first deduction from a partition of `constraints` into the two sides of a pair."""
    if len(constraints) <= _MAX_GROUPED_CONSTRAINTS:
        for minuend_count in range(1, len(constraints)):
            for minuends in combinations(sorted(constraints), minuend_count):
                subtrahends = tuple(sorted(set(constraints) - set(minuends)))
                if deduction := deduce_from_groups(minuends, subtrahends):
                    return deduction
    return None


def deduce_from_groups(
    minuends: tuple[Constraint, ...], subtrahends: tuple[Constraint, ...]
) -> Deduction | None:
    minuend, subtrahend = _sum_constraints(minuends), _sum_constraints(subtrahends)
    if minuend and subtrahend and (pair := deduce_from_pair(minuend, subtrahend)):
        return GroupDeduction(
            Rule.PAIR, minuends + subtrahends, pair.mines, pair.safe, minuend_count=len(minuends)
        )
    return None


def _sum_constraints(constraints: tuple[Constraint, ...]) -> Constraint | None:
    cells = frozenset(collect_cells(constraints))
    if len(cells) < sum(len(constraint.cells) for constraint in constraints):
        return None
    return Constraint(
        constraints[0].number_index, sum(constraint.mine_count for constraint in constraints), cells
    )
