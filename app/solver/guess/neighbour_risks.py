"""Estimates of what a dig will show. They treat the risks of its neighbours as independent."""

from math import prod

from app.engine.grid import iter_indices
from app.solver.odds import Odds


def estimate_no_mine_probability(odds: Odds, index: int) -> float:
    """Estimate the probability that all undecided neighbours of `index` are safe; 0 if none."""
    risks = _list_neighbour_risks(odds, index)
    return prod(1 - risk for risk in risks) if risks else 0.0


def estimate_decisive_probability(odds: Odds, index: int) -> float:
    """Estimate the probability that the undecided neighbours are all safe or all mines."""
    risks = _list_neighbour_risks(odds, index)
    return min(prod(1 - risk for risk in risks) + prod(risks), 1.0)


def _list_neighbour_risks(odds: Odds, index: int) -> list[float]:
    grid = odds.position.grid
    neighbours = grid.get_neighbours(*divmod(index, grid.stride)) & odds.position.covered
    undecided = neighbours & ~(odds.safe | odds.mines)
    return [odds.frontier_risks.get(cell, odds.interior_risk) for cell in iter_indices(undecided)]
