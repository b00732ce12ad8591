"""Finds the cells that a player can reach by digs that are all provably safe.

The result depends only on the position and on the numbers under those cells. So two layouts that
safe digs cannot distinguish give the same result, even if a limit on the work is reached.
"""

from typing import NamedTuple

from msgspec.structs import replace

from app.engine import CellMask, Game
from app.solver.budget import Budget
from app.solver.constraints.propagation import KnownCells
from app.solver.errors import TooTangled
from app.solver.no_guess.solvability import SolvabilityCheck
from app.solver.odds.cell_odds import compute_odds

_MAX_COUNTING_WORK = 500_000
_MAX_CELL_ROUNDS = 60_000_000  # A round of the simple rules costs time in proportion to the cells.


class SafeClosure(NamedTuple):
    cells: CellMask  # covered, and reachable by provably safe digs
    is_complete: bool  # False if a limit on the work was reached, so there may be more


def compute_safe_closure(game: Game) -> SafeClosure:
    """Dig every provably safe cell of a started `game` repeatedly, ignoring its flags."""
    layout = game.required_layout
    check = SolvabilityCheck(game.grid, layout.mines, game.opened)
    check.remaining_rounds = _MAX_CELL_ROUNDS // game.grid.size
    check.apply_decided(game.revealed)
    budget = Budget(_MAX_COUNTING_WORK)
    while not check.solve():
        if not check.remaining_rounds:
            return SafeClosure(check.opened ^ game.opened, is_complete=False)
        position = replace(game, opened=check.opened, flags=0).position
        known = KnownCells(mines=layout.mines ^ check.hidden_mines)
        try:
            odds = compute_odds(position, known, budget)
        except TooTangled:
            return SafeClosure(check.opened ^ game.opened, is_complete=False)
        if not odds.safe:
            return SafeClosure(check.opened ^ game.opened, is_complete=True)
        check.apply_decided(odds.safe | odds.mines)
    return SafeClosure(layout.safe ^ game.opened, is_complete=True)
