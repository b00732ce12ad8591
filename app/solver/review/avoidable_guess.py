"""Decides whether digging the safe cells first could have changed the risk of a guess.

A successor is a position that is reachable by digging only provably safe cells.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from math import isclose

from msgspec.structs import replace

from app.engine.game import Game
from app.engine.grid import CellMask, iter_indices
from app.solver.budget import Budget
from app.solver.constraints.propagation import KnownCells, propagate_constraints
from app.solver.errors import TooTangled
from app.solver.guess.isolated_regions import RegionFinder
from app.solver.odds import Odds, compute_odds
from app.solver.odds.conditional import iter_dig_outcomes
from app.solver.review.verdicts import Verdict

_MAX_SUCCESSORS = 150
# Successors tried before the actual layout, which may require solving the whole game.
_EARLY_SUCCESSOR_COUNT = 4


def classify_guess(game: Game, odds: Odds, guessed: CellMask, budget: Budget) -> Verdict:
    """Search for safe digs that would change the risk of a cell in `guessed`.

    Return `NEEDLESS_GUESS` if some are found, `FORCED_GUESS` if it is proved that none exist, and
    `UNKNOWN` if the search is incomplete.
    """
    risks = {index: odds.get_risk(index) for index in iter_indices(guessed)}
    if not odds.safe or all(map(RegionFinder(odds, budget).find_isolated_region, risks)):
        return Verdict.FORCED_GUESS
    successors = _iter_possible_successors(odds, guessed, budget)
    for successor in chain(
        islice(successors, _EARLY_SUCCESSOR_COUNT),
        _iter_actual_successors(game, odds, guessed, budget),
        islice(successors, _MAX_SUCCESSORS - _EARLY_SUCCESSOR_COUNT),
    ):
        if not all(
            isclose(successor.get_risk(index), risk, rel_tol=1e-8) for index, risk in risks.items()
        ):
            return Verdict.NEEDLESS_GUESS
    is_exhausted = next(successors, None) is None
    return Verdict.FORCED_GUESS if is_exhausted else Verdict.UNKNOWN


def _iter_actual_successors(
    game: Game, odds: Odds, guessed: CellMask, budget: Budget
) -> Iterator[Odds]:
    """Dig the provably safe cells of the actual layout until none is left.

    Layouts are counted, and the odds yielded, only when single numbers find no more safe cells or
    decide a cell in `guessed`.
    """
    known = odds.known
    with suppress(TooTangled):  # The possible successors may still fit the budget.
        while known.safe:
            game = replace(game, opened=game.opened | known.safe)
            position = game.position
            known = propagate_constraints(position, KnownCells(mines=known.mines), budget)
            if not known.safe or guessed & (known.safe | known.mines):
                odds = compute_odds(position, known, budget)
                yield odds
                known = odds.known


def _iter_possible_successors(odds: Odds, targets: CellMask, budget: Budget) -> Iterator[Odds]:
    """Yield the odds of each possible successor, depth first, digging nearest to `targets`.

    Low numbers are tried first, because they tend to prove the most cells safe.
    """
    grid = odds.position.grid
    informative = odds.safe & grid.dilate_mask(odds.known.get_undecided(odds.position))
    if not informative:
        return
    search_area = targets
    while not search_area & informative:
        search_area = grid.dilate_mask(search_area)
    for successor in iter_dig_outcomes(odds, next(iter_indices(search_area & informative)), budget):
        yield successor
        yield from _iter_possible_successors(successor, targets, budget)
