"""Detects poor guesses: forced guesses for which another cell was clearly better."""

from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget
from app.solver.constraints.constraint import to_cell_mask
from app.solver.guess.candidate import GuessCandidate
from app.solver.guess.isolated_regions import RegionFinder
from app.solver.guess.ranking import GuessRanker
from app.solver.odds import Odds

_EPSILON = 1e-9
_POOR_GUESS_MARGIN = 0.1 - _EPSILON
# The endgame search budget for a guess near the minimum risk. It is small to keep reviews fast.
_SHORT_ENDGAME_WORK = 100_000


def find_better_guess(
    odds: Odds, guessed: CellMask, risk: float, budget: Budget
) -> GuessCandidate | None:
    """Return the best guess if the forced guess `guessed` is poor compared with it, else None."""
    (min_risk,) = odds.list_lowest_risks(1)
    is_high_risk = risk - min_risk >= _POOR_GUESS_MARGIN
    # The limits are independent of `budget`, so earlier moves cannot change this verdict.
    ranker = GuessRanker(odds) if is_high_risk else GuessRanker(odds, _SHORT_ENDGAME_WORK)
    better = _GuessComparison(odds, guessed, risk, ranker).find_better(budget)
    budget.spend(ranker.get_spent_work())
    return better


class _GuessComparison:
    def __init__(self, odds: Odds, guessed: CellMask, risk: float, ranker: GuessRanker) -> None:
        self._odds, self._guessed, self._risk, self._ranker = odds, guessed, risk, ranker
        self._win_chance = ranker.compute_win_chance(guessed)

    def find_better(self, budget: Budget) -> GuessCandidate | None:
        odds, ranker = self._odds, self._ranker
        (min_risk,) = odds.list_lowest_risks(1)
        if not self._is_worse_by_margin(min_risk, win_chance=1 - min_risk):
            return None  # No cell can beat these bounds, so skip the search.
        undecided = odds.known.get_undecided(odds.position)
        best = ranker.select_best(ranker.fifty_fifty_cells or undecided)
        if not self._is_worse_by_margin(best.risk, best.win_chance):
            return None
        region_finder = RegionFinder(odds, budget)
        region = to_cell_mask(
            region_finder.find_isolated_region(next(iter_indices(self._guessed))) or ()
        )
        if not self._guessed & ~region:  # Compare only within the isolated region.
            return None if self._is_as_good_as(ranker.select_best(region)) else best
        # While a safe cell borders an undecided cell, digging it may change the best guess.
        return None if odds.safe & odds.position.grid.dilate_mask(undecided) else best

    def _is_worse_by_margin(self, risk: float, win_chance: float | None) -> bool:
        is_riskier = self._risk - risk >= _POOR_GUESS_MARGIN
        if self._win_chance is None or win_chance is None:
            return is_riskier
        win_chance_loss = win_chance - self._win_chance
        # A move with the best win chance is optimal, regardless of its risk.
        return win_chance_loss >= _POOR_GUESS_MARGIN or (is_riskier and win_chance_loss > _EPSILON)

    def _is_as_good_as(self, other: GuessCandidate) -> bool:
        if self._win_chance is None or other.win_chance is None:
            return self._risk <= other.risk + _EPSILON
        return self._win_chance >= other.win_chance - _EPSILON
