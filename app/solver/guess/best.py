"""Selects the guess with the highest estimated win probability, which may not be the safest."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from math import isclose

from app.engine.grid import iter_indices
from app.engine.position import Position
from app.solver.guess.candidate import GuessCandidate
from app.solver.guess.ranking import GuessRanker
from app.solver.odds import Odds, probabilities


class Reason(StrEnum):
    SAFE = "safe"  # The cell is provably safe.
    FIFTY_FIFTY = "fifty-fifty"  # No number can resolve it, so deferring it gains nothing.
    ENDGAME = "endgame"  # No other cell has a higher `win_chance`.
    SAFEST = "safest"
    TOSS = "toss"  # Another cell is safer, but by less than this cell's `fifty_fifty_risk`.
    PROSPECTS = "prospects"  # Another cell is safer, but this one has a lower lookahead cost.


@dataclass(frozen=True, kw_only=True)
class Guess(GuessCandidate):
    reason: Reason
    lowest_risk: float  # of any covered cell
    next_best: tuple[GuessCandidate, ...] = ()


def best_guess(position: Position, odds: Odds | None = None, runners_up: int = 0) -> Guess | None:
    """Select the cell to dig, or return None if every covered cell is a mine.

    Pass `odds` if they are already computed. `runners_up` is the maximum length of `next_best`.
    """
    odds = odds or probabilities(position)
    ranker = GuessRanker(odds)
    if odds.safe:
        index = next(iter_indices(odds.safe & ~position.flags or odds.safe))
        cell, win_chance = (
            divmod(index, position.grid.stride),
            ranker.compute_win_chance(1 << index),
        )
        return Guess(cell, 0.0, win_chance, reason=Reason.SAFE, lowest_risk=0.0)
    cells = ranker.fifty_fifty_cells or odds.known.get_undecided(position)
    if not cells:
        return None
    best = ranker.select_best(cells)
    next_best = ranker.rank_runners_up(cells ^ position.grid.get_mask(*best.cell), runners_up)
    (lowest_risk,) = odds.list_lowest_risks(1)
    reason = Reason.FIFTY_FIFTY if ranker.fifty_fifty_cells else _get_reason(best, lowest_risk)
    return Guess(**asdict(best), reason=reason, lowest_risk=lowest_risk, next_best=tuple(next_best))


def _get_reason(best: GuessCandidate, lowest_risk: float) -> Reason:
    if best.win_chance is not None:
        return Reason.ENDGAME
    if isclose(best.risk, lowest_risk):
        return Reason.SAFEST
    return Reason.TOSS if best.risk - best.fifty_fifty_risk < lowest_risk else Reason.PROSPECTS
