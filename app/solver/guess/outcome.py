"""The *cost* of a dig: an estimate of the probability of losing on it or on the next guess.

The weights were fitted by least squares to playouts from Expert positions.
"""

from collections.abc import Iterator
from heapq import nlargest, nsmallest
from itertools import islice
from math import exp, inf, prod
from typing import NamedTuple

from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget
from app.solver.guess.neighbour_risks import (
    estimate_decisive_probability,
    estimate_no_mine_probability,
)
from app.solver.odds import Odds
from app.solver.odds.conditional import iter_dig_outcomes

_LOWEST_RISK_COUNT = 4  # The safest cell may give no information, so several risks are averaged.
_SAFE_CELL_DECAY = 0.5  # Each new safe cell halves the probability of having to guess again.
_STALL_WEIGHT = 0.3
_UNINFORMATIVE_FACTOR = 2  # scales the cost after a cell that has only one possible number
_EPSILON = 1e-9

_MIN_REMAINING_PROBABILITY = 0.005  # Outcomes whose total probability is below this are skipped.
_MIN_REFINED_PROBABILITY = 0.02
_MAX_REFINED_SAFE_CELLS = 3  # With more, the cost is too small to be worth refining.
_MAX_NEXT_GUESSES = 4
_NEXT_GUESS_NO_MINE_BONUS = 0.18  # favours cells that will probably show no new mine


class Outcome:
    """The position after a safe dig that shows one particular number.

    `old_safe` is the set of cells that were provably safe before the lookahead.
    """

    def __init__(self, odds: Odds, probability: float, old_safe: CellMask) -> None:
        self._odds, self._old_safe = odds, old_safe
        self.probability = probability  # given that the dig is safe
        self.new_safe = odds.safe & ~old_safe
        self._undecided = odds.known.get_undecided(odds.position)
        self._informative = self.new_safe & odds.position.grid.dilate_mask(self._undecided)
        risks = odds.list_lowest_risks(_LOWEST_RISK_COUNT)
        self._next_risk = sum(risks) / max(len(risks), 1)
        self._base_cost = self._next_risk * _SAFE_CELL_DECAY ** self._informative.bit_count()

    def estimate_cost(self) -> float:
        factor = _UNINFORMATIVE_FACTOR if self.probability > 1 - _EPSILON else 1
        return factor * (self._base_cost + self._estimate_stall_cost())

    def refine_cost(self, budget: Budget) -> float:
        """Estimate the cost from the outcomes of the next dig."""
        if (
            not _MIN_REFINED_PROBABILITY < self.probability <= 1 - _EPSILON
            or self._informative.bit_count() > _MAX_REFINED_SAFE_CELLS
            or not self._undecided
        ):
            return self.estimate_cost()
        if self._informative:
            return self._estimate_stall_cost() + self._compute_safe_dig_cost(budget)
        return self._compute_best_guess_cost(budget)

    def _estimate_stall_cost(self) -> float:
        """Weight the next risk by the probability that no new safe cell decides its neighbours."""
        stall_probability = prod(
            1 - estimate_decisive_probability(self._odds, index)
            for index in iter_indices(self._informative)
        )
        return _STALL_WEIGHT * stall_probability * self._next_risk

    def _compute_safe_dig_cost(self, budget: Budget) -> float:
        odds = self._odds
        index = max(
            iter_indices(self._informative),
            key=lambda index: estimate_decisive_probability(odds, index),
        )
        outcomes = _iter_outcomes(odds, index, self._old_safe, budget)
        return sum(outcome.probability * outcome._base_cost for outcome in outcomes)

    def _compute_best_guess_cost(self, budget: Budget) -> float:
        min_cost = inf
        for index in self._select_next_guesses():
            if dig := evaluate_dig(self._odds, index, self._old_safe, budget, max_cost=min_cost):
                min_cost = dig.cost
        return min_cost if min_cost < inf else self.estimate_cost()

    def _select_next_guesses(self) -> list[int]:
        """Select from the safest frontier cells and one corner, by descending priority."""
        odds, risks = self._odds, self._odds.frontier_risks

        def compute_priority(index: int) -> float:
            bonus = _NEXT_GUESS_NO_MINE_BONUS * estimate_no_mine_probability(odds, index)
            return (1 - odds.get_risk(index)) * (1 + bonus)

        safest = nsmallest(3 * _MAX_NEXT_GUESSES, risks, key=risks.__getitem__)
        corners = iter_indices(odds.position.grid.corners & self._undecided)
        interior_corners = (index for index in corners if index not in risks)
        return nlargest(
            _MAX_NEXT_GUESSES, [*safest, *islice(interior_corners, 1)], compute_priority
        )


class EvaluatedDig(NamedTuple):
    cell_index: int
    risk: float
    cost: float
    outcomes: list[Outcome]

    def refine_cost(self, budget: Budget) -> float:
        return self.risk + (1 - self.risk) * sum(
            outcome.probability * outcome.refine_cost(budget) for outcome in self.outcomes
        )


def evaluate_dig(
    odds: Odds, index: int, old_safe: CellMask, budget: Budget, max_cost: float
) -> EvaluatedDig | None:
    """Estimate the cost of digging `index`. Return None as soon as it reaches `max_cost`."""
    cost = risk = odds.get_risk(index)
    if cost >= max_cost:
        return None
    outcomes = []
    for outcome in _iter_outcomes(odds, index, old_safe, budget):
        cost += (1 - risk) * outcome.probability * outcome.estimate_cost()
        if cost >= max_cost:
            return None
        outcomes.append(outcome)
    return EvaluatedDig(index, risk, cost, outcomes)


def _iter_outcomes(odds: Odds, index: int, old_safe: CellMask, budget: Budget) -> Iterator[Outcome]:
    remaining_probability = 1.0
    for next_odds in iter_dig_outcomes(odds, index, budget):
        layout_fraction = exp(next_odds.log_layout_count - odds.log_layout_count)
        probability = layout_fraction / (1 - odds.get_risk(index))
        yield Outcome(next_odds, probability, old_safe)
        remaining_probability -= probability
        if remaining_probability < _MIN_REMAINING_PROBABILITY:
            return
