"""Heuristic guess ranking: compares cells by the positions that digging them can produce."""

from contextlib import suppress
from heapq import nsmallest
from math import inf

from app.engine.grid import CellMask
from app.solver.budget import Budget, BudgetExceededError
from app.solver.constraints.constraint import to_cell_mask
from app.solver.errors import TooTangled
from app.solver.guess.candidate import GuessCandidate
from app.solver.guess.fifty_fifty import compute_fifty_fifty_risks
from app.solver.guess.outcome import EvaluatedDig, evaluate_dig
from app.solver.guess.preselection import select_candidates
from app.solver.odds import Odds

_FIFTY_FIFTY_DISCOUNT = 0.65  # the fraction of `fifty_fifty_risk` that does not count as a cost
_INTERIOR_PENALTY = 0.01  # A dig away from every number starts one more frontier to resolve.
_COST_DECIMALS = 9  # Rounding makes equivalent cells tie, so that the first of them is selected.

# Up to this many cells, if their costs are within the margin of the lowest, are evaluated again.
_MAX_FINALISTS = 4
_FINALIST_MARGIN = 0.025


class Lookahead:
    def __init__(self, odds: Odds, budget: Budget) -> None:
        self._odds, self._budget = odds, budget
        self._fifty_fifty_risks: dict[int, float] = {}
        reserved_work = budget.remaining_work // 2  # for evaluating the candidates
        budget.remaining_work -= reserved_work
        with suppress(BudgetExceededError, TooTangled):
            self._fifty_fifty_risks = compute_fifty_fifty_risks(odds, budget)
        budget.remaining_work += reserved_work

    def select_best(self, cells: CellMask) -> GuessCandidate:
        """Select one of the undecided `cells`, looking a second dig ahead if the best are close."""
        finalists = self._evaluate_cells(cells, _MAX_FINALISTS, _FINALIST_MARGIN)
        finalists = self._remove_flagged_ties(finalists)
        if len(finalists) > 1:
            finalists = self._refine_digs(finalists) or finalists
        return self._build_candidate(min(finalists, key=self._get_adjusted_cost))

    def rank_cells(self, cells: CellMask, limit: int) -> list[GuessCandidate]:
        """List up to `limit` of the undecided `cells`, best first, looking one dig ahead."""
        return [self._build_candidate(dig) for dig in self._evaluate_cells(cells, limit, inf)]

    def _evaluate_cells(self, cells: CellMask, limit: int, margin: float) -> list[EvaluatedDig]:
        """List the best `limit` of `cells`, omitting those that cost `margin` more than the first.

        If the budget runs out, rank those evaluated so far. If there are none, return the safest
        of the preselected cells.
        """
        odds, pattern_cells = self._odds, to_cell_mask(self._fifty_fifty_risks)
        candidates = select_candidates(odds, cells, pattern_cells, self._get_safety)
        ranked: list[EvaluatedDig] = []
        cutoff = inf
        with suppress(BudgetExceededError, TooTangled):
            for index in candidates:
                max_cost = cutoff - self._get_adjustment(index)
                if dig := evaluate_dig(odds, index, odds.safe, self._budget, max_cost):
                    ranked = nsmallest(limit, [*ranked, dig], key=self._get_adjusted_cost)
                    cutoff = self._get_adjusted_cost(ranked[0]) + margin
                    ranked = [dig for dig in ranked if self._get_adjusted_cost(dig) < cutoff]
                    if len(ranked) == limit:
                        cutoff = self._get_adjusted_cost(ranked[-1])
        if ranked:
            return ranked
        safest = max(candidates, key=self._get_safety)
        return [EvaluatedDig(safest, odds.get_risk(safest), inf, [])]

    def _remove_flagged_ties(self, digs: list[EvaluatedDig]) -> list[EvaluatedDig]:
        """Remove each flagged cell that has the same cost as an unflagged one.

        Refinement breaks its own ties by index, so it can give symmetric cells different costs.
        """
        flags = self._odds.position.flags
        unflagged = [dig for dig in digs if not flags >> dig.cell_index & 1]
        costs = set(map(self._get_adjusted_cost, unflagged))
        return [
            dig for dig in digs if dig in unflagged or self._get_adjusted_cost(dig) not in costs
        ]

    def _refine_digs(self, digs: list[EvaluatedDig]) -> list[EvaluatedDig]:
        """Return `digs` with refined costs, or as many of the first as the budget allows."""
        refined = []
        with suppress(BudgetExceededError, TooTangled):
            for dig in digs:
                refined.append(dig._replace(cost=dig.refine_cost(self._budget)))
        return refined

    def _get_safety(self, index: int) -> float:
        risk = self._odds.frontier_risks.get(index, self._odds.interior_risk)
        return 1 - risk + self._get_discount(index)

    def _get_discount(self, index: int) -> float:
        return _FIFTY_FIFTY_DISCOUNT * self._fifty_fifty_risks.get(index, 0)

    def _get_adjustment(self, index: int) -> float:
        penalty = 0 if index in self._odds.frontier_risks else _INTERIOR_PENALTY
        return penalty - self._get_discount(index)

    def _get_adjusted_cost(self, dig: EvaluatedDig) -> float:
        return round(dig.cost + self._get_adjustment(dig.cell_index), _COST_DECIMALS)

    def _build_candidate(self, dig: EvaluatedDig) -> GuessCandidate:
        progress = sum(outcome.probability for outcome in dig.outcomes if outcome.new_safe)
        return GuessCandidate(
            divmod(dig.cell_index, self._odds.position.grid.stride),
            dig.risk,
            progress=min(progress, 1.0) if dig.outcomes else None,
            fifty_fifty_risk=self._fifty_fifty_risks.get(dig.cell_index, 0.0),
        )
