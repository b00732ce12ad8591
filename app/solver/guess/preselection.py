"""Selects the few cells that are worth a lookahead, without computing any further odds."""

from collections.abc import Callable
from heapq import nlargest
from itertools import islice

from app.engine.grid import CellMask, iter_indices
from app.solver.constraints.constraint import to_cell_mask
from app.solver.constraints.propagation import build_count_planes, select_equal_counts
from app.solver.guess.neighbour_risks import estimate_no_mine_probability
from app.solver.odds import Odds

_MAX_CANDIDATES = 16
_MAX_INTERIOR_CANDIDATES = 6  # Interior cells are those adjacent to no number.
_MAX_INTERIOR_SAMPLE = 24  # A large board has too many interior cells to compare them all.
_NO_MINE_BONUS = 0.1  # Cells that probably have no unknown adjacent mine are evaluated earlier.


def select_candidates(
    odds: Odds, cells: CellMask, pattern_cells: CellMask, get_safety: Callable[[int], float]
) -> list[int]:
    """Select up to `_MAX_CANDIDATES` of `cells`, by descending priority.

    `pattern_cells` may be part of a 50/50 pattern, and are eligible even in the interior.
    """

    def compute_priority(index: int) -> tuple[float, bool]:
        bonus = _NO_MINE_BONUS * estimate_no_mine_probability(odds, index)
        is_flagged = odds.position.flags & (1 << index)
        return round(get_safety(index) * (1 + bonus), 9), not is_flagged

    eligible = _list_eligible_cells(odds, cells, pattern_cells)
    safest = nlargest(3 * _MAX_CANDIDATES, eligible, key=get_safety)
    return nlargest(_MAX_CANDIDATES, safest, key=compute_priority)


def _list_eligible_cells(odds: Odds, cells: CellMask, pattern_cells: CellMask) -> list[int]:
    """List the `cells` on a frontier or in `pattern_cells`, and a few of the interior ones.

    Interior cells all have the same risk. Those with the fewest interior neighbours, such as
    corners, give the most information.
    """
    interior = odds.known.get_undecided(odds.position) ^ to_cell_mask(odds.frontier_risks)
    neighbour_counts = odds.position.grid.count_neighbours(interior)
    pool = cells & interior & ~pattern_cells
    selected: list[int] = []
    for neighbour_count in range(9):
        matching = select_equal_counts(
            pool, neighbour_counts, build_count_planes(pool, neighbour_count)
        )
        selected += nlargest(
            _MAX_INTERIOR_CANDIDATES - len(selected),
            islice(iter_indices(matching), _MAX_INTERIOR_SAMPLE),
            key=lambda index: estimate_no_mine_probability(odds, index),
        )
    return [*iter_indices(cells & (pattern_cells | ~interior)), *selected]
