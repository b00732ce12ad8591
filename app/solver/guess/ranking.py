"""Ranks guesses: exactly in an endgame, and otherwise with a lookahead of up to two digs."""

from contextlib import suppress

from app.engine.cached_property import cached_property
from app.engine.grid import CellMask
from app.solver.budget import Budget, BudgetExceededError
from app.solver.guess.candidate import GuessCandidate
from app.solver.guess.endgame import Endgame
from app.solver.guess.isolated_regions import find_fifty_fifties
from app.solver.guess.lookahead import Lookahead
from app.solver.odds import Odds

MAX_REGION_WORK = 200_000
MAX_ENDGAME_WORK = 800_000
MAX_LOOKAHEAD_WORK = 800_000


class GuessRanker:
    """Each strategy has its own budget, so that one can be the fallback for another.

    `max_work` caps each of those budgets.
    """

    def __init__(
        self, odds: Odds, max_work: int = max(MAX_ENDGAME_WORK, MAX_LOOKAHEAD_WORK)
    ) -> None:
        self._odds = odds
        self._region_budget = Budget(min(MAX_REGION_WORK, max_work))
        self._endgame_budget = Budget(min(MAX_ENDGAME_WORK, max_work))
        self._lookahead_budget = Budget(min(MAX_LOOKAHEAD_WORK, max_work))
        self._initial_work = self._get_remaining_work()
        self._endgame: Endgame | None = None
        with suppress(BudgetExceededError):
            self._endgame = Endgame(odds, self._endgame_budget)

    @cached_property
    def fifty_fifty_cells(self) -> CellMask:
        """The cells of isolated 50/50s. Digging one first may make another guess unnecessary."""
        with suppress(BudgetExceededError):
            return find_fifty_fifties(self._odds, self._region_budget)
        return 0

    def select_best(self, cells: CellMask) -> GuessCandidate:
        if self._endgame:
            try:
                return self._endgame.rank_cells(cells, 1)[0]
            except BudgetExceededError:
                self._endgame = None
        return self._lookahead.select_best(cells)

    def rank_runners_up(self, cells: CellMask, limit: int) -> list[GuessCandidate]:
        """Rank up to `limit` of `cells` with the strategy of `select_best`, within its budget."""
        if cells and limit:
            with suppress(BudgetExceededError):
                return (self._endgame or self._lookahead).rank_cells(cells, limit)
        return []

    def compute_win_chance(self, cells: CellMask) -> float | None:
        """Return the win probability of digging `cells`, or None if the endgame is not solved."""
        if self._endgame:
            with suppress(BudgetExceededError):
                return self._endgame.compute_win_chance(cells)
        return None

    def get_spent_work(self) -> int:
        return self._initial_work - self._get_remaining_work()

    def _get_remaining_work(self) -> int:
        return (
            self._region_budget.remaining_work
            + self._endgame_budget.remaining_work
            + self._lookahead_budget.remaining_work
        )

    @cached_property
    def _lookahead(self) -> Lookahead:
        return Lookahead(self._odds, self._lookahead_budget)
