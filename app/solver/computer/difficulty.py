"""Finds the safe cells of a position with the simplest rule that proves any."""

from enum import StrEnum

from app.engine import Position
from app.solver.budget import MAX_POSITION_WORK, Budget
from app.solver.constraints.propagation import KnownCells, propagate_constraints
from app.solver.constraints.solver_state import SolverState
from app.solver.odds import compute_odds


class Difficulty(StrEnum):
    SINGLE = "single"  # Single numbers prove a safe cell.
    PAIR = "pair"  # It takes two numbers together.
    GLOBAL = "global"  # It takes more, or the mine count.


def deduce_safe_cells(position: Position, known: KnownCells) -> tuple[KnownCells, Difficulty]:
    """Extend `known`, which earlier positions proved. `safe` is empty if a guess is needed."""
    budget = Budget(MAX_POSITION_WORK)
    known = propagate_constraints(position, known, budget)
    if known.safe:
        return known, Difficulty.SINGLE
    state = SolverState.from_position(position, known, budget)
    while deductions := state.list_simple_deductions():
        state.apply_simple_deductions(deductions)
        if (deduced := state.get_deduced_cells()).safe:
            return KnownCells(deduced.safe, known.mines | deduced.mines), Difficulty.PAIR
    odds = compute_odds(position, known, budget)
    return KnownCells(odds.safe, known.mines | odds.mines), Difficulty.GLOBAL
