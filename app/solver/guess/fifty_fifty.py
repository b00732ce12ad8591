"""50/50 patterns: cells with two mine arrangements that no number can ever distinguish.

In a layout that contains such a pattern, the player must eventually guess it. That part of a cell's
risk is unavoidable, so taking it now costs little.
"""

from collections import defaultdict
from math import prod
from typing import NamedTuple

from app.engine.grid import iter_indices
from app.solver.budget import Budget
from app.solver.constraints.constraint import get_neighbour_indices, to_cell_mask
from app.solver.constraints.propagation import KnownCells
from app.solver.odds import Odds
from app.solver.odds.conditional import compute_joint_probability

# A pattern is skipped if the estimated probability that it is isolated is below this.
_MIN_ISOLATION_PROBABILITY = 0.03
_WORK_PER_CELL = 30


class FiftyFiftyPattern(NamedTuple):
    """Index offsets from the top left cell. The mines are either `first` or `second`."""

    first: list[int]
    second: list[int]
    # The cells whose number would distinguish the two. The pattern is isolated if each of them is a
    # mine or outside the board.
    boundary: set[int]


def compute_fifty_fifty_risks(odds: Odds, budget: Budget) -> dict[int, float]:
    """Map cells to the probability of being a mine in an isolated 1x2, 2x1 or 2x2 pattern."""
    position, grid = odds.position, odds.position.grid
    undecided = odds.known.get_undecided(position)
    origins = undecided & grid.dilate_mask(odds.mines | to_cell_mask(odds.frontier_risks))
    budget.spend(_WORK_PER_CELL * origins.bit_count() + grid.size)
    risks = dict.fromkeys(iter_indices(position.opened), 0.0) | odds.to_index_map()
    pattern_risks: dict[int, float] = defaultdict(float)
    for first, second, boundary in _list_patterns(grid.stride):
        matching_origins = origins
        for offset in first + second:
            matching_origins &= undecided >> offset
        for origin in iter_indices(matching_origins):
            isolation_probability = prod(risks.get(origin + offset, 1) for offset in boundary)
            if isolation_probability < _MIN_ISOLATION_PROBABILITY:
                continue
            mines = [origin + offset for offset in (*first, *boundary) if origin + offset in risks]
            assumed = KnownCells(to_cell_mask(second) << origin, to_cell_mask(mines))
            # By symmetry, `second` has exactly the same probability as `first`.
            probability = compute_joint_probability(odds, assumed, budget)
            for offset in first + second:
                pattern_risks[origin + offset] += probability
    return pattern_risks


def _list_patterns(stride: int) -> list[FiftyFiftyPattern]:
    def build_pattern(first: list[int], second: list[int]) -> FiftyFiftyPattern:
        around_first = {
            index for cell in first for index in (cell, *get_neighbour_indices(cell, stride))
        }
        around_second = {
            index for cell in second for index in (cell, *get_neighbour_indices(cell, stride))
        }
        return FiftyFiftyPattern(first, second, around_first ^ around_second)

    return [
        build_pattern([0], [1]),
        build_pattern([0], [stride]),
        build_pattern([0, stride + 1], [1, stride]),
    ]
