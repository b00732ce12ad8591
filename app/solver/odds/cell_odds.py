"""The exact mine probability, or *risk*, of every covered cell."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from app.engine.grid import Cell, CellMask, iter_indices
from app.engine.position import Position
from app.solver.budget import MAX_POSITION_WORK, Budget, BudgetExceededError
from app.solver.constraints.constraint import (
    Constraint,
    build_constraints,
    split_frontiers,
    to_cell_mask,
)
from app.solver.constraints.propagation import (
    NO_KNOWN_CELLS,
    KnownCells,
    build_number_error,
    propagate_constraints,
    validate_numbers,
)
from app.solver.constraints.solver_state import SolverState
from app.solver.errors import TooTangled
from app.solver.odds.count_table import CountTable
from app.solver.odds.counting import (
    clamp_probability,
    compute_cell_risks,
    compute_known_cells,
    count_layouts,
)
from app.solver.odds.mine_count import compute_weights, validate_mine_count

_FALLBACK_BUDGET_DIVISOR = 4  # If counting fails, building the error gets a quarter of the budget.


@dataclass(frozen=True)
class Odds:
    """The risks of a position. Only a cell in `safe` or `mines` has a risk of exactly 0 or 1."""

    position: Position
    safe: CellMask
    mines: CellMask
    frontier_risks: Mapping[int, float]  # of the undecided cells adjacent to a number, by bit index
    interior_risk: float  # of each undecided cell adjacent to no number
    log_layout_count: float  # the natural logarithm of the number of consistent layouts

    def __getitem__(self, cell: Cell) -> float | None:
        mask = self.position.grid.get_mask(*cell)
        if mask & self.position.opened:
            return None
        return self.get_risk(mask.bit_length() - 1)

    def get_risk(self, index: int) -> float:
        """Return the risk of the covered cell with bit index `index`."""
        if self.safe >> index & 1:
            return 0.0
        if self.mines >> index & 1:
            return 1.0
        return self.frontier_risks.get(index, self.interior_risk)

    @property
    def known(self) -> KnownCells:
        return KnownCells(self.safe, self.mines)

    def list_lowest_risks(self, limit: int) -> list[float]:
        """List the risks of the `limit` safest undecided cells, in ascending order."""
        interior_count = self.known.get_undecided(self.position).bit_count() - len(
            self.frontier_risks
        )
        risks = [*self.frontier_risks.values(), *[self.interior_risk] * min(interior_count, limit)]
        return sorted(risks)[:limit]

    def to_index_map(self) -> dict[int, float]:
        """Map the bit index of every covered cell to its risk, in row-major order."""
        risks = dict.fromkeys(iter_indices(self.position.covered), self.interior_risk)
        risks.update(self.frontier_risks)
        risks.update(dict.fromkeys(iter_indices(self.safe), 0.0))
        risks.update(dict.fromkeys(iter_indices(self.mines), 1.0))
        return risks

    def items(self) -> Iterator[tuple[Cell, float]]:
        """Yield every covered cell with its risk, in row-major order."""
        stride = self.position.grid.stride
        return ((divmod(index, stride), risk) for index, risk in self.to_index_map().items())

    def to_rows(self) -> list[list[float | None]]:
        grid, risks = self.position.grid, self.to_index_map()
        row_starts = range(0, grid.rows * grid.stride, grid.stride)
        return [list(map(risks.get, range(start, start + grid.cols))) for start in row_starts]


def probabilities(position: Position) -> Odds:
    """Compute the odds from the numbers and the mine count. Flags are ignored."""
    return compute_odds(position, NO_KNOWN_CELLS, Budget(MAX_POSITION_WORK))


def compute_odds(position: Position, known: KnownCells, budget: Budget) -> Odds:
    """Compute the odds of `position` given `known`. Raise `TooTangled` if `budget` runs out."""
    budget.reset_entries()
    fallback_budget = Budget(budget.remaining_work // _FALLBACK_BUDGET_DIVISOR)
    known = propagate_constraints(position, known, budget)
    validate_numbers(position, known)
    tables: list[CountTable] = []
    try:
        for frontier in sorted(
            split_frontiers(build_constraints(position, known, budget)), key=len
        ):
            tables.append(count_layouts(frontier, budget))
            if not tables[-1].layout_counts:
                constraint = _find_first_conflict(frontier, fallback_budget)
                raise build_number_error(position, constraint.number_index)
        weights = compute_weights(position, known, tables, budget)
    except BudgetExceededError:
        pass
    else:
        safe, mines, risks = compute_cell_risks(weights.roots)
        safe |= known.safe
        mines |= known.mines
        if weights.is_interior_safe or weights.is_interior_mined:
            interior = KnownCells(safe, mines).get_undecided(position) ^ to_cell_mask(risks)
            if weights.is_interior_safe:
                safe |= interior
            else:
                mines |= interior
        interior_risk = clamp_probability(weights.interior_risk)
        return Odds(position, safe, mines, risks, interior_risk, weights.log_layout_count)
    safe, mines = compute_known_cells(tables)
    tables.clear()
    known = KnownCells(known.safe | safe, known.mines | mines)
    raise _build_too_tangled_error(position, known, fallback_budget)


def _find_first_conflict(frontier: list[Constraint], budget: Budget) -> Constraint:
    """Return the last constraint of the shortest unsatisfiable prefix of `frontier`."""

    def is_prefix_unsatisfiable(last_index: int) -> bool:
        budget.reset_entries()
        try:
            return not count_layouts(frontier[: last_index + 1], budget).layout_counts
        except BudgetExceededError:
            return False

    return frontier[bisect_left(range(len(frontier) - 1), True, key=is_prefix_unsatisfiable)]


def _build_too_tangled_error(position: Position, known: KnownCells, budget: Budget) -> TooTangled:
    """Return an error with `known` plus what simple deductions decide in the uncounted frontiers.

    Raise `ImpossibleNumber` or `ImpossibleCount` if those deductions lead to a contradiction.
    """
    with suppress(BudgetExceededError):
        state = SolverState.from_position(position, known, budget)
        with suppress(BudgetExceededError):
            state.deduce_to_fixpoint()
        if state.contradiction:
            raise build_number_error(position, state.contradiction.constraints[-1].number_index)
        deduced = state.get_deduced_cells()
        known = KnownCells(known.safe | deduced.safe, known.mines | deduced.mines)
    min_mines = known.mines.bit_count()
    validate_mine_count(position, min_mines, min_mines + known.get_undecided(position).bit_count())
    return TooTangled(*known)
