"""Conditional probabilities: the odds given a hypothetical dig or an assumption about cells."""

from collections.abc import Iterator
from contextlib import suppress
from math import exp
from operator import or_

from app.engine.grid import CellMask
from app.engine.position import Position
from app.solver.budget import Budget
from app.solver.constraints.propagation import KnownCells, build_count_planes
from app.solver.errors import ImpossibleCount, ImpossibleNumber
from app.solver.odds.cell_odds import Odds, compute_odds
from app.solver.odds.counting import clamp_probability


def iter_dig_outcomes(odds: Odds, index: int, budget: Budget) -> Iterator[Odds]:
    """Yield the odds given each number that the cell at `index` could show, in ascending order."""
    position, cell = odds.position, 1 << index
    neighbours = position.grid.dilate_mask(cell) ^ cell
    min_number = (neighbours & odds.mines).bit_count()
    max_number = min_number + (neighbours & odds.known.get_undecided(position)).bit_count()
    known = KnownCells(odds.safe & ~cell, odds.mines)
    for number in range(min_number, max_number + 1):
        with suppress(ImpossibleNumber, ImpossibleCount):
            yield compute_odds(_open_cell(position, cell, number), known, budget)


def compute_joint_probability(odds: Odds, assumed: KnownCells, budget: Budget) -> float:
    """Return the probability that all of `assumed.safe` are safe and `assumed.mines` are mines."""
    known = KnownCells(odds.safe | assumed.safe, odds.mines | assumed.mines)
    try:
        conditional = compute_odds(odds.position, known, budget)
    except (ImpossibleNumber, ImpossibleCount):
        return 0.0
    return clamp_probability(exp(conditional.log_layout_count - odds.log_layout_count))


def compute_combined_risk(odds: Odds, cells: CellMask, budget: Budget) -> float:
    """Return the probability that at least one of the undecided `cells` is a mine."""
    if cells.bit_count() == 1:
        return odds.get_risk(cells.bit_length() - 1)
    safe_probability = compute_joint_probability(odds, KnownCells(safe=cells), budget)
    return clamp_probability(1 - safe_probability) if safe_probability else 1.0


def _open_cell(position: Position, cell: CellMask, number: int) -> Position:
    """Return a copy of `position` in which `cell` is open and shows `number`."""
    ones, twos, fours, eights = map(or_, position.numbers, build_count_planes(cell, number))
    numbers = ones, twos, fours, eights
    return Position(position.grid, position.mines, position.opened | cell, numbers)
